"""What a fit found."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bip.fitting.agreement import Agreement
from bip.models.errors import ModelError
from bip.plots.tables import Table, as_html, as_text
from bip.scenarios.parameters import Parameters

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Fit:
    """`estimates` has each parameter's value and, unless the method is "map", its 95% interval.

    `agreement`, for each topic of the ratings, and `held_out`, the nats per action of episodes,
    come from cross-validation: no scenario is predicted by parameters that have seen it.
    """

    parameters: Parameters
    estimates: dict[str, tuple[float, tuple[float, float] | None]]
    method: str
    n: int
    folds: int
    agreement: dict[str, Agreement]
    held_out: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        """What `bip fit --json` prints."""
        return {
            "parameters": self.parameters.model_dump(exclude_none=True),
            "intervals": {
                name: interval for name, (_, interval) in self.estimates.items() if interval
            },
            "method": self.method,
            "n": self.n,
            "folds": self.folds,
            "agreement": {
                topic: {
                    "n": len(a.rated),
                    "r": a.r,
                    "interval": a.interval,
                    "noise_ceiling": a.noise_ceiling,
                }
                for topic, a in self.agreement.items()
            },
            "held_out": self.held_out,
        }

    def plot(self, path: str | Path | None = None) -> "Figure":
        """Mean ratings against held-out predictions. Saved to `path`, if there is one."""
        from bip.plots.ratings import plot_ratings

        if not self.agreement:
            raise ModelError("only a fit to ratings has a scatter plot")
        titled = {
            f"{t}: r = {_number(a.r)}": (a.predicted, a.rated) for t, a in self.agreement.items()
        }
        figure = plot_ratings(titled)
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        return as_text(self._tables())

    def _repr_html_(self) -> str:
        return as_html(self._tables())

    def _tables(self) -> list[Table]:
        estimates = [
            (name, _number(value), _span(span)) for name, (value, span) in self.estimates.items()
        ]
        agreements = [
            (topic, str(len(a.rated)), _number(a.r), _span(a.interval), _number(a.noise_ceiling))
            for topic, a in self.agreement.items()
        ]
        held_out = [(name, _number(nats)) for name, nats in self.held_out.items()]
        tables = [
            Table((f"parameter ({self.method})", "value", "95% interval"), estimates, (1, 2)),
            Table(("ratings", "n", "r", "95% interval", "noise ceiling"), agreements, (1, 2, 3, 4)),
            Table(("policy", "log-probability of an action"), held_out, (1,)),
        ]
        *tables, last = [table for table in tables if table.rows]
        checked = f"cross-validated in {self.folds} folds" if self.folds else "not cross-validated"
        return [*tables, last._replace(footer=f"{self.n} scenarios, {checked}")]


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.3f}"


def _span(interval: tuple[float, float] | None) -> str:
    return "{:.3f} to {:.3f}".format(*interval) if interval else ""
