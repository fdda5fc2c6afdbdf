"""Formulas as assignments. A key, such as at(key), has one value at a time in each view."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tom_tasks.minds.formulas import Formula, Term, negated

Chain = tuple[str, ...]
"""A view: () is reality, and (Ann, Bo) is what Ann believes that Bo believes."""

_FUNCTIONS = ("at", "state", "watching")  # their last argument is the value
_INTROSPECTED = ("want", "intend", "feel", "trust", "watching", "camera", "distracted")


class Withdrawn(NamedTuple):
    """In place of a value: this one is no longer held, and may be known to be wrong."""

    value: Formula | bool
    is_ruled_out: bool


Value = Formula | bool


class Assignment(NamedTuple):
    inside: Chain  # from the view in which it is made
    key: Formula
    value: Value | Withdrawn


def joined(*chains: Chain) -> Chain:
    """Agents know their own minds, so Ann's view of her view is her view."""
    return tuple(agent for agent, _ in groupby(agent for chain in chains for agent in chain))


def key_and_value(atom: Formula) -> tuple[Formula, Value]:
    if isinstance(atom, Term) and atom.name in _FUNCTIONS:
        return Term(atom.name, atom.args[:-1]), atom.args[-1]
    return atom, True


def owner(key: Formula) -> Formula | None:
    """The agent that cannot be wrong about it."""
    return key.args[0] if isinstance(key, Term) and key.name in _INTROSPECTED else None


def assignments(formula: Formula, inside: Chain = ()) -> Iterator[Assignment]:
    """What makes a formula hold."""
    match formula:
        case Term("believe" | "know" as attitude, (str(agent), content)):
            if attitude == "know":
                yield from assignments(content, inside)
            yield from assignments(content, joined(inside, (agent,)))
        case Term("not", (Term("not", (content,)),)):
            yield from assignments(content, inside)
        case Term("not", (Term("believe" | "know", (str(agent), content)),)):
            for chain, key, value in assignments(content, joined(inside, (agent,))):
                if not isinstance(value, Withdrawn):
                    yield Assignment(chain, key, Withdrawn(value, is_ruled_out=False))
        case Term("not", _):
            key, held = key_and_value(negated(formula))
            yield Assignment(inside, key, False if held is True else Withdrawn(held, True))
        case _:
            yield Assignment(inside, *key_and_value(formula))
