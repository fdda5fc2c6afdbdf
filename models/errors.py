"""The error for a model that cannot be loaded, or cannot do what it is asked."""

import difflib
import math
import unicodedata
from collections.abc import Iterable


class ModelError(ValueError):
    """A cause and, where there is one, what to do about it."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        if hint:
            self.add_note(f"hint: {hint}")


def require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < math.inf:
            raise ModelError(f"{name.replace('_', ' ')} must be above zero, not {value}")


def require_known(name: str, known: Iterable[str], kind: str) -> str:
    """The known spelling of a name, which may be typed in any letter case."""
    names = list(known)
    if name in names:
        return name
    by_key = {plain_name(candidate): candidate for candidate in names}
    key = plain_name(str(name))
    if key in by_key:
        return by_key[key]
    close = difflib.get_close_matches(key, by_key, n=1)
    hint = f'did you mean "{by_key[close[0]]}"?' if close else f"use {', '.join(names[:30])}"
    raise ModelError(f'unknown {kind} "{name}"', hint if names else None)


def plain_name(name: str) -> str:
    """Without the case, spacing, curled apostrophes and articles in which names differ as typed."""
    words = unicodedata.normalize("NFC", name).casefold().replace("\u2019", "'").split()
    return " ".join(word for word in words if word != "the")
