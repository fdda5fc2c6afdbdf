"""A language model as the agent's policy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import equinox as eqx
import numpy as np
from jaxtyping import Float

from bip.models.errors import ModelError, require_positive
from bip.plans import Plan
from bip.policies.defaults import PROMPTS, TEMPERATURE
from bip.policies.prompt import Prompt, terms


class Decision(NamedTuple):
    """A moment of choice. The context holds only what the agent has seen and done."""

    context: str
    minds: Sequence[Mapping[str, str]]
    options: Sequence[str]
    exhaustive: bool  # whether the options are all that the agent could have done


class Policy(eqx.Module):
    """log pi(action | mind): the prompts' weighted mean log-prob, divided by the temperature."""

    prompts: tuple[Prompt, ...]
    temperature: float

    def __init__(
        self,
        prompts: Sequence[Prompt | str] | Prompt | str = PROMPTS,
        temperature: float = TEMPERATURE,
    ) -> None:
        listed = [prompts] if isinstance(prompts, Prompt | str) else prompts
        self.prompts = tuple(Prompt(p) if isinstance(p, str) else p for p in listed)
        self.temperature = temperature

    def __check_init__(self) -> None:
        if not self.prompts:
            raise ModelError("a policy needs at least one prompt")
        require_positive(the_temperature=self.temperature)


def plan_decision(policy: Policy, decision: Decision) -> Plan[Float[np.ndarray, "mind option"]]:
    """log pi(option | mind) for every mind and option."""
    shape = (len(decision.minds), len(decision.options))
    scale = sum(prompt.weight for prompt in policy.prompts) * policy.temperature
    first, *others = decision.minds
    settled = [name for name in first if others and all(m[name] == first[name] for m in others)]
    pairs: dict[tuple[str, str], int] = {}
    cells, sources, weights = [], [], []
    for cell, (mind, option) in enumerate(np.ndindex(shape)):
        for prompt in policy.prompts:
            texts = decision.context, decision.minds[mind], decision.options[option]
            for sign, pair in terms(prompt, *texts, settled):
                cells.append(cell)
                sources.append(pairs.setdefault(pair, len(pairs)))
                weights.append(sign * prompt.weight / scale)

    def pool(scores: Float[np.ndarray, " pair"]) -> Float[np.ndarray, "mind option"]:
        log_probs = np.bincount(cells, scores[sources] * weights).reshape(shape)
        if decision.exhaustive:
            return log_probs - np.logaddexp.reduce(log_probs, axis=1, keepdims=True)
        return log_probs

    return Plan(list(pairs), pool)
