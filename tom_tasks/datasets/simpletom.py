"""SimpleToM (Gu and others, 2024; ODC-BY). Even lines of each file are dev, odd ones test."""

from pathlib import Path

from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records

_HINT = "give a JSON Lines file from allenai/SimpleToM on the Hugging Face hub, or a folder of them"


def load_simpletom(data: Path | None, split: str) -> list[Item]:
    files = sorted(data.rglob("*.jsonl")) if data and data.is_dir() else [data] if data else []
    if not files:
        raise InputError("simpletom needs --data with its files", _HINT)
    return [
        _item(record, line)
        for path in files
        for line, record in enumerate(read_records(path, (), ()))
        if split in ("all", ("dev", "test")[line % 2])
    ]


def _item(record: Record, line: int) -> Item:
    try:
        choices, question = record.get("choices"), str(record.get("question"))
        answer = choices["text"][choices["label"].index(record.get("answerkey"))]
    except (TypeError, KeyError, ValueError, IndexError):
        raise InputError(
            "this is not a question of SimpleToM", _HINT, place=record.place()
        ) from None
    texts = {str(text).lower() for text in choices["text"]}
    kind = (
        "mental_state"
        if "yes" in texts
        else "judgment"
        if "reasonable" in " ".join(texts)
        else "behavior"
    )
    fields = {"id": f"{kind}-{line}", "story": record.get("story"), "question": question}
    fields |= {"choices": choices["text"], "answer": answer, "group": kind}
    return Record(fields, record.place()).validate(Item)
