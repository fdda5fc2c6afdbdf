"""Scenario files in, and a batch's results out."""

import csv
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bip.scenarios.schema import Scenario
from tom_tasks.errors import InputError, quoted
from tom_tasks.files import Record, read_records

if TYPE_CHECKING:
    from bip.inference import Posterior

ScenarioSource = Scenario | Mapping[str, Any] | str | Path
_LIST_KEYS = ("goals", "beliefs", "latents", "actions", "steps", "alternatives", "candidates")


def load_scenarios(path: str | Path) -> list[Scenario]:
    """Every scenario in a YAML, JSON, JSON Lines or CSV file."""
    scenarios: dict[str, Scenario] = {}
    for record in read_records(Path(path).expanduser(), Scenario.model_fields, _LIST_KEYS):
        scenario = record.validate(Scenario)
        name = scenario_name(scenario, len(scenarios))
        if name in scenarios:
            raise InputError(
                f"the id {quoted(name)} is used twice", "rename one", place=record.place(("id",))
            )
        scenarios[name] = scenario
    return list(scenarios.values())


def scenario_name(scenario: Scenario, index: int) -> str:
    return scenario.id or str(index + 1)


def as_scenario(source: ScenarioSource) -> Scenario:
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Mapping):
        return Record(source).validate(Scenario)
    first, *others = load_scenarios(source)
    if others:
        raise InputError("the file holds several scenarios", "use infer_many", place=str(source))
    return first


def hypothesis_rows(posteriors: Mapping[str, "Posterior"]) -> list[dict[str, str | float]]:
    """A row for each scenario and joint hypothesis, ready for a data frame."""
    latents = list(dict.fromkeys(name for p in posteriors.values() for name in p.latents))
    any_proposed = any(posterior.proposed for posterior in posteriors.values())
    rows: list[dict[str, str | float]] = []
    for name, posterior in posteriors.items():
        priors, log_evidence = posterior.joint(after=0), posterior.log_evidence
        marks = {"proposed": " ".join(posterior.proposed)} if any_proposed else {}
        rows += [
            {"scenario": name, **dict.fromkeys(latents, "")}
            | dict(zip(posterior.latents, values, strict=True))
            | {"prior": priors[values], "probability": probability, "log_evidence": log_evidence}
            | marks
            for values, probability in posterior.joint().items()
        ]
    return rows


def write_rows(rows: Sequence[Mapping[str, str | float]], path: Path) -> None:
    if path.suffix.lower() == ".jsonl":
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
        return
    # Spreadsheets need the BOM to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = [list(rows[0]), *(row.values() for row in rows)]
        csv.writer(file).writerows(map(_inert, cells) for cells in table)


def _inert(cell: str | float) -> str | float:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
