"""The items whose label the simulator disputes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bip.plots.tables import Table, as_html, as_text
from tom_tasks.datasets import Item, load_items
from tom_tasks.stories.solving import StorySolver


@dataclass(frozen=True)
class Dispute:
    id: str
    question: str
    label: str
    simulator: str
    because: list[str]
    unread: list[str]  # any of these may be the cause, rather than the label


@dataclass(frozen=True, repr=False)
class Audit:
    n: int
    answered: int
    disputed: list[Dispute]

    def to_dict(self) -> dict[str, Any]:
        """What `bip audit --json` prints."""
        return asdict(self)

    def __repr__(self) -> str:
        return as_text([self._table()])

    def _repr_html_(self) -> str:
        return as_html([self._table()])

    def _table(self) -> Table:
        rows = [
            (d.id, d.question, d.label, d.simulator, "\n".join(d.because)) for d in self.disputed
        ]
        footer = (
            f"{len(rows)} disputed, of the {self.answered} of {self.n} items that could be read"
        )
        return Table(("id", "question", "label", "simulator", "because"), rows, footer=footer)


def audit(items: Iterable[Item] | str | Path) -> Audit:
    """Check labels against the simulator, with the grammar alone and no language model."""
    items = load_items(items) if isinstance(items, str | Path) else list(items)
    solver, answered, disputed = StorySolver(), 0, []
    for number, item in enumerate(items, start=1):
        solution = solver.solve(item.story, item.question, item.choices, item.rules)
        answered += solution is not None
        if solution and item.answer not in solution.choices:
            unread = [s.text for s in solution.story.sentences if not s.is_read]
            found = solution.choices[0], solution.explanation(), unread
            disputed.append(Dispute(item.id or str(number), item.question, item.answer, *found))
    return Audit(len(items), answered, disputed)
