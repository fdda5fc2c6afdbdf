"""The error for input that cannot be used as it stands."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The place, the cause and, where there is one, what to do about it."""

    def __init__(self, message: str, hint: str | None = None, *, place: str | None = None) -> None:
        super().__init__(f"{place}: {message}" if place else message)
        if hint:
            self.add_note(f"hint: {hint}")

    @classmethod
    def at(cls, place: str | None, cause: Exception) -> "InputError":
        """Another error's message and hint, with the place in the input that led to it."""
        error = cls(str(cause), place=place)
        error.__notes__ = list(getattr(cause, "__notes__", ()))
        return error


def suggest(given: str, known: Iterable[str]) -> str:
    """A hint for a name that is not among those known."""
    names = list(known)
    if close := difflib.get_close_matches(given.lower(), names, n=1):
        return f'did you mean "{close[0]}"?'
    return f"use one of: {', '.join(names)}"


def quoted(text: str, width: int = 60) -> str:
    return f'"{text}"' if len(text) <= width else f'"{text[: width - 3]}..."'
