"""A transcript with who was there for each turn, and which choices a listener could hold."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from tom_tasks.language.questions import BELIEVES
from tom_tasks.language.sentences import SPEAKER, content_words, tidy

_LEAST_TURNS = 4
_GOING = re.compile(
    r"\b(?:(?:have|need|got|must|should|gotta|better|time|going)(?: to| for me to| really)* "
    r"(?:go\b(?! (?:on|with|through|for|into))|leave|run\b|head|dash|step|take off|get going"
    r"|excuse|bounce"
    r"|rush|grab|take (?:this|a|care)|attend|pick up|make a)|excuse me|bye|goodbye|see you"
    r"|catch (?:you|up)"
    r"|be (?:right )?back|talk (?:to you )?(?:later|soon)|take my leave|duck out|cut .* short)",
    re.I,
)
_ARRIVING = re.compile(
    r"\b(?:hey|hi|hello|back|sorry|join|miss(?:ed)?|late|overhear\w*|good (?:morning|afternoon"
    r"|evening))\b",
    re.I,
)
_IGNORANCE = re.compile(
    r"\b(?:unaware|not aware|(?:does|do|did)(?: not|n't) (?:know|have (?:any )?(?:knowledge"
    r"|information|a belief))|no (?:idea|knowledge|belief|information)|not provide"
    r"|^[Nn]either .* any)\b"
)
_PARTING_TURNS = 2  # of the others, that someone who has said goodbye still hears
_LEAST_ABSENCE = 4  # turns
_EVIDENT_TURNS = 3
_RETOLD = 1.3


class Turn(NamedTuple):
    speaker: str
    text: str
    present: frozenset[str]


class Access(NamedTuple):
    listeners: tuple[str, ...]
    turns: list[Turn]
    weights: list[float]  # of the choices

    def is_heard(self, turn: Turn) -> bool:
        return turn.present.issuperset(self.listeners)


def read_transcript(story: str) -> list[Turn]:
    """Empty unless the story is mostly turns of speech."""
    lines = tidy(story).splitlines()
    said = [(m["speaker"], line[m.end() :]) for line in lines if (m := SPEAKER.match(line))]
    if len(said) < max(_LEAST_TURNS, 0.7 * len(lines)):
        return []
    presence = {name: _presence(name, said) for name in dict.fromkeys(who for who, _ in said)}
    return [
        Turn(who, text, frozenset(name for name in presence if presence[name][index]))
        for index, (who, text) in enumerate(said)
    ]


def _presence(name: str, said: Sequence[tuple[str, str]]) -> list[bool]:
    """Someone is away in a silence that follows their goodbye, or that ends with their greeting."""
    own = [index for index, (who, _) in enumerate(said) if who == name]
    present = [True] * len(said)
    is_addressed = any(name in text for _, text in said[: max(own[0] - 1, 0)])
    if (
        own[0] > 2
        and not is_addressed
        and (own[0] > _LEAST_ABSENCE or _ARRIVING.search(said[own[0]][1]))
    ):
        present[: own[0]] = [False] * own[0]
    for position, (last, following) in enumerate(zip(own, [*own[1:], len(said)], strict=True)):
        recent = [
            said[index][1] for index in own[max(position - 1, 0) : position + 1] if last - index < 5
        ]
        is_going = any(map(_GOING.search, recent))
        is_back = following < len(said) and re.search(
            r"\b(?:I'm back|I miss|back now)", said[following][1]
        )
        start = last + 1 + _PARTING_TURNS * (following - last > 2 * _LEAST_ABSENCE)
        if following - last > _LEAST_ABSENCE and (is_going or is_back):
            present[start:following] = [False] * (following - start)
    return present


def read_access(story: str, question: str, choices: Sequence[str]) -> Access | None:
    """None unless someone whose belief is asked about is a speaker, and absence bears on it."""
    turns = read_transcript(story)
    speakers = {turn.speaker for turn in turns}
    named = re.findall(
        rf"(\w+)(?:'s? (?:belief|understanding|knowledge|opinion|thought|view)| {BELIEVES}\b)",
        tidy(question),
    )
    listeners = tuple(dict.fromkeys(name for name in named if name in speakers))
    if not listeners:
        return None
    access = Access(listeners, turns, [])
    is_blank = [bool(_IGNORANCE.search(choice)) for choice in choices]
    heard = [_share_heard(access, f"{question} {choice}") for choice in choices]
    stated = [share for share, blank in zip(heard, is_blank, strict=True) if not blank]
    if not stated or (not any(is_blank) and min(stated) > 0.5):
        return None
    # Ignorance is right if what the other choices say was said out of earshot.
    weights = [1 - max(stated) if b else share for share, b in zip(heard, is_blank, strict=True)]
    return access._replace(weights=[weight + 0.01 for weight in weights])


def _share_heard(access: Access, claim: str) -> float:
    """Of a claim's rare words, taken from the few turns that best account for them."""
    names = content_words(" ".join(turn.speaker for turn in access.turns))
    words = [content_words(turn.text) - names for turn in access.turns]
    rarity = {
        word: math.log(len(words) / count)
        for word in content_words(claim)
        if (count := sum(word in each for each in words))
    }
    heard = total = 0.0
    for _ in range(_EVIDENT_TURNS):
        gains = [sum(rarity.get(word, 0.0) for word in sorted(each)) for each in words]
        # What was said twice is known to whoever heard it once.
        merits = [
            g * _RETOLD ** access.is_heard(t) for g, t in zip(gains, access.turns, strict=True)
        ]
        best = merits.index(max(merits))
        heard += gains[best] ** 2 * access.is_heard(access.turns[best])
        total += gains[best] ** 2
        rarity = {word: weight for word, weight in rarity.items() if word not in words[best]}
    return heard / total if total else 0.5
