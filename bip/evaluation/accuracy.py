"""Accuracies with their intervals, overall and by group."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from bip.plots.tables import Table, as_html, as_text
from bip.reasoning.answer import Answer
from tom_tasks.datasets import Item

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(right: int, n: int) -> tuple[float, float]:
    """95%. Unlike the normal interval, it stays honest at 0 and at n."""
    centre = (right + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(right * (n - right) / n + _Z**2 / 4) / (n + _Z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Items, and the answer that was given to each."""

    items: Sequence[Item]
    answers: Sequence[Answer]

    @property
    def n(self) -> int:
        return len(self.items)

    @property
    def accuracy(self) -> float:
        return self._right / self.n

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self._right, self.n)

    @property
    def confidence(self) -> float:
        """The mean probability of the chosen answers: near the accuracy, if calibrated."""
        return sum(max(answer.probabilities.values()) for answer in self.answers) / self.n

    @property
    def groups(self) -> dict[str, "Evaluation"]:
        members: dict[str, list[int]] = {}
        for index, item in enumerate(self.items):
            if item.group:
                members.setdefault(item.group, []).append(index)
        return {
            name: Evaluation([self.items[i] for i in indices], [self.answers[i] for i in indices])
            for name, indices in sorted(members.items())
        }

    @property
    def methods(self) -> dict[str, int]:
        """How many items each method answered, and how many "failed"."""
        return dict(Counter(answer.method for answer in self.answers).most_common())

    def to_dict(self) -> dict[str, Any]:
        """What `bip eval --json` prints."""
        groups = {name: group._figures() for name, group in self.groups.items()}
        return self._figures() | {"groups": groups, "methods": self.methods}

    def __repr__(self) -> str:
        return as_text([self._table()])

    def _repr_html_(self) -> str:
        return as_html([self._table()])

    @property
    def _right(self) -> int:
        return sum(i.answer == a.answer for i, a in zip(self.items, self.answers, strict=True))

    def _figures(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("n", "accuracy", "interval", "confidence")}

    def _table(self) -> Table:
        rows = [
            (
                name,
                str(part.n),
                f"{part.accuracy:.1%}",
                "{:.1%} to {:.1%}".format(*part.interval),
                f"{part.confidence:.1%}",
            )
            for name, part in [*self.groups.items(), ("all", self)]
        ]
        header = ("group", "n", "accuracy", "95% interval", "confidence")
        used = ", ".join(f"{method} {count}" for method, count in self.methods.items())
        return Table(header, rows, (1, 2, 3, 4), f"methods: {used}")
