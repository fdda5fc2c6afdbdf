"""Runs side by side: as tables, Markdown, CSV and a figure."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bip.evaluation import statistics
from bip.evaluation.run_file import Outcome, read_run
from bip.plots.tables import Table, as_html, as_text
from bip.scenarios.files import write_rows
from tom_tasks.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OVERALL = "all"


@dataclass(frozen=True, repr=False)
class Report:
    """`runs` has each run's figures; `comparisons` those of every two runs that share items."""

    runs: list[dict[str, Any]]
    comparisons: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """What `bip report --json` prints."""
        return asdict(self)

    def to_markdown(self) -> str:
        def line(cells: Iterable[str]) -> str:
            escaped = (re.sub(r"([|\\<>*`\[])", r"\\\1", " ".join(c.split())) for c in cells)
            return f"| {' | '.join(escaped)} |\n"

        tables = ([t.header, ["---"] * len(t.header), *t.rows] for t in self._tables())
        return "\n".join("".join(map(line, rows)) for rows in tables)

    def to_csv(self, path: str | Path) -> None:
        """A row for each run and group."""
        rows = [
            {
                "run": run["name"],
                "group": group,
                "low": figures["interval"][0],
                "high": figures["interval"][1],
            }
            | {key: figures.get(key, "") for key in _COLUMNS}
            for run, group, figures in self._rows()
        ]
        write_rows(rows, Path(path))

    def plot(self, path: str | Path | None = None) -> "Figure":
        from bip.plots.runs import plot_runs

        accuracies: dict[str, dict[str, tuple[float, ...]]] = {run["name"]: {} for run in self.runs}
        for run, group, figures in self._rows():
            accuracies[run["name"]][group] = (figures["accuracy"], *figures["interval"])
        curves = {
            run["name"]: [(b["confidence"], b["accuracy"], b["n"]) for b in run["calibration"]]
            for run in self.runs
        }
        figure = plot_runs(accuracies, curves)
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        return as_text(self._tables())

    def _repr_html_(self) -> str:
        return as_html(self._tables())

    def _rows(self) -> Iterator[tuple[dict[str, Any], str, dict[str, Any]]]:
        for run in self.runs:
            for group, figures in [*run["groups"].items(), *run["pairs"].items(), (_OVERALL, run)]:
                yield run, group, figures

    def _tables(self) -> list[Table]:
        def percent(value: float, interval: list[float], sign: str = "") -> str:
            return "{:{s}.1f} ({:{s}.1f} to {:{s}.1f})".format(
                *(100 * v for v in (value, *interval)), s=sign
            )

        accuracy = [
            (run["name"], group, str(f["n"]), percent(f["accuracy"], f["interval"]))
            for run, group, f in self._rows()
        ]
        quality = [
            (
                r["name"],
                f"{r['brier']:.3f}",
                f"{r['calibration_error']:.3f}",
                f"{r['tokens']:.0f}",
                f"{r['seconds']:.3f}",
                str(r["failed"]),
            )
            for r in self.runs
        ]
        gains = [
            (
                c["second"],
                c["first"],
                str(c["n"]),
                percent(c["difference"], c["interval"], "+"),
                f"{c['p']:.3f}",
            )
            for c in self.comparisons
        ]
        tables = [
            Table(("run", "group", "n", "accuracy (95% interval)"), accuracy, (2, 3)),
            Table(
                ("run", "Brier", "calibration error", "tokens", "seconds", "failed"),
                quality,
                range(1, 6),
            ),
            Table(("run", "against", "n", "gain (95% interval)", "p"), gains, (2, 3, 4)),
        ]
        return [table for table in tables if table.rows]


_COLUMNS = ("n", "accuracy", "brier", "calibration_error", "tokens", "seconds", "failed")


def report(runs: Iterable[str | Path] | str | Path) -> Report:
    """Summarise and compare the files that `evaluate` wrote."""
    paths = [Path(run).expanduser() for run in ([runs] if isinstance(runs, str | Path) else runs)]
    paths = list(dict.fromkeys(paths))
    if not paths:
        raise InputError("there are no runs to report")
    is_clear = len({path.stem for path in paths}) == len(paths)
    loaded = {path.stem if is_clear else str(path): _load(path) for path in paths}
    figures = [{"name": name} | _figures(*run) for name, run in loaded.items()]
    comparisons = [
        {"first": first, "second": second} | compared
        for first, second in combinations(loaded, 2)
        if (compared := statistics.compared(loaded[first][1], loaded[second][1]))
    ]
    return Report(figures, comparisons)


def _load(path: Path) -> tuple[dict[str, Any], list[Outcome]]:
    header, outcomes, _ = read_run(path)
    if not outcomes:
        raise InputError(
            "this run has no results yet", "resume it with `bip eval`", place=str(path)
        )
    if len(outcomes) != header.get("n"):
        message = f"{path} is unfinished: it has {len(outcomes)} of {header.get('n')} items"
        warnings.warn(message, stacklevel=1)
    return header, [outcomes[index] for index in sorted(outcomes)]


def _figures(header: dict[str, Any], outcomes: list[Outcome]) -> dict[str, Any]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.group or "", []).append(outcome)
    return {
        **{key: header.get(key) for key in ("model", "adapter", "method")},
        **statistics.summary(outcomes),
        "groups": {name: statistics.summary(groups[name]) for name in sorted(groups) if name},
        "pairs": statistics.true_and_false(outcomes),
        "calibration": statistics.calibration(outcomes),
    }
