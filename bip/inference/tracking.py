"""The exact posterior over an agent's goal and beliefs, at every step of an episode."""

import copy
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from jaxtyping import Float

from bip.inference import claims
from bip.inference.claims import Condition
from bip.inference.filtering import Drift, Table, filter_minds, make_drift, smooth_minds
from bip.inference.tracking_views import episode_dict, episode_figure, episode_tables
from bip.models.choice import log_sum
from bip.models.episode import Agent
from bip.models.errors import ModelError, require_known
from bip.models.worlds.minds import Claim, Thinks
from bip.models.worlds.world import Move, Situation, Step, StepError, situations_of, take_step
from bip.plots.tables import as_html, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Hypothesis = Claim | Sequence[Claim]


@dataclass(frozen=True, repr=False, eq=False)
class EpisodePosterior:
    """`bip.infer` makes one. Step t is the moment after t actions, and by default the last.

    A query about an earlier step uses all the actions, or with `smoothed=False` those up to it.
    """

    _agent: Agent
    _steps: tuple[Step, ...]
    _log_likelihoods: tuple[Table, ...]
    _conditions: tuple[Condition, ...]
    _filtered: tuple[Table, ...]

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(step.name for step in self._steps)

    @property
    def latents(self) -> dict[str, tuple[str, ...]]:
        minds = self._agent.world.minds
        return {"goal": tuple(minds.goals), "belief": minds.beliefs}

    @property
    def goals(self) -> dict[str, float]:
        return self.goal()

    @property
    def beliefs(self) -> dict[str, float]:
        """Of the initial beliefs. `belief` gives what the agent expects at any step."""
        marginal = self._joint().sum(axis=0).tolist()
        return dict(zip(self._agent.world.minds.beliefs, marginal, strict=True))

    @property
    def desires(self) -> dict[str, float]:
        """The expected worth of each thing, in a world where desires have degrees."""
        marginal = self._joint().sum(axis=1)
        return {name: float(marginal @ d) for name, d in self._agent.world.minds.desires.items()}

    @property
    def log_evidence(self) -> float:
        """log P(actions), given whatever was given."""
        alone = filter_minds(self._drift, self._evidence([0.0] * len(self._steps)))
        return (log_sum(self._filtered[-1]) - log_sum(alone[-1])).item()

    def goal(self, step: int | None = None, *, smoothed: bool = True) -> dict[str, float]:
        marginal = self._joint(step, smoothed).sum(axis=1)
        return {name: float(marginal @ g) for name, g in self._agent.world.minds.goals.items()}

    def belief(
        self, about: str, step: int | None = None, *, smoothed: bool = True
    ) -> dict[str, float]:
        """The agent's expected credence in each value of an object."""
        world, joint = self._agent.world, self._joint(step, smoothed)
        about = require_known(about, world.minds.factors, "object")
        situation, prior = self._situations[self._time(step)], self._agent.belief_prior
        credences = claims.expected_credences(
            world, situation, about, joint, prior, self._conditions
        )
        return dict(zip(world.minds.factors[about].values, credences.tolist(), strict=True))

    def joint(self, *, after: int | None = None) -> dict[tuple[str, ...], float]:
        """Of each goal with each initial belief, `after` so many actions: 0 gives the prior."""
        by_name = np.array(list(self._agent.world.minds.goals.values())) @ self._joint(after, False)
        return dict(zip(product(*self.latents.values()), by_name.ravel().tolist(), strict=True))

    def probability(self, *hypothesis: Claim, step: int | None = None) -> float:
        """That all of these claims hold."""
        return float(np.exp(self._log_probability(hypothesis, self._time(step), smoothed=True)))

    def given(self, *hypothesis: Claim, step: int | None = None) -> "EpisodePosterior":
        """The posterior with some claims known to hold."""
        added = self._as_conditions(hypothesis, self._time(step))
        posterior = replace(self, _conditions=(*self._conditions, *added))
        filtered = filter_minds(self._drift, posterior._evidence(self._log_likelihoods))
        if filtered[-1].max() == -np.inf:
            raise ModelError(
                f"what is given has probability zero at step {self._time(step)}",
                "check it against what the agent had seen and done by then",
            )
        return replace(posterior, _filtered=tuple(filtered))

    def odds(self, first: Hypothesis, second: Hypothesis) -> float:
        """P(first | actions) / P(second | actions). Each is a claim, or a list of them."""
        odds = self._odds(first, second, len(self._steps))
        if odds is None:
            raise ModelError("both hypotheses have probability zero, so they have no odds")
        return odds

    def odds_by_step(self, first: Hypothesis, second: Hypothesis) -> list[float | None]:
        """The odds as they stood at each step. None where neither hypothesis was possible."""
        return [self._odds(first, second, step) for step in range(len(self._filtered))]

    def next_action(self) -> dict[str, float]:
        """The posterior predictive over the legal actions."""
        options = self._agent.world.options(self._situations[-1])
        if not options:
            return {}
        joint = next_minds(self)
        return {name: float((np.exp(self._next[i]) * joint).sum()) for name, i in options.items()}

    def update(self, action: Move) -> "EpisodePosterior":
        """The posterior after one more action, for the cost of that step alone."""
        step = take_step(self._agent.world, self._situations[-1], action, len(self._steps) + 1)
        return self._extended([step], [self._next[step.action]])

    def to_dict(self) -> dict[str, Any]:
        """What `bip infer --json` prints."""
        return episode_dict(self, self._agent.world.minds)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The agent's path, and its goal and beliefs over time. Saved to `path`, if given."""
        world = self._agent.world
        figure = episode_figure(self, world.minds, world.path(self._situations))
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        return as_text(episode_tables(self, self._agent.world.minds))

    def _repr_html_(self) -> str:
        return as_html(episode_tables(self, self._agent.world.minds))

    @cached_property
    def _drift(self) -> Drift:
        world, _, goal_prior, belief_prior, switch = self._agent
        return make_drift(goal_prior, belief_prior, switch, world.minds.belief_follows_goal)

    @cached_property
    def _situations(self) -> list[Situation]:
        return situations_of(self._agent.world, self._steps)

    @cached_property
    def _next(self) -> Float[np.ndarray, "action goal belief"]:
        return self._agent.log_policy(self._situations[-1])

    @cached_property
    def _smoothed(self) -> list[Table]:
        return smooth_minds(self._drift, self._evidence(self._log_likelihoods), self._filtered)

    def _extended(self, steps: Sequence[Step], tables: Sequence[Table]) -> "EpisodePosterior":
        filtered = list(self._filtered)
        for step, log_likelihood in zip(steps, tables, strict=True):
            filtered.append(self._drift.forward(filtered[-1]) + log_likelihood)
            if filtered[-1].max() == -np.inf:
                hint = "allow for mistakes with a finite rationality or a lapse, or add hypotheses"
                raise StepError(len(filtered) - 1, step.name, "no hypothesis allows it", hint)
        history = (*self._steps, *steps), (*self._log_likelihoods, *tables)
        return EpisodePosterior(self._agent, *history, self._conditions, tuple(filtered))

    def _evidence(self, log_likelihoods: Sequence[Table | float]) -> list[Table]:
        evidence = [np.zeros_like(self._filtered[0]) + table for table in (0.0, *log_likelihoods)]
        for step, log_chance in self._log_chances(self._conditions):
            # A mind that never changes had from the start whatever it has later.
            evidence[step if self._agent.switch else 0] += log_chance
        return evidence

    def _log_chances(self, conditions: Sequence[Condition]) -> list[tuple[int, Table]]:
        factors = claims.chances(self._agent.world, self._agent.belief_prior, conditions)
        with np.errstate(divide="ignore"):
            return [(step, np.log(chance)) for step, chance in factors]

    def _as_conditions(self, hypothesis: Hypothesis, step: int) -> list[Condition]:
        listed = [hypothesis] if isinstance(hypothesis, str | Thinks) else hypothesis
        return [
            claims.condition(self._agent.world, self._situations[step], step, c) for c in listed
        ]

    def _log_probability(self, hypothesis: Hypothesis, step: int, smoothed: bool) -> float:
        added = self._as_conditions(hypothesis, step)
        related = [c for c in self._conditions if c.about and c.about in {a.about for a in added}]
        log_joint = (self._smoothed if smoothed else self._filtered)[step]
        restricted = sum((c for _, c in self._log_chances([*related, *added])), log_joint)
        for _, counted in self._log_chances(related):  # the joint has these in it already
            restricted = restricted - np.where(np.isfinite(counted), counted, 0.0)
        return (log_sum(restricted) - log_sum(log_joint)).item()

    def _odds(self, first: Hypothesis, second: Hypothesis, step: int) -> float | None:
        above, below = (self._log_probability(h, step, smoothed=False) for h in (first, second))
        with np.errstate(over="ignore"):
            return None if above == below == -np.inf else float(np.exp(above - below))

    def _joint(self, step: int | None = None, smoothed: bool = True) -> Table:
        time = self._time(step)
        is_past = smoothed and time < len(self._steps)
        return _normalised((self._smoothed if is_past else self._filtered)[time])

    def _time(self, step: int | None) -> int:
        if step is not None and not -len(self._filtered) <= step < len(self._filtered):
            raise ModelError(f"there is no step {step}", f"use 0 to {len(self._steps)}")
        return len(self._steps) if step is None else step % len(self._filtered)


def track(
    agent: Agent, steps: Sequence[Step], log_likelihoods: Sequence[Table]
) -> EpisodePosterior:
    """The posterior of `episode_model`, by forward-backward rather than enumeration."""
    drift = make_drift(agent.goal_prior, agent.belief_prior, 0.0, False)
    return EpisodePosterior(agent, (), (), (), (drift.log_prior,))._extended(steps, log_likelihoods)


def agent_of(posterior: EpisodePosterior) -> Agent:
    return posterior._agent


def situation_of(posterior: EpisodePosterior) -> Situation:
    """After the last action."""
    return posterior._situations[-1]


def next_minds(posterior: EpisodePosterior) -> Table:
    """The probability of each goal and initial belief behind the action to come."""
    return _normalised(posterior._drift.forward(posterior._filtered[-1]))


def resumed(posterior: EpisodePosterior, situation: Situation) -> EpisodePosterior:
    """After someone else has changed the agent's situation, which is no evidence of its mind."""
    if posterior._steps:
        *earlier, last = posterior._steps
        return replace(posterior, _steps=(*earlier, last._replace(after=situation)))
    world = copy.copy(posterior._agent.world)
    world.start = situation
    return replace(posterior, _agent=posterior._agent._replace(world=world))


def _normalised(log_joint: Table) -> Table:
    return np.exp(log_joint - log_sum(log_joint))
