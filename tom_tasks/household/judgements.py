"""Questions about words that the grammar cannot settle, put to a language model as choices."""

from collections.abc import Callable, Sequence

Choose = Callable[[str, tuple[str, ...]], int]
"""Gives the index of the likeliest continuation of a text."""

_KINDS = """\
The keys are on the shelf.
The socks are in the drawer.
The lamp is on the bench.
The tools are in the chest.
"""
_LEVELS = """\
A wardrobe is a piece of furniture.
A cellar is a room.
A basket is a piece of furniture.
A lounge is a room.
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


def is_container(choose: Choose, noun: str) -> bool:
    return choose(f"{_KINDS}The things are", (f" in the {noun}.", f" on the {noun}.")) == 0


def is_room(choose: Choose, noun: str) -> bool:
    return choose(f"{_LEVELS}A {noun} is a", (" room.", " piece of furniture.")) == 0


def synonym(choose: Choose, noun: str, known: Sequence[str]) -> str:
    names = sorted(set(known))
    return names[
        choose(f'{_SYNONYMS}Another word for "{noun}" is', tuple(f' "{n}".' for n in names))
    ]


def meaning(choose: Choose, verb: str, noun: str) -> str:
    """What a verb does to a container: "go", "open" or "close"."""
    readings = (" goes to it.", " opens it.", " closes it.")
    return ("go", "open", "close")[choose(f"{_VERBS}She {verb} the {noun}. That is, she", readings)]
