"""Scenario files in, and a batch's results out."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bip.models.worlds.world import Episode
from bip.scenarios.schema import Scenario
from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records
from tom_tasks.files.record import require_new_id

if TYPE_CHECKING:
    from bip.inference import EpisodePosterior, Posterior

AnyScenario = Scenario | Episode
ScenarioSource = AnyScenario | Mapping[str, Any] | str | Path
KEYS = (*Scenario.model_fields, "world", "start", "given")
LIST_KEYS = ("goals", "beliefs", "latents", "actions", "steps", "alternatives", "candidates")


def load_scenarios(path: str | Path) -> list[AnyScenario]:
    """Every scenario in a YAML, JSON, JSON Lines or CSV file. One with a world is an `Episode`."""
    records = read_records(Path(path).expanduser(), KEYS, LIST_KEYS)
    scenarios: dict[str, AnyScenario] = {}
    for record, scenario in zip(records, scenarios_of(records), strict=True):
        scenarios[require_new_id(scenario_name(scenario, len(scenarios)), scenarios, record)] = (
            scenario
        )
    return list(scenarios.values())


def scenario_name(scenario: AnyScenario, index: int) -> str:
    return scenario.id or str(index + 1)


def as_scenarios(sources: Iterable[ScenarioSource] | str | Path) -> list[AnyScenario]:
    if isinstance(sources, str | Path):
        return load_scenarios(sources)
    listed = list(sources)
    mapped = scenarios_of(Record(source) for source in listed if isinstance(source, Mapping))
    return [next(mapped) if isinstance(source, Mapping) else _only(source) for source in listed]


def _only(source: AnyScenario | str | Path) -> AnyScenario:
    if isinstance(source, AnyScenario):
        return source
    first, *others = load_scenarios(source)
    if others:
        raise InputError("the file holds several scenarios", "use infer_many", place=str(source))
    return first


def scenarios_of(records: Iterable[Record]) -> Iterator[AnyScenario]:
    reader = None
    for record in records:
        if record.get("world") is None:
            yield _as_text_scenario(record)
            continue
        # Imported here, so that a fault in any other file is reported without waiting for JAX.
        from bip.scenarios.world_files import EpisodeReader

        reader = reader or EpisodeReader()
        yield reader.read(record)


def _as_text_scenario(record: Record) -> Scenario:
    if any(record.get(key) is not None for key in ("rooms", "map", "rules")):
        hint = 'add "world: household", "world: grid" or "world: pomdp"'
        raise InputError("the scenario does not name its world", hint, place=record.place())
    return record.validate(Scenario)


def hypothesis_rows(
    posteriors: Mapping[str, "Posterior | EpisodePosterior"],
) -> list[dict[str, str | float]]:
    """A row for each scenario and joint hypothesis, ready for a data frame."""
    latents = list(dict.fromkeys(name for p in posteriors.values() for name in p.latents))
    proposed = {name: getattr(posterior, "proposed", ()) for name, posterior in posteriors.items()}
    rows: list[dict[str, str | float]] = []
    for name, posterior in posteriors.items():
        priors, log_evidence = posterior.joint(after=0), posterior.log_evidence
        marks = {"proposed": " ".join(proposed[name])} if any(proposed.values()) else {}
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
