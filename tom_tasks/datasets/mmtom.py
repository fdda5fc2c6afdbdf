"""MMToM-QA's text (Jin and others, 2024; MIT licence). Even episodes are dev, odd ones test."""

import re
from pathlib import Path

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records

SOURCE = PinnedFile(
    "https://raw.githubusercontent.com/chuanyangjin/MMToM-QA/"
    "cba94f39369828bf6f6173d3b8fd36f128fa0926/Benchmark/questions.json",
    size=1_059_787,
    sha256="54a6b908f793f660554f31bc60ae04d58c289f057229f50f74ed696589c45ede",
)
_PARTS = re.compile(
    r"(?P<story>.+)Question:(?P<question>.+?)\(a\)(?P<a>.+?)\(b\)(?P<b>.+?)(?:Please respond.*)?",
    re.S,
)
_HINT = "give questions.json from the MMToM-QA repository, or the folder that holds it"


def load_mmtom(data: Path | None, split: str) -> list[Item]:
    path = data or fetch(SOURCE)
    records = read_records(path / "questions.json" if path.is_dir() else path, (), ())
    items = []
    for number, record in enumerate(records, start=1):
        parts, episode = _PARTS.fullmatch(str(record.get("question"))), str(record.get("episode"))
        if not parts or not episode.isdecimal() or record.get("answer") not in ("a", "b"):
            raise InputError("this is not a question of MMToM-QA", _HINT, place=record.place())
        if split in ("all", ("dev", "test")[int(episode) % 2]):
            fields = {
                "id": f"{episode}-{number}",
                "story": parts["story"],
                "question": parts["question"],
                "choices": [parts["a"], parts["b"]],
                "answer": parts[record.get("answer")],
                "group": "belief" if str(record.get("question_type")).startswith("1") else "goal",
            }
            items.append(Record(fields, record.file, record.lines).validate(Item))
    return items
