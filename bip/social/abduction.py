"""From what an agent does to what it believes, and through that to what is so.

The first agent of a chain may be informed of the truth. Each of the others starts out with its
posterior from watching the one before, so every link is summed over exactly.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from bip.inference.tracking import agent_of
from bip.models.choice import log_sum
from bip.models.episode import Agent
from bip.models.errors import ModelError, require_known
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource
from bip.models.worlds.household import Household
from bip.models.worlds.minds import CONFIDENT, Weighted, named_prior
from bip.models.worlds.world import MAX_STEPS, Move, World
from bip.policies.worlds import AnyPolicy
from bip.scenarios.parameters import ParameterSource, as_parameters
from bip.social.sensors import Reading, Sensor
from bip.social.watching import require_count, require_probability, require_world, watcher
from tom_tasks.minds.events import apply
from tom_tasks.minds.formulas import Formula, term
from tom_tasks.minds.state import State

MAX_CHAIN = 8
_LEAST_CREDENCE = 1e-9  # so that an agent can recover from seeing what it had ruled out


@dataclass(frozen=True)
class Abduction:
    """`facts` is the posterior over the value that the object had before the actions.

    `beliefs["Bo",]` is the probability that Bo now thinks it has each value, and
    `beliefs["Bo", "Cy"]` that Bo took Cy to think so. What is left of 1 is being unsure.
    """

    about: str
    facts: dict[str, float]
    beliefs: dict[tuple[str, ...], dict[str, float]]
    log_evidence: float
    _formula: Callable[[str], Formula] = field(repr=False, compare=False)
    _is_moved: bool = field(repr=False)

    def convince(
        self,
        state: State,
        observer: str,
        *,
        threshold: float = 0.8,
        formula: Callable[[str], Formula] | None = None,
    ) -> list[Formula]:
        """Make an observer believe each conclusion that is over the threshold, and list them.

        No one else is the wiser. `formula(value)` says in the state's own names that the object
        has a value.
        """
        if not 0.5 <= threshold < 1:
            message = f"the threshold must be at least 0.5 and under 1, not {threshold}"
            raise ModelError(message, "below a half, two rival values could both pass")
        if (observer,) in self.beliefs:
            raise ModelError(f'"{observer}" cannot be both the observer and the agent observed')
        # Once the object has been taken, where it was is no longer where it is.
        views = self.beliefs if self._is_moved else {(): self.facts} | self.beliefs
        conclusions = []
        for chain, chances in views.items():
            for value in (value for value, chance in chances.items() if chance > threshold):
                conclusion = (formula or self._formula)(value)
                for agent in reversed((observer, *chain)):
                    conclusion = term("believe", agent, conclusion)
                conclusions.append(conclusion)
        for conclusion in conclusions:
            apply(state, term("assume", conclusion))
        return conclusions


class _Outlooks(NamedTuple):
    """Each state of mind in which an agent may start to act."""

    credences: Float[np.ndarray, "row value"]
    log_chance: Float[np.ndarray, "row value"]  # of the row, given the true value
    # What it takes the agent before it to think, and that one to think of the one before...
    ascribed: Bool[np.ndarray, "row depth value"]


class _Inference(NamedTuple):
    log_likelihood: Float[np.ndarray, " value"]
    log_evidence: float
    facts: Float[np.ndarray, " value"]
    beliefs: Float[np.ndarray, "depth value"]


def abduce(
    world: World,
    actions: Sequence[Move],
    *,
    about: str,
    agents: str | Sequence[str] = "the agent",
    watched: int = 1,
    reliability: float = 0.8,
    prior: Weighted | None = None,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    model: ModelSource = DEFAULT_MODEL,
) -> Abduction:
    """The exact posterior over one hidden object, and over what is thought of it, from actions.

    The `actions` are those of the first of the `agents`, who had seen the next one's first
    `watched` actions, and so on. With probability `reliability` the last of them expects the true
    value; otherwise it has one of the world's initial beliefs, whatever the truth. The value that
    the world gives the object is not used: it comes from the `prior`, by default an even one.
    """
    require_world(world)
    require_probability(reliability=reliability)
    require_count(watched=watched)
    if isinstance(actions, str) or len(actions) > MAX_STEPS:
        raise ModelError(f"the actions must be a list of at most {MAX_STEPS:,}")
    about, chain = require_known(about, world.minds.factors, "object"), _chain(agents)
    values, agent_in = world.minds.factors[about].values, _agents(policy, parameters, model)
    log_prior = _log_prior(prior, values)

    outlooks = _first_outlooks(world, about, reliability)
    for _ in chain[1:]:
        sensor = Sensor(world, about, outlooks.credences, agent_in)
        seen = [_infer(reading, outlooks, log_prior) for reading in sensor.every_reading(watched)]
        outlooks = _outlooks_after([inference for inference in seen if inference])
    reading = Sensor(world, about, outlooks.credences, agent_in).read(actions)
    if not (inference := _infer(reading, outlooks, log_prior)):
        hint = "widen the prior, lower the reliability, or allow for mistakes with a lapse"
        raise ModelError("no hypothesis allows these actions", hint)

    def by_value(chances: Float[np.ndarray, " value"]) -> dict[str, float]:
        return dict(zip(values, chances.tolist(), strict=True))

    def formula(value: str) -> Formula:
        is_place = isinstance(world, Household)
        return term("at", about, value) if is_place else term("state", about, "value", value)

    beliefs = {chain[: depth + 1]: by_value(row) for depth, row in enumerate(inference.beliefs)}
    facts = by_value(inference.facts)
    return Abduction(about, facts, beliefs, inference.log_evidence, formula, reading.is_moved)


def _chain(agents: str | Sequence[str]) -> tuple[str, ...]:
    chain = (agents,) if isinstance(agents, str) else tuple(agents)
    if not 0 < len(chain) <= MAX_CHAIN:
        raise ModelError(f"a chain has from 1 to {MAX_CHAIN} agents, not {len(chain)}")
    if repeated := [a for a, b in pairwise(sorted(chain)) if a == b]:
        raise ModelError(f'"{repeated[0]}" is in the chain twice', "name each agent once")
    return chain


def _agents(
    policy: AnyPolicy | None, source: ParameterSource, model: ModelSource
) -> Callable[[World], Agent]:
    parameters = as_parameters(source)
    if parameters.switch or parameters.belief_weights:
        message = "abduction takes neither a switch nor belief weights"
        raise ModelError(message, "leave them out: goals are fixed, and reliability weighs beliefs")
    watch = watcher(policy, parameters, model)
    return lambda world: agent_of(watch(world))


def _log_prior(prior: Weighted | None, values: Sequence[str]) -> Float[np.ndarray, " value"]:
    chances = np.zeros(len(values))
    for name, chance in named_prior(values if prior is None else prior, "prior's values").items():
        chances[values.index(require_known(name, values, "value"))] += chance
    with np.errstate(divide="ignore"):
        return np.log(chances)


def _first_outlooks(world: World, about: str, reliability: float) -> _Outlooks:
    own = world.initial_credences(about)
    count = own.shape[1]
    informed = CONFIDENT * np.eye(count) + (1 - CONFIDENT) / count
    guessing = np.outer((1 - reliability) * world.minds.belief_prior, np.ones(count))
    with np.errstate(divide="ignore"):
        log_chance = np.log(np.vstack([reliability * np.eye(count), guessing]))
    no_one = np.zeros((len(log_chance), 0, count), bool)
    return _merged(_Outlooks(np.vstack([informed, own]), log_chance, no_one))


def _outlooks_after(inferences: Sequence[_Inference]) -> _Outlooks:
    """Those of a watcher, from what it would infer from each thing that it might see."""
    credences = np.array([inference.facts for inference in inferences]) + _LEAST_CREDENCE
    outlooks = _Outlooks(
        credences / credences.sum(axis=1, keepdims=True),
        np.array([inference.log_likelihood for inference in inferences]),
        np.array([inference.beliefs for inference in inferences]) > 0.5 + 1e-6,
    )
    return _merged(outlooks)


def _merged(outlooks: _Outlooks) -> _Outlooks:
    """With one row for those that are alike, since each costs the planner a mind."""
    alike: dict[Hashable, list[int]] = {}
    for row, (credences, _, ascribed) in enumerate(zip(*outlooks, strict=True)):
        key = tuple(np.log(credences).round(9)), ascribed.tobytes()
        alike.setdefault(key, []).append(row)
    first = [rows[0] for rows in alike.values()]
    log_chance = np.vstack([log_sum(outlooks.log_chance[rows], axis=0) for rows in alike.values()])
    return _Outlooks(outlooks.credences[first], log_chance, outlooks.ascribed[first])


def _infer(
    reading: Reading, outlooks: _Outlooks, log_prior: Float[np.ndarray, " value"]
) -> _Inference | None:
    """None if the actions are impossible."""
    truths = reading.truth.argmax(axis=1)
    log_chance = reading.log_likelihood + outlooks.log_chance.T[truths]  # [branch, row]
    by_value = np.where(reading.truth, log_sum(log_chance, axis=1), -np.inf)
    log_likelihood = log_sum(by_value, axis=0)[0]
    log_evidence = log_sum(log_prior + log_likelihood).item()
    if log_evidence == -np.inf:
        return None
    joint = np.exp(log_prior[truths, None] + log_chance - log_evidence)
    own = np.einsum("br,brv->v", joint, reading.thinks)
    nested = np.einsum("br,rdv->dv", joint, outlooks.ascribed)
    facts = joint.sum(axis=1) @ reading.truth
    return _Inference(log_likelihood, log_evidence, facts, np.vstack([own, nested]))
