"""From a scenario in prose to its posterior: score the policy once, then enumerate."""

import re
from itertools import product
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Float

from bip.inference.posterior import Posterior, exact_posterior
from bip.models import agent
from bip.models.agent import ActionLikelihood, AgentModel
from bip.models.choice import log_mix
from bip.plans import Plan, together
from bip.policies.language import Decision, Policy, plan_decision
from bip.scenarios.parameters import Parameters
from bip.scenarios.schema import Scenario, latents_of, steps_of
from tom_tasks.errors import InputError
from tom_tasks.language.sentences import as_sentence, join_passages, tidy

_LONGEST_LABEL = 2  # words
_UNFITTED = Parameters()


class _Scored(NamedTuple):
    likelihood: ActionLikelihood
    next_log_probs: dict[str, Float[np.ndarray, "*latent"]]


def plan_posterior(
    scenario: Scenario,
    policy: Policy,
    agent_model: AgentModel = agent.agent_model,
    proposed: tuple[str, ...] = (),
    parameters: Parameters = _UNFITTED,
) -> Plan[Posterior]:
    if parameters.switch:
        raise InputError("a goal can switch only in a scenario with a world", "set switch to 0")
    latents = latents_of(scenario)
    fitted = {"goal": parameters.goal_weights, "belief": parameters.belief_weights}
    priors = {
        name: _normalised([w * fitted.get(name, {}).get(text, 1.0) for text, w in weights.items()])
        for name, weights in latents.items()
    }
    labels = {name: list(weights) for name, weights in latents.items()}
    actions = [step.do for step in steps_of(scenario) if step.do]
    return plan_likelihood(scenario, policy, parameters.lapse).then(
        lambda scored: exact_posterior(
            agent_model, priors, scored.likelihood, labels, actions, scored.next_log_probs, proposed
        )
    )


def plan_likelihood(scenario: Scenario, policy: Policy, lapse: float = 0.0) -> Plan[_Scored]:
    latents, decisions = latents_of(scenario), decisions_of(scenario)
    shape = tuple(map(len, latents.values()))

    def tabulate(decided: list[Float[np.ndarray, "mind option"]]) -> _Scored:
        decided = [
            log_mix(options, -np.log(options.shape[1]), lapse if decision.exhaustive else 0.0)
            for options, decision in zip(decided, decisions, strict=True)
        ]
        upcoming = list(decided.pop().T.reshape(-1, *shape)) if scenario.candidates else []
        table = np.array([options[:, 0] for options in decided], np.float32).reshape(-1, *shape)
        return _Scored(
            ActionLikelihood(tuple(latents), jax.device_put(table)),
            dict(zip(scenario.candidates, upcoming, strict=True)),
        )

    return together([plan_decision(policy, d) for d in decisions]).then(tabulate)


def decisions_of(scenario: Scenario) -> list[Decision]:
    """One for each action, which is its first option; then one for the candidates, if any."""
    latents = latents_of(scenario)
    if not latents:
        raise InputError("there is nothing to infer", 'add "goals", "beliefs" or "latents"')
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
