"""JSON and JSON Lines: any number of objects, or lists of them, one after another."""

import json
import re
from typing import Any

from tom_tasks.errors import InputError, quoted
from tom_tasks.files.record import MAX_NESTING, KeyPath, Record

_NOT_BLANK = re.compile(r"\S")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{},:\n]|[^\s"\[\]{},:]+')


class _RepeatedKeyError(ValueError):
    pass


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise _RepeatedKeyError(f"the key {quoted(key)} is given twice")
        entries[key] = value
    return entries


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_float=str, parse_int=str, parse_constant=str, strict=False
)


def json_records(text: str, file: str) -> list[Record]:
    records, line, counted, end = [], 1, 0, 0
    while found := _NOT_BLANK.search(text, end):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        value, end = decode_json(text, start, file, line)
        lines = _lines(text[start:end], line)
        if isinstance(value, list):
            own: list[dict[KeyPath, int]] = [{} for _ in value]
            for path, number in lines.items():
                if path:
                    own[int(path[0])][path[1:]] = number
            records += [Record(v, file, at or {(): line}) for v, at in zip(value, own, strict=True)]
        else:
            records.append(Record(value, file, lines))
    return records


def decode_json(text: str, start: int, file: str, line: int) -> tuple[Any, int]:
    """The value at `start`, which is on `line` of `file`, and where it ends."""
    hint = None
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.lower().removesuffix(' starting at')}"
        curly = text[error.pos : error.pos + 1] in ("\u201c", "\u201d", "\u2018", "'")
        hint = (
            'JSON needs straight double quotes (")'
            if curly
            else "check quotes, commas and brackets"
        )
        # A JSON line that is cut short fails only on the next one.
        if text[start : start + 2] != '{"':
            line += text.count("\n", start, error.pos)
    except _RepeatedKeyError as error:
        cause, hint = str(error), "keep one"
    except RecursionError:
        cause = f"values nest over {MAX_NESTING} deep"
    raise InputError(cause, hint, place=f"{file}, line {line}")


def _lines(valid_json: str, line: int) -> dict[KeyPath, int]:
    """The line on which each value, or its key, begins."""
    lines: dict[KeyPath, int] = {(): line}
    if "\n" not in valid_json:
        return lines
    path: list[str | int] = []
    previous = ""
    for token in _TOKEN.findall(valid_json):
        line += token.count("\n")
        if token in ("]", "}"):
            path.pop()
        elif token == "," and isinstance(path[-1], int):
            path[-1] += 1
        elif token not in ("\n", ",", ":"):
            if previous in ("{", ",") and isinstance(path[-1], str):
                path[-1] = _DECODER.decode(token).lower()
            lines.setdefault(tuple(path), line)
            if token in ("[", "{"):
                path.append(0 if token == "[" else "")
        previous = previous if token == "\n" else token
    return lines
