"""Tables with a header, as spreadsheets save them."""

import ast
import csv
import difflib
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from tom_tasks.errors import InputError, quoted
from tom_tasks.files.json_records import decode_json
from tom_tasks.files.record import KeyPath, Record

_DELIMITERS = ",;\t"
_NUMBERED = re.compile(r"(?P<key>[a-z]+?)(?:[ _-]?\d+|[ _-][a-z])")


def csv_records(
    text: str, file: str, keys: Collection[str], list_keys: Collection[str]
) -> list[Record]:
    """A list is a cell of JSON, of lines or of parts between "|"; or numbered columns."""
    lines = text.split("\n")
    start, delimiter = _find_header(lines, keys, list_keys)
    above = [
        line for line in lines[:start] if line.strip(f'{_DELIMITERS}" ') and line[:4] != "sep="
    ]
    if above:
        warnings.warn(
            f"{file}: not read, as it is above the header: {quoted(above[0])}", stacklevel=2
        )
    rows = table_rows("\n".join(lines[start:]), delimiter, file, first_line=start + 1)
    header_line, header = next(rows, (1, []))
    names = [name.lower() for name in header]
    for name in names:
        if name and names.count(name) > 1:
            place = f"{file}, line {header_line}"
            raise InputError(f"the column {quoted(name)} is given twice", "keep one", place=place)
    unknown = [name for name in names if _key(name, keys, list_keys) is None]
    # Sheets carry notes of their own. A near miss of a key is a typo, which the schema refuses.
    unread = {
        name
        for name in unknown
        if name and not difflib.get_close_matches(name, list(keys), cutoff=0.75)
    }
    for name in sorted(unread):
        warnings.warn(f"{file}: the column {quoted(name)} is unknown, and not read", stacklevel=2)
    columns: dict[KeyPath, int] = {(name,): header_line for name in unknown}
    records = []
    for line, cells in rows:
        entry = _entry(names, cells, list_keys, file, line)
        known = {key: value for key, value in entry.items() if key not in unread}
        records.append(Record(known, file, {(): line, **columns}))
    return records


def table_rows(
    text: str, delimiter: str, file: str, first_line: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank."""
    lines = [f"{line.rstrip(' ')}\n" for line in text.split("\n")]
    # Strict, or a stray quote would swallow the rows after it without a word.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, [cell.strip() for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"a quoted cell does not end properly ({error})",
            'put the whole cell in quotes, and write each quote inside it as ""',
            place=f"{file}, line {line}",
        ) from None


def _key(name: str, keys: Collection[str], list_keys: Collection[str]) -> str | None:
    """The key that a column fills: "choice_2" is a part of "choices"."""
    numbered = _NUMBERED.fullmatch(name)
    if numbered and (plural := numbered["key"].removesuffix("s") + "s") in list_keys:
        return plural
    return name if name in keys else None


def _find_header(
    lines: list[str], keys: Collection[str], list_keys: Collection[str]
) -> tuple[int, str]:
    """The first line that names two keys, and its delimiter."""
    for index, line in enumerate(lines[:100]):
        for delimiter in _DELIMITERS:
            names = [name.strip('" ').lower() for name in line.split(delimiter)]
            if sum(_key(name, keys, list_keys) is not None for name in names) > 1:
                return index, delimiter
    return 0, max(_DELIMITERS, key=lines[0].count)


def _entry(
    names: list[str], cells: list[str], list_keys: Collection[str], file: str, line: int
) -> dict[str, Any]:
    place = f"{file}, line {line}"
    entry: dict[str, Any] = {}
    parts: dict[str, list[str]] = {}
    for index, cell in enumerate(cells):
        name = names[index] if index < len(names) else ""
        if not name:
            if cell:
                raise InputError(
                    f"{quoted(cell)} is in column {index + 1}, which has no name",
                    "name the column, or put quotes around a cell that holds the delimiter",
                    place=place,
                )
        elif name in list_keys:
            entry[name] = _list(cell, file, line) if cell else None
        elif key := _key(name, (), list_keys):
            parts.setdefault(key, []).extend([cell] if cell else [])
        else:
            entry[name] = cell
    for key, cells in parts.items():
        if cells and entry.get(key):
            raise InputError(f'"{key}" is given twice', "keep one of its forms", place=place)
        entry[key] = entry.get(key) or cells or None
    return entry


def _list(cell: str, file: str, line: int) -> Any:
    if not re.match(r"""\[\s*["'\u201c{\]\d]|\{""", cell):
        return [part.strip() for part in re.split(r"[|\n]", cell) if part.strip()]
    try:
        value, end = decode_json(cell, 0, file, line)
    except InputError:
        # pandas writes a list as Python prints it.
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return ast.literal_eval(cell)
        raise
    if end < len(cell):
        place = f"{file}, line {line}"
        raise InputError(f"{quoted(cell[end:])} follows the end of a list", place=place)
    return value
