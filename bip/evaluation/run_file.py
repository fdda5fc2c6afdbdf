"""A run as JSON Lines: a header that says how it was made, then a line for each item."""

import hashlib
import json
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from bip.models.lm.language_model import ModelSource, identity
from bip.reasoning.methods import Solver
from bip.version import __version__
from tom_tasks.datasets import Item
from tom_tasks.errors import InputError

FORMAT_VERSION = 1
_AGENT_SETTINGS = {"lapse", "switch", "goal_weights", "belief_weights"}


class Outcome(BaseModel):
    """One item's line."""

    index: int
    id: str | None
    group: str | None
    story: str  # a digest of its opening, shared by the items that are not independent
    answer: str
    predicted: str | None
    correct: bool
    probabilities: dict[str, float]
    method: str
    reasoning: list[str] = []
    unread: int = 0
    tokens: int = 0
    seconds: float = 0.0
    error: str | None = None


def provenance(model: ModelSource) -> dict[str, Any]:
    return {"bip": __version__, **identity(model)}


def run_header(items: Sequence[Item], model: ModelSource, solver: Solver) -> dict[str, Any]:
    checksum = hashlib.sha256()
    for item in items:
        checksum.update(json.dumps(item.model_dump(), sort_keys=True).encode())
    language, choice = solver.acting.policy.language, solver.acting.choice
    return {
        "format": "bip-run",
        "version": FORMAT_VERSION,
        **provenance(model),
        "method": solver.method,
        "settings": {
            "prompts": [{"template": p.template, "weight": p.weight} for p in language.prompts],
            "temperature": language.temperature,
            "rationality": "inf" if choice.rationality == math.inf else choice.rationality,
            "language_share": choice.language_share,
            "parameters": solver.acting.parameters.model_dump(include=_AGENT_SETTINGS),
            "reasoning": asdict(solver.reasoning),
        },
        "seed": solver.seed,
        "n": len(items),
        "items_sha256": checksum.hexdigest(),
    }


def read_run(path: Path) -> tuple[dict[str, Any], dict[int, Outcome], int]:
    """The header, the outcomes by index, and the length in bytes without a torn last line."""
    outcomes: dict[int, Outcome] = {}
    try:
        with path.open("rb") as file:
            header, length = _header(file.readline(), path), file.tell()
            for number, line in enumerate(file, start=2):
                try:
                    if line.strip():
                        outcome = Outcome.model_validate_json(line)
                        outcomes.setdefault(outcome.index, outcome)
                except ValidationError:
                    if not line.endswith(b"\n"):
                        break
                    hint = "remove that line; the same command then answers the item again"
                    place = f"{path}, line {number}"
                    raise InputError("this is not an item's result", hint, place=place) from None
                length += len(line)
    except OSError as error:
        raise InputError(str(error.strerror).lower(), "check the path", place=str(path)) from None
    return header, outcomes, length


def _header(line: bytes, path: Path) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("format") != "bip-run":
        hint = "a run is what `bip eval --out` writes; to write one, choose a new name"
        raise InputError("this is not a run", hint, place=str(path))
    if header.get("version") != FORMAT_VERSION:
        message = f"this run has format version {header.get('version')}"
        raise InputError(message, "upgrade bip", place=str(path))
    return header


def require_same(stored: dict[str, Any], header: dict[str, Any], path: Path) -> None:
    """bip's own version may differ: an upgrade does not strand a run."""
    now = json.loads(json.dumps(header))
    for key in (key for key in now if key != "bip" and stored.get(key) != now[key]):
        was, name = stored.get(key), key
        if key == "settings" and isinstance(was, dict):
            name = next(k for k in now[key] if was.get(k) != now[key][k])
        change = "other items" if key in ("n", "items_sha256") else f'another "{name}"'
        change += f" ({was})" if key in ("model", "method", "seed", "adapter") else ""
        hint = "use the same settings to resume it, or write to another file"
        raise InputError(f"this run was made with {change}", hint, place=str(path))


class RunFile:
    """Each of several processes appends to a part of its own, and the first merges them."""

    def __init__(self, path: Path, header: dict[str, Any], process: int | None) -> None:
        self._path, self._header = path, header
        self._own = path if process is None else path.with_name(f"{path.name}.part{process}")
        self.done: dict[int, Outcome] = {}
        for existing in (p for p in (path, *self._parts()) if p.exists() and p.stat().st_size):
            stored, outcomes, length = read_run(existing)
            require_same(stored, header, existing)
            self.done |= outcomes
            if existing == self._own:
                _end_cleanly(existing, length)
        if not (self._own.exists() and self._own.stat().st_size):
            self._replace(self._own, [])

    def append(self, outcomes: Iterable[Outcome]) -> None:
        with self._own.open("a", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{outcome.model_dump_json()}\n" for outcome in outcomes)
            file.flush()
            os.fsync(file.fileno())

    def merge(self, outcomes: Sequence[Outcome], is_in_order: bool) -> None:
        if (parts := self._parts()) or not is_in_order:
            self._replace(self._path, outcomes)
        for part in parts:
            part.unlink()

    def _parts(self) -> list[Path]:
        named = (
            p for p in self._path.parent.iterdir() if p.name.startswith(f"{self._path.name}.part")
        )
        return sorted(part for part in named if part.suffix[5:].isdecimal())

    def _replace(self, path: Path, outcomes: Iterable[Outcome]) -> None:
        partial = path.with_name(f"{path.name}.new")
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            file.write(f"{json.dumps(self._header)}\n")
            file.writelines(f"{outcome.model_dump_json()}\n" for outcome in outcomes)
        partial.replace(path)


def _end_cleanly(path: Path, length: int) -> None:
    """Without a torn line, and with the newline that a whole last line may lack."""
    with path.open("r+b") as file:
        file.truncate(length)
        file.seek(length - 1)
        if file.read(1) != b"\n":
            file.write(b"\n")
