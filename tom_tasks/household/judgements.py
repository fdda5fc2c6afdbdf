"""Questions about words that the grammar cannot settle, put to a language model as choices."""

from collections.abc import Callable, Sequence

Score = Callable[[str, tuple[str, ...]], Sequence[float]]
"""Gives the log-probability of each continuation of a text."""

# In nats. Real synonyms scored above -3.2 with SmolLM2, and unrelated nouns below -4.1.
_LEAST_SYNONYM = -4.0
_ROOM_MARGIN = 0.5
_KINDS = """\
The keys are on the shelf.
The socks are in the drawer.
The lamp is on the bench.
The tools are in the chest.
"""
_LEVELS = """\
A wardrobe is a thing.
A cellar is a room.
A kettle is a thing.
A lounge is a room.
A chest is a thing.
"""
_SYNONYMS = """\
Another word for "settee" is "sofa".
Another word for "closet" is "wardrobe".
Another word for "lounge" is "living room".
Another word for "trash can" is "bin".
"""
_VERBS = """\
He strolls to the door. That is, he goes to it.
She unlatches the box. That is, she opens it.
He slams the lid. That is, he closes it.
She inspects the chest. That is, she opens it.
He nears the shelf. That is, he goes to it.
She pushes the drawer shut. That is, she closes it.
"""


def is_container(score: Score, noun: str) -> bool:
    inside, on_top = score(f"{_KINDS}The things are", (f" in the {noun}.", f" on the {noun}."))
    return inside >= on_top


def is_room(score: Score, noun: str) -> bool:
    room, thing = score(f"{_LEVELS}A {noun} is a", (" room.", " thing."))
    return noun.endswith("room") or room > thing + _ROOM_MARGIN


def synonym(score: Score, noun: str, known: Sequence[str]) -> str | None:
    names = sorted(set(known))
    scores = score(f'{_SYNONYMS}Another word for "{noun}" is', tuple(f' "{n}".' for n in names))
    best, name = max(zip(scores, names, strict=True))
    return name if best > _LEAST_SYNONYM else None


def meaning(score: Score, verb: str, noun: str) -> str:
    """What a verb does to a container: "go", "open" or "close"."""
    readings = (" goes to it.", " opens it.", " closes it.")
    scores = score(f"{_VERBS}She {verb} the {noun}. That is, she", readings)
    return max(zip(scores, ("go", "open", "close"), strict=True))[1]
