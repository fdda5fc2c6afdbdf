"""ExploreToM's CSV (Sclar and others, 2024; CC BY-NC). It has no choices, so they are made here."""

import re
import warnings
from pathlib import Path

from tom_tasks.datasets.item import MAX_CHOICES, Item
from tom_tasks.errors import InputError
from tom_tasks.files import read_text
from tom_tasks.files.csv_records import table_rows
from tom_tasks.language.sentences import tidy

_COLUMNS = ("story_structure", "question", "expected_answer")
_HINT = "give the CSV file from facebook/ExploreToM on the Hugging Face hub"
_CONTAINERS = re.compile(r"\bmoved the .+? to the ([^,.]+?)(?=, which|\.)|\bis in the ([^,.]+)")
_ROOMS = re.compile(r"\b(?:entered|left|located in) the ([^,.]+)")
_OPPOSITES = (("yes", "no"), ("knows about it", "does not know about it"))


def load_exploretom(data: Path | None, split: str) -> list[Item]:
    """Each question is asked of the story's structure, and of its in-filled prose if it has any."""
    path = next(data.glob("*.csv"), None) if data and data.is_dir() else data
    if path is None or split != "all":
        raise InputError("exploretom needs --data with its file, and has no splits", _HINT)
    text = read_text(path)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = iter(table_rows(text, delimiter, str(path)))
    header = [name.strip().lower() for name in next(rows, (0, []))[1]]
    if missing := [name for name in _COLUMNS if name not in header]:
        raise InputError(f'there is no column "{missing[0]}"', _HINT, place=str(path))
    items, skipped = [], 0
    for number, (line, cells) in enumerate(rows, start=1):
        row = dict(zip(header, map(tidy, cells), strict=False))
        if not all(map(row.get, _COLUMNS)):
            raise InputError("a story, question or answer is empty", place=f"{path}, line {line}")
        structure, question, answer = (row[name] for name in _COLUMNS)
        choices = _choices(structure, question, answer)
        skipped += len(choices) < 2
        stories = {"structure": structure, "infilled": row.get("infilled_story")}
        items += [
            Item(
                id=f"{kind}-{number}",
                story=story,
                question=question,
                choices=choices,
                answer=answer,
                group=kind,
            )
            for kind, story in stories.items()
            if story and len(choices) > 1
        ]
    if skipped:
        warnings.warn(
            f"{skipped} questions have only one possible answer, and are left out", stacklevel=1
        )
    return items


def _choices(structure: str, question: str, answer: str) -> tuple[str, ...]:
    for pair in _OPPOSITES:
        if answer.lower() in pair:
            return pair
    containers = ["".join(found) for found in _CONTAINERS.findall(structure)]
    named = (
        _ROOMS.findall(structure) if re.search(r"\bwhich room\b", question, re.I) else containers
    )
    others = sorted({name for name in named if name.lower() != answer.lower()})
    return tuple(sorted([answer, *others[: MAX_CHOICES - 1]]))
