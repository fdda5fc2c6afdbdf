"""People's ratings of what an agent wants and believes."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from bip.fitting.cases import TOPICS, Case, Readout
from bip.models.errors import ModelError, plain_name, require_known
from bip.scenarios.files import KEYS, LIST_KEYS
from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records
from tom_tasks.files.record import Number, Schema, Text

RatingSource = Iterable[Mapping[str, Any]] | str | Path
_MISSING = ("", "na", "n/a", "nan", "none", "null")


class Rating(Schema):
    scenario: Text
    hypothesis: Text
    rating: Number
    about: Text | None = None
    rater: Text | None = None
    step: Annotated[int, Field(ge=0)] | None = None


class Cell(NamedTuple):
    """One question about one scenario, with every rating of it."""

    scenario: str
    topic: str
    hypothesis: str
    step: int
    readout: Readout
    ratings: list[tuple[str | None, float]]  # with their raters


def rating_records(source: RatingSource) -> list[Record]:
    if isinstance(source, str | Path):
        return read_records(Path(source).expanduser(), Rating.model_fields, ())
    return [Record(row) for row in source]


def holds_ratings(path: Path) -> bool:
    """Rather than episodes."""
    with warnings.catch_warnings(action="ignore"):  # the file's own reader will give them
        first, *_ = read_records(path.expanduser(), (*Rating.model_fields, *KEYS), LIST_KEYS)
    return any(first.get(key) is not None for key in ("rating", "hypothesis", "scenario"))


def is_blank(record: Record) -> bool:
    """Whether this is a question that a rater skipped."""
    has_column = isinstance(record.data, Mapping) and "rating" in map(str.lower, record.data)
    return has_column and str(record.get("rating")).strip().lower() in _MISSING


def read_cells(records: Iterable[Record], cases: Mapping[str, Case]) -> list[Cell]:
    cells: dict[tuple[str, str, str, int], Cell] = {}
    raters: dict[tuple[str, str, str, int], list[tuple[str | None, float]]] = defaultdict(list)
    for record in records:
        row = record.validate(Rating)
        try:
            name = require_known(row.scenario, cases, "scenario")
            case = cases[name]
            topic = require_known(row.about or case.topic_of(row.hypothesis), TOPICS, "topic")
            step = len(case.actions) if row.step is None else row.step
            if step > len(case.actions):
                raise ModelError(
                    f"scenario {name} has no step {step}", f"use 0 to {len(case.actions)}"
                )
            key = name, topic, plain_name(row.hypothesis), step
            if key not in cells:
                readout = case.readout(topic, row.hypothesis, step)
                cells[key] = Cell(name, topic, row.hypothesis, step, readout, raters[key])
        except ModelError as error:
            raise InputError.at(record.place(), error) from None
        raters[key].append((row.rater, row.rating))
    return list(cells.values())
