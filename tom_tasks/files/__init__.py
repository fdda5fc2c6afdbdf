"""Users' YAML, JSON, JSON Lines and CSV files, as records that know where they stood.

Every scalar stays the text that was typed; a schema decides which of them are numbers.
"""

from collections.abc import Collection
from pathlib import Path

from tom_tasks.errors import InputError
from tom_tasks.files.csv_records import csv_records
from tom_tasks.files.json_records import json_records
from tom_tasks.files.record import Record
from tom_tasks.files.yaml_records import yaml_records

__all__ = ["Record", "read_records", "read_text"]

MAX_FILE_BYTES = 256 * 2**20
MAX_YAML_BYTES = 4 * 2**20  # the YAML parser reads about a megabyte in ten seconds


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    place = str(path)
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(
                f"the file is over the limit of {max_bytes // 2**20} MB", "split it", place=place
            )
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(str(error.strerror).lower(), "check the path", place=place) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            "the file is not UTF-8 text",
            'save it again with the encoding UTF-8 (in a spreadsheet, as "CSV UTF-8")',
            place=f"{place}, line {line}",
        ) from None
    if text.lstrip().startswith("```"):
        raise InputError("the file is in a Markdown fence", "remove the ``` lines", place=place)
    return text


def read_records(path: Path, keys: Collection[str], list_keys: Collection[str]) -> list[Record]:
    """At least one record. `keys` help to find a table's header; `list_keys` hold lists."""
    name, suffix = str(path), path.suffix.lower()
    if suffix in (".yaml", ".yml"):
        records = yaml_records(read_text(path, MAX_YAML_BYTES), name)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        records = json_records(read_text(path), name)
    elif suffix in (".csv", ".tsv"):
        records = csv_records(read_text(path), name, keys, list_keys)
    else:
        raise InputError(
            "the name does not say what format this is" if path.is_file() else "no such file",
            "give a file that ends in .yaml, .json, .jsonl, .csv or .tsv",
            place=name,
        )
    if not records:
        raise InputError("the file holds no entries", place=name)
    return records
