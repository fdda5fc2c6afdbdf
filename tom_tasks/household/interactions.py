"""Two people in a home, one of whom may be helping or hindering the other."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tom_tasks.language.sentences import content_words, split_sentences, tidy

_STANCES = {
    "hinder": r"\b(?:hinder|prevent|obstruct|sabotag|thwart|mislead|imped)",
    "help": r"\b(?:help|assist|aid\b|cooperat)",
    "indifferent": r"\bindifferent|\bwithout (?:thinking|caring|regard)|\b(?:not|n't) care",
}
_POINTER = re.compile(
    r"(?:found|saw|see|seen|discovered|spotted|noticed|located|there(?:'s| is| are| was))(?: that)?"
    r"(?: there (?:is|was|are))? (?P<thing>[a-z ]+?) (?:is |was |are )?(?P<place>(?:inside|in"
    r"|on) [a-z ]+)"
    r"|\b(?P<subject>the [a-z ]+?|it)(?:'s| is| was| are| might be) (?P<where>(?:inside|in"
    r"|on) [a-z ]+)",
    re.I,
)
_SPEAKS = re.compile(
    r'"[^"]*"|\b(?:replied|responded|said|told|informed|mentioned|answered)\b[^."]*'
)
_GETS = r"\b(?:grab|took|take|retriev|pick|found|find|got\b|fetch)\w*"
_IN_VAIN = re.compile(r"\b(?:without|not|n't|empty|nothing|no\b|instead)")


_ROOM = re.compile(r"\b(?:kitchen|hall|garage|office|(?:living|dining) room|\w*room)\b")


class _Pointer(NamedTuple):
    """What was said to be somewhere, and the story after that."""

    thing: set[str]
    room: str | None
    furniture: str | None
    later: str


class Hypothesis(NamedTuple):
    stance: str | None  # None leaves it open
    is_beneficial: bool | None  # whether the agent takes its action to serve the partner


class Interaction(NamedTuple):
    hypotheses: list[Hypothesis]  # one a choice
    asks_least: bool
    because: str


def read_interaction(story: str, question: str, choices: Sequence[str]) -> Interaction | None:
    """None unless the question is about helping or hindering."""
    supposed, stances = _stance(question), [_stance(choice) for choice in choices]
    if not supposed and (
        None in stances or len(set(choices)) < 2 or set(stances) == {"indifferent"}
    ):
        return None
    asks_least = bool(re.search(r"\b(?:least|less) (?:likely|plausible|probable)", question, re.I))
    views = [_view_of_goal(choice) for choice in choices]
    if any(view is not None for view in views):
        hypotheses = [Hypothesis(s or supposed, v) for s, v in zip(stances, views, strict=True)]
        return Interaction(hypotheses, asks_least, "the agent moved what the other had placed")
    pointer = _pointer(tidy(story))
    if pointer is None:
        return None
    if supposed:
        place = content_words(f"{pointer.room} {pointer.furniture}")
        held = [content_words(choice) for choice in choices]
        best = max(len(words & pointer.thing) + 0.1 * len(words & place) for words in held)
        fits = [len(w & pointer.thing) + 0.1 * len(w & place) == best for w in held]
        hypotheses = [Hypothesis(supposed, fit) for fit in fits]
        return Interaction(hypotheses, asks_least, "the agent said where the thing was")
    is_true = _is_found(pointer)
    because = f"the agent said where the thing was, and it was{'' if is_true else ' not'} there"
    return Interaction([Hypothesis(stance, is_true) for stance in stances], asks_least, because)


def _stance(text: str) -> str | None:
    return next((name for name, cue in _STANCES.items() if re.search(cue, text, re.I)), None)


def _view_of_goal(choice: str) -> bool | None:
    """Whether moving a thing serves the other, as the choice has the agent see the other's goal."""
    if re.search(r"\b(?:desired|intended|wanted|right) (?:location|place|spot)", choice):
        return False
    return True if re.search(r"\b(?:believe|think|thought)\w* .*\bwant(?:s|ed)\b", choice) else None


def _pointer(story: str) -> _Pointer | None:
    for speech in _SPEAKS.finditer(story):
        found = None if "?" in speech[0] else _POINTER.search(speech[0])
        if found:
            earlier = story[: speech.start()]
            asked = re.findall(r'"([^"]*\?)"', earlier)
            thing = content_words(found["thing"] or found["subject"])
            thing = thing or content_words(" ".join(asked)) - content_words("know idea seen might")
            place = re.split(r" (?:and|as|while|before) ", found["place"] or found["where"])[0]
            return _Pointer(thing, *_spot(place), story[speech.end() :])
    return None


def _spot(text: str) -> tuple[str | None, str | None]:
    """The room that a phrase names, and the last word of its furniture."""
    room = _ROOM.search(text)
    rest = re.sub(r"\b(?:in|of) the [\w ]*room\b|\bin the kitchen", "", text)
    noun = re.findall(r"\b(?:the|an?|another) (?:\w+ )??(\w+)\W*(?:$|and\b|to\b|where\b)", rest)
    return room and room[0].replace(" ", ""), next((n for n in noun if not _ROOM.search(n)), None)


def _is_found(pointer: _Pointer) -> bool:
    """Whether whoever first gets the thing has last gone where it was said to be."""
    spots: dict[str, tuple[str | None, str | None]] = {}
    who = ""
    for sentence in split_sentences(re.sub(r'"[^"]*"', "", pointer.later)):
        for part in re.split(r",| (?:and|then|while|as|where) ", sentence):
            name = re.match(
                r" ?(?:while |as )?(?!Meanwhile|Then|S?[Hh]e\b|After|Finally)([A-Z]\w+) ", part
            )
            who = name[1] if name else who
            was = spots.get(who, (None, None))
            if moved := re.search(
                r"\b(?:to|into|towards?|open\w*|from|reached) ((?:the|an?|another) .*)", part
            ):
                room, furniture = _spot(moved[1])
                is_thing = content_words(furniture or "") & pointer.thing
                spots[who] = (room or was[0], was[1] if is_thing else furniture)
            if (
                re.search(_GETS, part)
                and content_words(part) & pointer.thing
                and not _IN_VAIN.search(part)
            ):
                pairs = zip(spots.get(who, was), (pointer.room, pointer.furniture), strict=True)
                return all(None in pair or pair[0] == pair[1] for pair in pairs)
    return False
