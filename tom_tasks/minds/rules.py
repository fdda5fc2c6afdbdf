"""The named options of a world."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tom_tasks.errors import InputError, quoted, suggest

OPTIONS = {
    "entering": ("reveals", "hides"),
    "trust": ("unless seen", "last out", "everyone", "no one"),
    "claims": ("shared", "pairwise"),
}


class Rules(NamedTuple):
    entering: str = "reveals"
    trust: str = "unless seen"
    claims: str = "shared"


def read_rules(given: Mapping[str, Any]) -> tuple[Rules, list[str]]:
    """The rules, and the names that are none of the simulator's. A name may hold its value."""
    chosen, unknown = {}, []
    for typed, setting in given.items():
        name, _, value = typed.partition(":") if setting is True else (typed, "", str(setting))
        name, value = (" ".join(t.lower().replace("_", " ").split()) for t in (name, value))
        if name not in OPTIONS:
            unknown.append(typed)
        elif value not in OPTIONS[name]:
            message = f'the rule "{name}" cannot be {quoted(value)}'
            raise InputError(message, suggest(value, OPTIONS[name]))
        else:
            chosen[name] = value
    return Rules(**chosen), unknown
