"""Episodes in a world: explaining them, and simulating them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from numpyro import handlers

from bip.inference.batch import Batch, filter_searches
from bip.inference.filtering import make_drift
from bip.inference.tracking import EpisodePosterior, track
from bip.models.choice import Scores, log_policy
from bip.models.episode import Agent, episode_model
from bip.models.errors import ModelError, require_known, require_positive
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import LanguageModel, ModelSource, when_needed
from bip.models.worlds.household import Household
from bip.models.worlds.minds import one_hot
from bip.models.worlds.world import Episode, Move, Situation, World, situations_of, steps_of
from bip.plans import Plan, run_plans, together
from bip.policies.worlds import AnyPolicy, Mixture, Planner, plan_scores
from bip.scenarios.parameters import (
    Behaviour,
    ParameterSource,
    as_parameters,
    behaviour,
    reweighted,
)


class Rollout(NamedTuple):
    """A simulated episode, with the goal and the initial belief behind each action."""

    episode: Episode
    goals: list[str]
    beliefs: list[str]


def plan_decisions(episode: Episode, policy: Mixture) -> Plan[list[Scores]]:
    situations = situations_of(episode.world, steps_of(episode))[:-1]
    return together([plan_scores(policy, episode.world, situation) for situation in situations])


def plan_episode(
    episode: Episode, acting: Behaviour, model: Callable[[], LanguageModel]
) -> Plan[EpisodePosterior]:
    steps = steps_of(episode)

    def explain(decisions: list[Scores]) -> EpisodePosterior:
        tables = [
            log_policy(d, acting.choice, s.action) for d, s in zip(decisions, steps, strict=True)
        ]
        posterior = track(_agent(episode.world, acting, model), steps, tables)
        return posterior.given(*episode.given) if episode.given else posterior

    return plan_decisions(episode, acting.policy).then(explain)


def rollout(
    world: World,
    *,
    goal: str | None = None,
    belief: str | None = None,
    steps: int = 50,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    model: ModelSource = DEFAULT_MODEL,
    seed: int = 0,
) -> Rollout:
    """Simulate an agent for up to `steps` actions. What is not given is drawn from the prior."""
    require_positive(steps=steps)
    agent = _agent(world, behaviour(policy, as_parameters(parameters)), when_needed(model))
    minds, fixed = world.minds, {}
    if goal is not None:
        chances = agent.goal_prior * minds.goals[require_known(goal, minds.goals, "goal")]
        if not chances.any():
            raise ModelError(f'the goal "{goal}" has a prior of zero')
        fixed["goal"] = np.random.default_rng(seed % 2**32).choice(
            len(chances), p=chances / chances.sum()
        )
    if belief is not None:
        fixed["belief"] = minds.beliefs.index(
            require_known(belief, minds.beliefs, "initial belief")
        )
    history = handlers.seed(handlers.substitute(episode_model, fixed), seed % 2**32)(agent, steps)
    moves: list[Move] = []
    for before, (step, _, _) in zip(
        situations_of(world, [h[0] for h in history]), history, strict=False
    ):
        outcomes = world.outcomes(before, step.action)
        moves.append((step.name, outcomes[step.outcome].names[0]) if outcomes[1:] else step.name)
    goals = [max(minds.goals, key=lambda name: minds.goals[name][int(g)]) for _, g, _ in history]
    return Rollout(Episode(world, moves), goals, [minds.beliefs[int(b)] for *_, b in history])


def infer_batch(
    world: Household,
    episodes: Sequence[Sequence[str]],
    *,
    policy: Planner | None = None,
    parameters: ParameterSource = None,
) -> Batch:
    """Filter many lists of actions in one household as one jitted batch, with the planner."""
    if not isinstance(world, Household) or not isinstance(policy, Planner | None):
        raise ModelError("a batch takes a household and the planner", "use infer_many")
    if not episodes or any(isinstance(episode, str) for episode in episodes):
        raise ModelError("a batch is a list of episodes, each a list of actions")
    acting = behaviour(policy or Planner(), as_parameters(parameters))
    drift = make_drift(*_priors(world, acting), acting.parameters.switch, True)
    return filter_searches(world, episodes, acting.choice, drift)


def _agent(world: World, acting: Behaviour, model: Callable[[], LanguageModel]) -> Agent:
    def policy(situation: Situation) -> Float[np.ndarray, "action goal belief"]:
        plan = plan_scores(acting.policy, world, situation)
        return log_policy(next(run_plans(model, [("the next action", plan)])), acting.choice)

    return Agent(world, policy, *_priors(world, acting), acting.parameters.switch)


def _priors(world: World, acting: Behaviour) -> tuple[np.ndarray, np.ndarray]:
    minds, parameters = world.minds, acting.parameters
    named = one_hot(minds.beliefs) if parameters.belief_weights else {}
    return (
        reweighted(minds.goal_prior, minds.traits or minds.goals, parameters.goal_weights),
        reweighted(minds.belief_prior, named, parameters.belief_weights),
    )
