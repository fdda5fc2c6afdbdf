"""The stochastic planner that varies generated searches."""

import functools
from collections.abc import Sequence

import numpy as np

from bip.models.worlds.household import Household

_RATIONALITY = 0.7  # low, so that searches vary


@functools.cache
def first_try(places: int, expected: int | None) -> Sequence[float]:
    """The POMDP planner's chance of making for each container of a room first."""
    home = Household({"room": {"containers": {str(n): [] for n in range(places)}}}, goals=["thing"])
    values = home.values(home.start)[:places, 0, 0 if expected is None else 1 + expected]
    weights = np.exp(_RATIONALITY * (values - values.max()))
    return (weights / weights.sum()).tolist()
