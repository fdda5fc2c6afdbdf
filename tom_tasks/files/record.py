"""One entry of a file, and its validation with errors that point into the file."""

import math
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.language.sentences import tidy

MAX_NESTING = 20
KeyPath = tuple[str | int, ...]
_S = TypeVar("_S", bound="Schema")


def refusal(cause: str, hint: str = "", at: KeyPath = ()) -> PydanticCustomError:
    """An error for a validator to raise, about the value `at` a path below its own."""
    return PydanticCustomError("refused", "{cause}", {"cause": cause, "hint": hint, "at": at})


def _filled(text: str) -> str:
    if not tidy(text):
        raise refusal("a text is empty", "fill it in or remove it")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise refusal("a text holds half of a Unicode character", "type it again")
    return text


Verbatim = Annotated[str, AfterValidator(_filled)]
Text = Annotated[Verbatim, AfterValidator(str.strip)]


def as_number(typed: Any) -> float:
    """A finite number, as people type one: also with a decimal comma, as a fraction or with %."""
    spelled = str(typed).strip().replace("\u2212", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", spelled):
        raise refusal(f"the number {spelled} is ambiguous", "write it without a comma")
    digits = spelled.removesuffix("%").strip().replace(",", ".")
    try:
        number = float(Fraction(digits) if "/" in digits else digits)
    except (ValueError, ZeroDivisionError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise refusal(f"{quoted(spelled)} is not a number")
    return number / 100 if spelled.endswith("%") else number


Number = Annotated[float, BeforeValidator(as_number)]


def require_distinct(texts: Iterable[str]) -> None:
    seen = set()
    for index, text in enumerate(texts):
        if tidy(text) in seen:
            raise refusal(f"{quoted(text)} is listed twice", "remove one", at=(index,))
        seen.add(tidy(text))


class Schema(BaseModel):
    """Keys may have any letter case, an empty value is an absent one, and none is ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        entries: dict[str, Any] = {}
        for typed, value in data.items():
            key = str(typed).strip().lower()
            if key not in cls.model_fields:
                hint = suggest(key, cls.model_fields)
                raise refusal(f"unknown key {quoted(str(typed))}", hint, at=(typed,))
            if key in entries:
                raise refusal(f'the key "{key}" is given twice', "keep one", at=(typed,))
            entries[key] = value
        return {key: value for key, value in entries.items() if value not in (None, "")}


@dataclass(frozen=True)
class Record:
    data: Any
    file: str | None = None
    lines: Mapping[KeyPath, int] = field(default_factory=dict)  # keys in lower case

    def place(self, path: KeyPath = ()) -> str | None:
        path = tuple(key.lower() if isinstance(key, str) else key for key in path)
        for depth in range(len(path), -1, -1):
            if path[:depth] in self.lines:
                return f"{self.file}, line {self.lines[path[:depth]]}"
        return self.file

    def get(self, key: str) -> Any:
        """A value by its key in any letter case; None if it is absent or empty."""
        entries = self.data.items() if isinstance(self.data, Mapping) else ()
        return next((v for k, v in entries if str(k).strip().lower() == key and v != ""), None)

    def validate(self, schema: type[_S]) -> _S:
        try:
            return schema.model_validate(self.data)
        except ValidationError as errors:
            error = errors.errors()[0]
            path = error["loc"] + error.get("ctx", {}).get("at", ())
            raise InputError(*_explain(error), place=self.place(path)) from None


def require_new_id(name: str, used: Container[str], record: Record) -> str:
    if name in used:
        place = record.place(("id",))
        raise InputError(f"the id {quoted(name)} is used twice", "rename one", place=place)
    return name


def _explain(error: ErrorDetails) -> tuple[str, str | None]:
    kind, given = error["type"], error["input"]
    key = next((key for key in reversed(error["loc"]) if isinstance(key, str)), "")
    subject = quoted(key) if key else "an entry"
    if kind == "refused":
        return error["ctx"]["cause"], error["ctx"]["hint"]
    if kind == "missing":
        return f"{subject} is missing or empty", "add it"
    if kind == "string_type":
        colon = isinstance(given, dict) and len(given) == 1
        return f"{subject} must hold text", "put quotes around text with a colon" if colon else None
    if kind == "tuple_type":
        return f"{subject} must be a list", 'write it as ["first", "second"]'
    if kind in ("model_type", "dict_type"):
        return f"{subject} must be a mapping of keys to values", 'write each as "key: value"'
    if kind == "greater_than" and not error["ctx"]["gt"]:
        return f"{subject} must be above zero, not {given}", None
    if kind == "too_long":
        return f"{subject} is over the limit of {error['ctx']['max_length']:,} entries", "split it"
    return f"{subject}: {error['msg'].lower()}", None
