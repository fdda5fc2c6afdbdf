"""From a scenario to its posterior: score the policy once, then enumerate."""

import re
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Float

from bip.inference.posterior import Posterior, exact_posterior
from bip.models import agent
from bip.models.agent import ActionLikelihood, AgentModel
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model
from bip.plans import Plan, run_plans, together
from bip.policies.language import Decision, Policy, plan_decision
from bip.scenarios.files import ScenarioSource, as_scenario, load_scenarios, scenario_name
from bip.scenarios.proposals import with_proposals
from bip.scenarios.schema import Scenario, latents_of, steps_of
from bip.scoring import Progress
from tom_tasks.errors import InputError
from tom_tasks.language.sentences import as_sentence, join_passages, tidy

_MOST_PROPOSED = 32
_LONGEST_LABEL = 2  # words


class _Scored(NamedTuple):
    likelihood: ActionLikelihood
    next_log_probs: dict[str, Float[np.ndarray, "*latent"]]


def infer(
    scenario: ScenarioSource,
    *,
    model: ModelSource = DEFAULT_MODEL,
    policy: Policy | None = None,
    agent_model: AgentModel = agent.agent_model,
    propose: int = 3,
    seed: int = 0,
    progress: Progress | None = None,
) -> Posterior:
    """P(goal, belief | actions) for a scenario, a mapping with its keys, or its file.

    `agent_model(priors, likelihood)` is the NumPyro model to enumerate. If the scenario lists no
    goals, or no beliefs, the sampler proposes up to `propose` of them; with 0, they are left out.
    """
    return infer_many(
        [scenario],
        model=model,
        policy=policy,
        agent_model=agent_model,
        propose=propose,
        seed=seed,
        progress=progress,
    )[0]


def infer_many(
    scenarios: Iterable[ScenarioSource] | str | Path,
    *,
    model: ModelSource = DEFAULT_MODEL,
    policy: Policy | None = None,
    agent_model: AgentModel = agent.agent_model,
    propose: int = 3,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Posterior]:
    """A posterior for each scenario of a list or a file, scored as one batch."""
    sources = load_scenarios(scenarios) if isinstance(scenarios, str | Path) else scenarios
    listed = [as_scenario(source) for source in sources]
    if not 0 <= propose <= _MOST_PROPOSED:
        raise InputError(f"from 0 to {_MOST_PROPOSED} hypotheses can be proposed, not {propose}")
    model, policy = as_model(model), policy or Policy()
    plans = [
        (f"scenario {scenario_name(s, i)}", plan_posterior(s, policy, agent_model, proposed))
        for i, (s, proposed) in enumerate(with_proposals(listed, model, propose, seed))
    ]
    return list(run_plans(model, plans, progress))


def action_likelihood(
    scenario: ScenarioSource, *, model: ModelSource = DEFAULT_MODEL, policy: Policy | None = None
) -> ActionLikelihood:
    """The scored policy alone, for a NumPyro model that you run yourself, as under NUTS."""
    plan = _plan_scores(as_scenario(scenario), policy or Policy())
    return next(run_plans(as_model(model), [("the scenario", plan)])).likelihood


def plan_posterior(
    scenario: Scenario,
    policy: Policy,
    agent_model: AgentModel = agent.agent_model,
    proposed: tuple[str, ...] = (),
) -> Plan[Posterior]:
    latents = latents_of(scenario)
    priors = {name: _normalised(list(weights.values())) for name, weights in latents.items()}
    labels = {name: list(weights) for name, weights in latents.items()}
    actions = [step.do for step in steps_of(scenario) if step.do]
    return _plan_scores(scenario, policy).then(
        lambda scored: exact_posterior(
            agent_model, priors, scored.likelihood, labels, actions, scored.next_log_probs, proposed
        )
    )


def _plan_scores(scenario: Scenario, policy: Policy) -> Plan[_Scored]:
    latents = latents_of(scenario)
    if not latents:
        raise InputError("there is nothing to infer", 'add "goals", "beliefs" or "latents"')
    shape = tuple(map(len, latents.values()))

    def tabulate(decided: list[Float[np.ndarray, "mind option"]]) -> _Scored:
        upcoming = list(decided.pop().T.reshape(-1, *shape)) if scenario.candidates else []
        table = np.array([options[:, 0] for options in decided], np.float32).reshape(-1, *shape)
        return _Scored(
            ActionLikelihood(tuple(latents), jax.device_put(table)),
            dict(zip(scenario.candidates, upcoming, strict=True)),
        )

    return together([plan_decision(policy, d) for d in _decisions(scenario)]).then(tabulate)


def _decisions(scenario: Scenario) -> list[Decision]:
    """One for each action, which is its first option; then one for the candidates, if any."""
    latents = latents_of(scenario)
    statements = [[_statement(name, text) for text in values] for name, values in latents.items()]
    minds = [dict(zip(latents, mind, strict=True)) for mind in product(*statements)]
    seen = [_prose(scenario.context)] if scenario.context else []
    decisions = []
    for step in steps_of(scenario):
        if step.do:
            options = list(dict.fromkeys(map(_prose, (step.do, *step.alternatives))))
            decisions.append(Decision(join_passages(seen), minds, options, len(options) > 1))
        if witnessed := step.do or step.observe:
            seen.append(_prose(witnessed))
    if scenario.candidates:
        options = [_prose(candidate) for candidate in scenario.candidates]
        decisions.append(Decision(join_passages(seen), minds, options, exhaustive=True))
    return decisions


def _prose(text: str) -> str:
    return as_sentence(join_passages(tidy(text).splitlines()))


def _statement(latent: str, text: str) -> str:
    """A bare label, such as the mood "calm", needs its latent's name to mean anything."""
    is_label = len(text.split()) <= _LONGEST_LABEL and re.search(r"\w$", tidy(text))
    return _prose(f"{latent}: {text}" if is_label else text)


def _normalised(weights: list[float]) -> jax.Array:
    scaled = np.array(weights) / max(weights)
    return jax.device_put((scaled / scaled.sum()).astype(np.float32))
