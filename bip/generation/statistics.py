"""What a generated file holds, by domain."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bip.plots.tables import Table, as_html, as_text

_KINDS = ("belief1", "belief2", "belief3", "intention1", "intention2", "intention3")
_COLUMNS = ("scenarios", "items", *_KINDS, "false")


@dataclass(repr=False)
class Generated:
    """`retold` is the share of the model's sentences that were kept; `model_calls` a search's."""

    count: int = 0
    scenarios: int = 0
    retold: float | None = None
    model_calls: int | None = None
    domains: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def to_dict(self) -> dict[str, Any]:
        """What `bip generate --json` prints."""
        return vars(self) | {"domains": {name: dict(row) for name, row in self.domains.items()}}

    def __repr__(self) -> str:
        return as_text([self._table()])

    def _repr_html_(self) -> str:
        return as_html([self._table()])

    def _table(self) -> Table:
        rows = {**self.domains, "all": sum(self.domains.values(), Counter())}
        cells = [(name, *(str(row[column]) for column in _COLUMNS)) for name, row in rows.items()]
        header = ("domain", "stories", "items", "B1", "B2", "B3", "I1", "I2", "I3", "false")
        notes = ["B: questions on beliefs, by order. I: on intentions. false: on false beliefs."]
        if self.retold is not None:
            notes.append(f"{1 - self.retold:.0%} of the sentences fell back to a template.")
        if self.model_calls is not None:
            notes.append(f"The search put {self.model_calls:,} questions to the model.")
        if not self.domains:
            return Table(("episodes",), [(str(self.count),)])
        return Table(header, cells, range(1, len(header)), "\n".join(notes))


def tally(generated: Generated, lines: Sequence[Mapping[str, Any]]) -> None:
    """Count in one scenario's lines."""
    generated.count += len(lines)
    generated.scenarios += 1
    for index, line in enumerate(line for line in lines if "group" in line):
        domain, _, kind = line["group"].rpartition("/")
        kind, _, truth = kind.partition("-")
        counted = ["items", "belief1" if kind == "search" else kind]
        generated.domains[domain].update(
            counted + ["scenarios"] * (not index) + ["false"] * (truth == "false")
        )
