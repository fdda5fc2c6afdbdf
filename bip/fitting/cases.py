"""A scenario as fitting sees it: scored decisions, priors, and what a rating can be about."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from bip.inference.claims import condition
from bip.models.choice import Scores
from bip.models.errors import ModelError, plain_name, require_known
from bip.models.worlds.minds import Factor, Minds, one_hot
from bip.models.worlds.world import Episode, situations_of, steps_of
from bip.plans import Plan, together
from bip.policies.language import Policy, plan_decision
from bip.policies.worlds import Mixture
from bip.scenarios.episodes import plan_decisions
from bip.scenarios.files import AnyScenario
from bip.scenarios.prose import decisions_of
from bip.scenarios.schema import Scenario, latents_of

TOPICS = ("goal", "desire", "belief", "initial belief")


class Readout(NamedTuple):
    """A quantity to average over minds: the product of a goal's part and a belief's."""

    by_goal: Float[np.ndarray, " goal"]
    by_belief: Float[np.ndarray, " belief"]
    is_held: Bool[np.ndarray, " goal"]  # if not, the belief's part is averaged over its prior


class Case(NamedTuple):
    minds: Minds
    beliefs: dict[str, Float[np.ndarray, " belief"]]  # by name: which beliefs are that one
    given: Float[np.ndarray, "#goal #belief"]
    actions: list[int]
    agent: str | None
    plan: Callable[[Mixture], Plan[list[Scores]]]
    credences: Callable[[str, int], np.ndarray] | None = None  # of an object, at a step

    def topic_of(self, hypothesis: str) -> str:
        is_goal = plain_name(hypothesis) in map(plain_name, self.minds.goals)
        return ("desire" if self.minds.desires else "goal") if is_goal else "belief"

    def readout(self, topic: str, hypothesis: str, step: int) -> Readout:
        goals, beliefs = map(np.ones, self.minds.shape)
        if topic in ("goal", "desire"):
            named = (topic == "desire" and self.minds.desires) or self.minds.goals
            return Readout(named[require_known(hypothesis, named, "goal")], beliefs, goals > 0)
        credences = {
            f"{n}: {v}": (n, i)
            for n, f in self.minds.factors.items()
            for i, v in enumerate(f.values)
        }
        name = require_known(
            hypothesis, [*credences, *self.beliefs, *self.minds.goals], "hypothesis"
        )
        if name in credences and self.credences:
            about, value = credences[name]
            by_belief = self.credences(about, step if topic == "belief" else 0)[:, value]
            return Readout(goals, by_belief, self.minds.factors[about].is_held)
        return Readout(goals, self.beliefs[require_known(name, self.beliefs, "belief")], goals > 0)


def as_case(scenario: AnyScenario) -> Case:
    return _prose_case(scenario) if isinstance(scenario, Scenario) else _episode_case(scenario)


def _episode_case(episode: Episode) -> Case:
    world, steps = episode.world, steps_of(episode)
    situations, given = situations_of(world, steps), np.ones((1, 1))
    for claim in episode.given:
        _, allowed, about = condition(world, situations[-1], len(steps), claim)
        if about:
            raise ModelError("a fit can be given a goal, but not what the agent thinks")
        given = given * allowed
    return Case(
        world.minds,
        one_hot(world.minds.beliefs),
        given,
        [step.action for step in steps],
        episode.agent,
        partial(plan_decisions, episode),
        lambda about, step: world.credences(situations[step], about),
    )


def _prose_case(scenario: Scenario) -> Case:
    """Every latent but the goal goes on the beliefs' axis."""
    decisions = decisions_of(scenario)[: -1 if scenario.candidates else None]
    others = latents_of(scenario)
    goals = others.pop("goal", {})
    goal_prior = np.array(list(goals.values()) or [1.0])
    belief_prior: np.ndarray = np.ones(1)
    beliefs: dict[str, np.ndarray] = {}
    for weights in others.values():
        beliefs = {text: np.repeat(mask, len(weights)) for text, mask in beliefs.items()}
        beliefs |= {
            text: np.tile(mask, len(belief_prior)) for text, mask in one_hot(weights).items()
        }
        belief_prior = np.kron(belief_prior, list(weights.values()))
    factors: dict[str, Factor] = {}
    priors = goal_prior / goal_prior.sum(), belief_prior / belief_prior.sum()
    minds = Minds(*priors, one_hot(goals), tuple(scenario.beliefs), factors)

    def plan(policy: Mixture) -> Plan[list[Scores]]:
        untempered = Policy(policy.language.prompts, temperature=1.0)
        plans = [plan_decision(untempered, d._replace(exhaustive=False)) for d in decisions]
        return together(plans).then(
            lambda tables: [
                Scores(
                    np.ones(len(d.options), bool), None, t.T.reshape(-1, *minds.shape), d.exhaustive
                )
                for t, d in zip(tables, decisions, strict=True)
            ]
        )

    return Case(minds, beliefs, np.ones((1, 1)), [0] * len(decisions), scenario.agent, plan)
