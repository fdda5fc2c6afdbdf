"""Annealing schedules: from the share of steps done, 0 to 1, to a temperature."""

from collections.abc import Callable

import equinox as eqx

from bip.models.errors import require_positive

Schedule = Callable[[float], float]


class Exponential(eqx.Module):
    start: float = 0.9
    end: float = 0.25

    def __check_init__(self) -> None:
        require_positive(start_temperature=self.start, end_temperature=self.end)

    def __call__(self, progress: float) -> float:
        return self.start * (self.end / self.start) ** progress
