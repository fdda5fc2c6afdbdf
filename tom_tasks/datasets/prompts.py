"""Users' files of prompts to sample from."""

from dataclasses import replace
from pathlib import Path

from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records, read_text
from tom_tasks.files.record import Schema, Text, Verbatim, require_new_id


class PromptEntry(Schema):
    prompt: Verbatim  # to a model, a last space or line break matters
    answer: Text | None = None
    id: Text | None = None


def read_prompts(path: Path) -> dict[str, PromptEntry]:
    """By id, which by default is the position from 1. A .txt file has a prompt on each line."""
    if path.suffix.lower() == ".txt":
        lines = enumerate(read_text(path).split("\n"), start=1)
        records = [Record(line.strip(), str(path), {(): n}) for n, line in lines if line.strip()]
    else:
        records = read_records(path, PromptEntry.model_fields, ())
    entries: dict[str, PromptEntry] = {}
    for record in records:
        data = {"prompt": record.data} if isinstance(record.data, str) else record.data
        entry = replace(record, data=data).validate(PromptEntry)
        entries[require_new_id(entry.id or str(len(entries) + 1), entries, record)] = entry
    if not entries:
        raise InputError("the file holds no entries", place=str(path))
    return entries
