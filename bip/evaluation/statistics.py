"""Figures from a run's outcomes. Intervals resample whole stories, whose items go together."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxtyping import Float

from bip.evaluation.run_file import Outcome

_RESAMPLES = 2000
_BINS = 10
_TRUTH = re.compile(r"(?<![a-z])true(?![a-z])")


def bootstrap(values: Sequence[float], stories: Sequence[str]) -> Float[np.ndarray, " resample"]:
    """Means of the values, under a fixed seed."""
    clusters = np.unique(stories, return_inverse=True)[1]
    sums, sizes = np.bincount(clusters, np.asarray(values, float)), np.bincount(clusters)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(_RESAMPLES))
    return np.array([sums[drawn].sum() / sizes[drawn].sum() for drawn in draws])


def _interval(means: np.ndarray) -> list[float]:
    return np.quantile(means, [0.025, 0.975]).tolist()


def _mean_with_interval(values: Sequence[float], stories: Sequence[str]) -> dict[str, Any]:
    interval = _interval(bootstrap(values, stories))
    return {"n": len(values), "accuracy": float(np.mean(values)), "interval": interval}


def summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    briers = [
        sum((p - (choice == o.answer)) ** 2 for choice, p in o.probabilities.items())
        for o in outcomes
    ]
    return _mean_with_interval([o.correct for o in outcomes], [o.story for o in outcomes]) | {
        "brier": float(np.mean(briers)),
        "calibration_error": sum(
            b["n"] * abs(b["accuracy"] - b["confidence"]) for b in calibration(outcomes)
        )
        / len(outcomes),
        "tokens": float(np.mean([o.tokens for o in outcomes])),
        "seconds": float(np.mean([o.seconds for o in outcomes])),
        "failed": sum(o.error is not None for o in outcomes),
    }


def calibration(outcomes: Sequence[Outcome]) -> list[dict[str, float]]:
    """For each tenth of confidence that has any items."""
    confidence = np.array([max(o.probabilities.values()) for o in outcomes])
    correct = np.array([o.correct for o in outcomes])
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    members = (bins == index for index in np.unique(bins))
    return [
        {
            "n": int(m.sum()),
            "confidence": float(confidence[m].mean()),
            "accuracy": float(correct[m].mean()),
        }
        for m in members
    ]


def true_and_false(outcomes: Sequence[Outcome]) -> dict[str, dict[str, Any]]:
    """How often both of two items are right whose ids and groups differ by "true" and "false"."""
    by_id = {outcome.id: outcome for outcome in outcomes}
    pairs: dict[str, list[tuple[bool, str]]] = {}
    for one in (o for o in outcomes if _TRUTH.search(o.group or "") and _TRUTH.search(o.id or "")):
        if other := by_id.get(_TRUTH.sub("false", one.id or "")):
            name = _TRUTH.sub("true+false", one.group or "")
            pairs.setdefault(name, []).append((one.correct and other.correct, one.story))
    return {
        name: _mean_with_interval(*zip(*both, strict=True)) for name, both in sorted(pairs.items())
    }


def compared(first: Sequence[Outcome], second: Sequence[Outcome]) -> dict[str, Any] | None:
    """The second's accuracy less the first's, on the items that both answered."""
    theirs = {(o.id or o.index, o.story, o.answer): o.correct for o in first}
    shared = [
        (o, theirs[key]) for o in second if (key := (o.id or o.index, o.story, o.answer)) in theirs
    ]
    if not shared:
        return None
    gains = [int(outcome.correct) - int(other) for outcome, other in shared]
    means = bootstrap(gains, [outcome.story for outcome, _ in shared])
    tail = (1 + min((means <= 0).sum(), (means >= 0).sum())) / (1 + _RESAMPLES)
    figures = {"n": len(gains), "difference": float(np.mean(gains)), "interval": _interval(means)}
    return figures | {"p": min(1.0, 2 * float(tail))}
