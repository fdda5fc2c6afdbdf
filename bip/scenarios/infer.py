"""The posterior of any scenario: in prose, or in a world."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bip.inference import EpisodePosterior, Posterior
from bip.models import agent
from bip.models.agent import ActionLikelihood, AgentModel
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model, when_needed
from bip.plans import Plan, run_plans
from bip.policies import Planner, Policy
from bip.policies.worlds import AnyPolicy
from bip.scenarios.episodes import plan_episode
from bip.scenarios.files import ScenarioSource, as_scenarios, scenario_name
from bip.scenarios.parameters import ParameterSource, as_parameters, behaviour
from bip.scenarios.proposals import with_proposals
from bip.scenarios.prose import plan_likelihood, plan_posterior
from bip.scenarios.schema import Scenario
from bip.scoring import Progress
from tom_tasks.errors import InputError

_MOST_PROPOSED = 32


def infer(
    scenario: ScenarioSource,
    *,
    model: ModelSource = DEFAULT_MODEL,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    agent_model: AgentModel = agent.agent_model,
    propose: int = 3,
    seed: int = 0,
    progress: Progress | None = None,
) -> Posterior | EpisodePosterior:
    """P(goal, belief | actions) for a scenario or an episode, a mapping with its keys, or its file.

    By default, the policy is the language model in prose, and the planner in a world.
    `agent_model(priors, likelihood)` is the NumPyro model to enumerate for prose. If that lists no
    goals, or no beliefs, the sampler proposes up to `propose` of them; with 0, they are left out.
    """
    return infer_many(
        [scenario],
        model=model,
        policy=policy,
        parameters=parameters,
        agent_model=agent_model,
        propose=propose,
        seed=seed,
        progress=progress,
    )[0]


def infer_many(
    scenarios: Iterable[ScenarioSource] | str | Path,
    *,
    model: ModelSource = DEFAULT_MODEL,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    agent_model: AgentModel = agent.agent_model,
    propose: int = 3,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Posterior | EpisodePosterior]:
    """A posterior for each scenario of a list or a file, scored as one batch."""
    listed, fitted, loaded = as_scenarios(scenarios), as_parameters(parameters), when_needed(model)
    if not 0 <= propose <= _MOST_PROPOSED:
        raise InputError(f"from 0 to {_MOST_PROPOSED} hypotheses can be proposed, not {propose}")
    prose = [scenario for scenario in listed if isinstance(scenario, Scenario)]
    if prose and isinstance(policy, Planner):
        raise InputError("the planner needs a scenario with a world", "use the language policy")
    if len(prose) < len(listed) and agent_model is not agent.agent_model:
        raise InputError("agent_model is for scenarios in prose", "set a world's priors instead")
    completed = iter(with_proposals(prose, loaded(), propose, seed) if prose else ())
    plans: list[tuple[str, Plan[Any]]] = []
    for index, scenario in enumerate(listed):
        acting = behaviour(policy, fitted, scenario.agent)
        plan: Plan[Any]
        if isinstance(scenario, Scenario):
            whole, proposed = next(completed)
            plan = plan_posterior(whole, acting.policy.language, agent_model, proposed, fitted)
        else:
            plan = plan_episode(scenario, acting, loaded)
        plans.append((f"scenario {scenario_name(scenario, index)}", plan))
    return list(run_plans(loaded, plans, progress))


def action_likelihood(
    scenario: ScenarioSource,
    *,
    model: ModelSource = DEFAULT_MODEL,
    policy: Policy | None = None,
    progress: Progress | None = None,
) -> ActionLikelihood:
    """The scored policy alone, for a NumPyro model that you run yourself, as under NUTS."""
    (prose,) = as_scenarios([scenario])
    if not isinstance(prose, Scenario):
        raise InputError("action_likelihood is for scenarios in prose", "use bip.fit for a world")
    plan = plan_likelihood(prose, policy or Policy())
    return next(run_plans(as_model(model), [("the scenario", plan)], progress)).likelihood
