"""Taking "a box with a key in it" apart into a box, and a clause about what the box holds."""

import re

_THING = (
    r"(?:an?|one|two|three|four|some|the) (?:(?!(?:an?|the|and|with|is|are|has)\b)[\w'-]+ ?){1,3}?"
)
_WITH = re.compile(
    rf"\b(?P<holder>{_THING}),? with (?P<things>(?:(?! with )[^.;])+?) "
    r"(?P<where>in it|inside(?: it)?|on it|on top(?: of it)?|in its \w+)(?=,| and|[.;]|$)"
)
# Only in a list of such things: a single one may be read as it stands.
_CONTAINING = re.compile(
    rf"\b(?P<holder>{_THING}) (?P<where>containing|holding|full of) (?P<things>[^.;]+?)"
    rf"(?=(?:,|,? and) {_THING} (?:containing|holding|with|full of)\b|[.;]|$)"
)
_FRONTED_ROOM = re.compile(
    r"^(?:\w+ )?in (?P<room>the [\w' -]+?),? (?=(?P<holder>an? [\w' -]+?) (?:holds|contains|has)\b)"
)


def plain_clauses(sentence: str) -> list[str]:
    """In lower case: the sentence without such modifiers, and then each as a clause."""
    text = sentence.lower()
    is_list = len(re.findall(r"\b(?:containing|holding|with|full of)\b", text)) > 1
    clauses = []

    def set_aside(found: re.Match[str]) -> str:
        holder = re.sub(r"^an? ", "the ", found["holder"].strip())
        preposition = "on" if found["where"].startswith("on") else "in"
        clauses.append(f"{preposition} {holder}, there is {found['things']}")
        return found["holder"].strip()

    if is_list and not re.search(r"\bwith (?!.*\b(?:it|inside|top)\b)", text):
        text = _CONTAINING.sub(set_aside, text)
    text = _WITH.sub(set_aside, text)
    if room := _FRONTED_ROOM.match(text):
        rest = re.sub(r"^an? ", "the ", text[room.end() :])
        return [f"{room['room']} has {room['holder']}", rest, *clauses]
    return [text, *clauses]
