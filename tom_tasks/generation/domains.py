"""Application domains: the words that a skeleton is filled with."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import read_records
from tom_tasks.files.record import Schema, Text, refusal
from tom_tasks.language.sentences import tidy

LEAST = {"rooms": 2, "things": 1, "places": 3, "people": 4}
PEOPLE = tuple(
    """Ada Amir Bea Boris Carmen Chen Dara Diego Elif Emil Farah Felix Gita Goran Hana Hugo Ines
    Jonas Julia Kemal Kira Lena Luis Mara Milo Nadia Nils Olga Omar Pablo Priya Rafi Rosa Sami Sofia
    Tariq Tessa Uma Viktor Wanda Yara Yusuf Zara""".split()  # noqa: SIM905
)


def _bare(names: tuple[str, ...]) -> tuple[str, ...]:
    plain = (tidy(name).removeprefix("the ").removeprefix("The ") for name in names)
    return tuple(dict.fromkeys(plain))


_Names = Annotated[
    tuple[Text, ...],
    BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v),
    AfterValidator(_bare),
]


class Domain(Schema):
    """A list that is left out is supplied by the language model."""

    name: Text
    setting: Text | None = None
    rooms: _Names = ()
    things: _Names = ()
    places: _Names = ()
    people: _Names = PEOPLE

    @model_validator(mode="after")
    def _enough(self) -> Self:
        for key, least in LEAST.items():
            if 0 < len(getattr(self, key)) < least:
                raise refusal(f'"{key}" needs at least {least} different names', at=(key,))
        names = [name.lower() for key in LEAST for name in getattr(self, key)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise refusal(f"{quoted(twice[0])} is in two lists", "keep it in one")
        return self

    @property
    def is_complete(self) -> bool:
        return all(getattr(self, key) for key in LEAST)


def read_domains(path: Path) -> list[Domain]:
    return [record.validate(Domain) for record in read_records(path, Domain.model_fields, LEAST)]


@functools.cache
def standard_domains() -> dict[str, Domain]:
    return {d.name: d for d in read_domains(Path(__file__).with_name("domains.yaml"))}


def find_domains(sources: Sequence[str | Path]) -> list[Domain]:
    """By name or from files. With none given, all the standard ones."""
    found = []
    for source in sources:
        name, path = str(source).lower().replace(" ", "-"), Path(source).expanduser()
        if name in standard_domains():
            found.append(standard_domains()[name])
        elif path.suffix or path.exists():
            found += read_domains(path)
        else:
            raise InputError(f"unknown domain {quoted(name)}", suggest(name, standard_domains()))
    return found or list(standard_domains().values())
