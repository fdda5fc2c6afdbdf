"""A generated file, which the same command takes up where it stopped."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from tom_tasks.errors import InputError

Lines = Sequence[Mapping[str, Any]]


class Output:
    """The settings are kept beside it, so that every line of the file itself is an item."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._path, self._end = path, 0
        self._notes = path.with_name(f"{path.name}.settings.json")
        self._settings = json.dumps({"format": "bip-generated", "version": 1, **settings})
        if path.exists() and path.stat().st_size:
            stored = self._notes.read_text(encoding="utf-8") if self._notes.exists() else None
            if stored != self._settings:
                cause = "was generated with other settings" if stored else "exists already"
                raise InputError(f"this file {cause}", "choose another name", place=str(path))

    def kept(self) -> Iterator[Lines]:
        """The lines of each scenario but the last, which may be cut short and is made again."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            whole = ((self._parsed(line), len(line)) for line in file if line.endswith(b"\n"))
            held: list[tuple[dict[str, Any], int]] = []
            for _, scenario in groupby(whole, key=lambda line: line[0]["id"].partition("-")[0]):
                if held:
                    self._end += sum(size for _, size in held)
                    yield [line for line, _ in held]
                held = list(scenario)

    def _parsed(self, line: bytes) -> dict[str, Any]:
        try:
            return {"id": ""} | json.loads(line)
        except (ValueError, TypeError):
            hint = "choose another name"
            raise InputError("this file has been edited", hint, place=str(self._path)) from None

    def append(self, scenarios: Iterator[Lines]) -> Iterator[Lines]:
        """Passes them on as they are written. Nothing is touched until the first has been made."""
        for index, lines in enumerate(scenarios):
            if not index:
                self._notes.write_text(self._settings, encoding="utf-8")
            with self._path.open("ab") as file:
                if not index:
                    file.truncate(self._end)
                file.write("".join(f"{json.dumps(line)}\n" for line in lines).encode())
            yield lines
