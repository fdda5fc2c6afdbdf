"""MuMA-ToM as text (Shi and others, 2025; Apache-2.0). Even episodes are dev, odd ones test."""

import codecs
import json
import re
from pathlib import Path

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.files import read_text

SOURCE = PinnedFile(
    "https://raw.githubusercontent.com/SCAI-JHU/MuMA-ToM/"
    "a62569aff7c99c60f37b037537a26fac5125b49c/Files/questions.json",
    size=718_589,
    sha256="c38b858f7a7c9416da1ada21b393b601bb87132881020965d06e8037360cacb0",
)


def load_muma(data: Path | None, split: str) -> list[Item]:
    path = data or fetch(SOURCE)
    path = path / "questions.json" if path.is_dir() else path
    text = read_text(path)
    try:
        return [
            _item(episode, number, entry)
            for episode, entry in json.loads(text).items()
            if split in ("all", ("dev", "test")[int(episode) % 2])
            for number in entry["questions"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        hint = "give questions.json from the MuMA-ToM repository, or its folder"
        raise InputError(f"the data cannot be read ({error!r})", hint, place=str(path)) from None


def _item(episode: str, number: str, entry: dict) -> Item:
    story = entry["description"]
    if story.startswith(("b'", 'b"')):  # as Python spells bytes, at times with no closing quote
        story = codecs.escape_decode(story[2:].removesuffix(story[1]).encode())[0].decode()
    question, *choices = (
        part.strip() for part in re.split(r"\n\s*[A-C]\)", entry["questions"][number])
    )
    return Item(
        id=f"{episode}-{number}",
        story=story,
        question=question,
        choices=tuple(dict.fromkeys(choices)),
        answer=choices["ABC".index(entry["answers"][number].strip()[0])],
        group=entry["labels"][number],
    )
