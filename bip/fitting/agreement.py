"""How well predictions agree with mean ratings, and how well any could."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from bip.fitting.ratings import Cell

_RESAMPLES = 2000


class Agreement(NamedTuple):
    """A figure is None where the ratings do not define it."""

    r: float | None
    interval: tuple[float, float] | None  # 95%, from resampling scenarios
    noise_ceiling: float | None
    predicted: list[float]
    rated: list[float]


def agreement(cells: Sequence[Cell], predicted: Float[np.ndarray, " cell"], seed: int) -> Agreement:
    means = np.array([np.mean([rating for _, rating in cell.ratings]) for cell in cells])
    scenarios, owners = np.unique([cell.scenario for cell in cells], return_inverse=True)
    chances = np.full(len(scenarios), 1 / len(scenarios))
    counts = np.random.default_rng(seed % 2**32).multinomial(len(scenarios), chances, _RESAMPLES)
    resampled = [
        r for row in counts if (r := _correlation(predicted, means, row[owners])) is not None
    ]
    r = _correlation(predicted, means, np.ones(len(cells)))
    low, high = np.percentile(resampled or [0.0], [2.5, 97.5]).tolist()
    interval = (low, high) if resampled and len(scenarios) > 1 else None
    return Agreement(r, interval, _noise_ceiling(cells, means), predicted.tolist(), means.tolist())


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> float | None:
    x, y = (values - weights @ values / weights.sum() for values in (first, second))
    spreads = weights @ x**2, weights @ y**2
    return float(weights @ (x * y) / np.sqrt(np.prod(spreads))) if min(spreads) > 1e-12 else None


def _noise_ceiling(cells: Sequence[Cell], means: np.ndarray) -> float | None:
    """The r that the true means would reach: the root of the mean ratings' reliability."""
    if len(cells) < 2 or not means.var() or all(len(cell.ratings) < 2 for cell in cells):
        return None
    residuals = defaultdict(list)
    for cell, mean in zip(cells, means, strict=True):
        for rater, rating in cell.ratings:
            residuals[rater].append(rating - mean)
    # A rater who rates everything high moves every mean alike, which is not noise, unless
    # different raters saw different questions.
    is_crossed = all(len(own) > len(cells) / 2 for own in residuals.values())
    bias = {rater: np.mean(own) * is_crossed for rater, own in residuals.items()}
    spreads = [
        np.var([rating - bias[rater] for rater, rating in cell.ratings], ddof=1)
        for cell in cells
        if len(cell.ratings) > 1
    ]
    noise = np.mean(spreads) * np.mean([1 / len(cell.ratings) for cell in cells])
    return float(np.sqrt(max(1 - noise / means.var(ddof=1), 0)))
