"""The sentences that drop-downs can build, and the way back from a sentence to its drop-downs."""

import re
from typing import Any

FORMS = {
    "is in": "{who} is in the {room}.",
    "enters": "{who} enters the {room}.",
    "leaves": "{who} leaves.",
    "is inside": "The {thing} is in the {place}.",
    "moves": "{who} moves the {thing} to the {place}.",
    "looks": "{who} looks in the {place}.",
    "tells": "{who} tells {other} that the {thing} is in the {place}.",
    "spies": "{who} hides behind the door.",
    "falls asleep": "{who} falls asleep.",
    "wakes up": "{who} wakes up.",
    "wants": "{who} wants the {thing}.",
    "wants placed": "{who} wants the {thing} to be in the {place}.",
    "denies": "{who} does not want {other} to have the {thing}.",
    "would help": "{who} wants {other} to have the {thing}.",
    "believes": "{who} believes that the {thing} is in the {place}.",
    "ascribes to": "{who} believes that {other} believes that the {thing} is in the {place}.",
    "knows wish of": "{who} knows that {other} wants the {thing}.",
    "distrusts": "{who} does not trust {other}.",
    "feels": "{who} feels {feeling}.",
}
WORDS = {
    "who": ["Ann", "Bo", "Cy", "Dee"],
    "room": ["kitchen", "garden", "hall", "bedroom"],
    "thing": ["ball", "cake", "key", "book"],
    "place": ["basket", "box", "drawer", "bag"],
    "feeling": ["happy", "sad", "worried", "angry"],
}
_SLOTS = {"who": r"[^\W\da-z_]\w*", "other": r"[^\W\da-z_]\w*", "feeling": r"\w+"}
_NOUN = r"\w+(?: (?!(?:to|in|and)\b)\w+)?"
_PATTERNS = {
    name: re.compile(
        re.sub(
            r"\\\{(\w+)\\\}", lambda m: f"(?P<{m[1]}>{_SLOTS.get(m[1], _NOUN)})", re.escape(form)
        )
    )
    for name, form in FORMS.items()
}


def form_of(sentence: str) -> dict[str, Any] | None:
    matches = ((name, pattern.fullmatch(sentence)) for name, pattern in _PATTERNS.items())
    return next(({"kind": name, **found.groupdict()} for name, found in matches if found), None)
