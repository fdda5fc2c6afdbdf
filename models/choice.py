"""From the scores of actions to pi(action | goal, belief). Works on NumPy's arrays and JAX's."""

import math
from typing import Any, NamedTuple

from jaxtyping import Bool, Float

# Finite, because the gradient of logaddexp is NaN where both sides are minus infinity.
_LOWEST = -1e30
_TIE = 1e-4


class Scores(NamedTuple):
    """Of one decision, from the planner, the language model, or both."""

    legal: Bool[Any, " action"]
    values: Float[Any, "action *mind"] | None = None
    language: Float[Any, "action *mind"] | None = None
    exhaustive: Any = True  # if not, `language` is a log-likelihood as it stands


class Choice(NamedTuple):
    """How an agent chooses. Each is a number, or a traced one while it is fitted."""

    rationality: Any
    temperature: Any
    language_share: Any
    lapse: Any  # the chance of picking any legal action at random


def log_policy(scores: Scores, choice: Choice, action: Any = slice(None)) -> Float[Any, "*mind"]:
    """Of one action; without one, of them all along the first axis."""
    given: Any = scores.language if scores.values is None else scores.values
    xp = given.__array_namespace__()
    legal = scores.legal.reshape(-1, *[1] * (given.ndim - 1))

    def softmax(logits: Any) -> Any:
        logits = xp.where(legal, logits, _LOWEST)
        return logits[action] - xp.where(scores.exhaustive, log_sum(logits, axis=0)[0], 0.0)

    parts = []
    if scores.values is not None:
        values = xp.where(legal, scores.values, _LOWEST)
        regrets = xp.where(legal, values - values.max(axis=0, keepdims=True), 0.0)
        is_optimal = isinstance(choice.rationality, float) and math.isinf(choice.rationality)
        best_only = xp.where(regrets > -_TIE, 0.0, _LOWEST)
        parts.append(softmax(best_only if is_optimal else choice.rationality * regrets))
    if scores.language is not None:
        parts.append(softmax(scores.language / choice.temperature))
    chosen = parts[0] if len(parts) == 1 else log_mix(parts[0], parts[1], choice.language_share)
    at_random = xp.where(legal, -xp.log(scores.legal.sum()), _LOWEST)[action]
    lapsing = xp.where(scores.exhaustive, log_mix(chosen, at_random, choice.lapse), chosen)
    return xp.where(lapsing < _LOWEST / 2, -xp.inf, lapsing)


def log_mix(first: Any, second: Any, share: Any) -> Any:
    """log((1 - share) exp(first) + share exp(second))."""
    xp = first.__array_namespace__()
    if isinstance(share, int | float) and share in (0, 1):
        return xp.broadcast_to(second, first.shape) if share else first
    return xp.logaddexp(xp.log1p(-share) + first, xp.log(share) + second)


def log_sum(log_values: Any, axis: int | None = None) -> Any:
    """logsumexp, which keeps the axes that it sums over."""
    xp = log_values.__array_namespace__()
    peak = xp.maximum(log_values.max(axis=axis, keepdims=True), _LOWEST)
    total = xp.exp(log_values - peak).sum(axis=axis, keepdims=True)
    return xp.where(total > 0, peak + xp.log(xp.maximum(total, 1e-30)), -xp.inf)
