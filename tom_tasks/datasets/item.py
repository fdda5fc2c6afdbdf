"""The one item type of every benchmark, and users' files of them."""

from pathlib import Path
from string import ascii_lowercase
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
)

from tom_tasks.errors import quoted
from tom_tasks.files import read_records
from tom_tasks.files.record import Schema, Text, refusal, require_distinct, require_new_id
from tom_tasks.language.sentences import tidy

MAX_CHOICES = 64


def _truth_as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _alternatives(choices: tuple[str, ...]) -> tuple[str, ...]:
    if len(choices) < 2:
        raise refusal(
            "a question needs at least two choices", 'in a table\'s cell, put "|" between them'
        )
    require_distinct(choices)
    return choices


def _named(rules: Any) -> Any:
    names = [rules] if isinstance(rules, str) else rules
    is_names = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    return dict.fromkeys(names, True) if is_names else rules


_Choice = Annotated[Text, BeforeValidator(_truth_as_text)]


class Problem(Schema):
    """All that a solver may see."""

    story: Text
    question: Text
    choices: Annotated[
        tuple[_Choice, ...], Field(max_length=MAX_CHOICES), AfterValidator(_alternatives)
    ]
    rules: Annotated[dict[str, Any], BeforeValidator(_named)] = Field(default_factory=dict)


class Item(Problem):
    """A problem with its answer, which is one of the choices."""

    answer: _Choice
    id: Text | None = None
    group: Text | None = None
    backbone: Text | None = None  # a generated story in its plainest words
    skeleton: Text | None = None  # alike for generated stories of one structure

    @property
    def problem(self) -> Problem:
        return Problem.model_construct(**{key: getattr(self, key) for key in Problem.model_fields})

    @field_validator("answer")
    @classmethod
    def _among_choices(cls, answer: str, info: ValidationInfo) -> str:
        choices = info.data.get("choices", (answer,))
        for spelling in (tidy, lambda text: tidy(text).casefold().rstrip(".")):
            matches = [choice for choice in choices if spelling(choice) == spelling(answer)]
            if len(matches) == 1:
                return matches[0]
        lettered = dict(zip(ascii_lowercase, choices, strict=False))
        if answer.lower() in lettered and all(len(choice) > 1 for choice in choices):
            return lettered[answer.lower()]
        raise refusal(
            f"the answer {quoted(answer)} is not one of the choices",
            "give the choice's text or its letter; a number could count from 0 or from 1",
        )


def read_items(path: Path) -> list[Item]:
    """An item without an id gets its position in the file, from 1."""
    items: list[Item] = []
    ids: set[str] = set()
    for record in read_records(path, Item.model_fields, ("choices", "rules")):
        item = record.validate(Item)
        ids.update([require_new_id(item.id, ids, record)] if item.id else [])
        items.append(item.model_copy(update={"id": item.id or str(len(items) + 1)}))
    return items
