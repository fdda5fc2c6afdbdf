"""What a question supposes, and what each of its choices claims, about a searching agent."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tom_tasks.household.layout import Layout
from tom_tasks.household.phrases import INSIDE, ON_TOP, Phrase, chunks

_THINKS = r"\b(?:think|thought|believ|expect|assum|suppos|suspect|reckon)\w*\b(?: that\b)?"
_WANTS = (
    r"\b(?:(?:trying|tries|tried|want\w*|hop\w+|aim\w*|intend\w*|need\w*|goal (?:is|was)) to"
    r" (?:get|find|grab|fetch|take|have|obtain|retrieve|locate|pick up)"
    r"|(?:look|search|hunt)\w* for|want\w*|would like"
    r"|need\w*|seek\w*|goal (?:is|was)|(?:is|was|been) after)\b"
)
_ASKS_GOAL = rf"{_WANTS}|\b(?:goal|after|object of)\b"
_HEDGE = r"\b(?:(?:more|most) )?(?:likely|probably|now|really) "
_AND_CLAUSE = r" and (?=.*(?:think|believ|want|try))"
_SUPPOSITION = r"\b(?:if|given(?: that)?|assuming(?: that)?|suppos\w+(?: that)?) ([^,.?]+)[,.?]"


class Wants(NamedTuple):
    thing: str


class Expects(NamedTuple):
    thing: str
    place: str
    holds: bool


class GoesTo(NamedTuple):
    spot: str


Claim = Wants | Expects | GoesTo


class Query(NamedTuple):
    supposed: list[Claim]
    claims: list[Claim]  # one for each choice
    asks_least: bool


def is_about_a_search(question: str, choices: Sequence[str]) -> bool:
    text = " ".join([question, *choices]).lower()
    return bool(re.search(rf"{_THINKS}|{_ASKS_GOAL}|\bnext\b", text))


def stated_want(sentence: str, layout: Layout) -> Wants | None:
    claim = _statement(sentence.lower(), layout, "")
    return claim if isinstance(claim, Wants) else None


def read_query(question: str, choices: Sequence[str], layout: Layout, room: str) -> Query | None:
    """None unless every part is understood. `room` is where the agent ended."""
    text = question.lower()
    clauses = [c for found in re.findall(_SUPPOSITION, text) for c in re.split(_AND_CLAUSE, found)]
    asked = re.sub(_HEDGE, "", re.sub(_SUPPOSITION, "", text))
    supposed = [_statement(clause, layout, room) for clause in clauses]
    claims = [_choice(asked, choice.lower().rstrip("."), layout, room) for choice in choices]
    if None in supposed or None in claims or len(set(claims)) < len(claims):
        return None
    asks_least = bool(re.search(r"\b(least|less) (likely|probabl)", text))
    return Query(list(filter(None, supposed)), list(filter(None, claims)), asks_least)


def _choice(asked: str, choice: str, layout: Layout, room: str) -> Claim | None:
    if claim := _statement(choice, layout, room):
        return claim
    if choice in ("yes", "no"):
        claim = _statement(asked, layout, room)
        return (
            claim._replace(holds=claim.holds == (choice == "yes"))
            if isinstance(claim, Expects)
            else None
        )
    phrases = [chunk for chunk in chunks(choice) if isinstance(chunk, Phrase)]
    if len(phrases) != 1:
        return None
    if re.search(r"\bnext\b", asked):
        places = layout.find(phrases[0], room)
        spot = layout.name(places[0]) if places else layout.room_named(phrases[0].noun)
        return GoesTo(spot) if spot else None
    if re.search(rf"\bwhere\b.*{_THINKS}", asked):
        place = re.sub(r"^(?:(?:in|inside|on|at) )?(?:the )?", "", choice)
        return _statement(f"{asked.rstrip('? ')} in the {place}", layout, room)
    is_goal = re.search(_ASKS_GOAL, asked)
    return Wants(_thing(phrases[0], layout)) if is_goal else None


def _statement(text: str, layout: Layout, room: str) -> Claim | None:
    if len(parts := re.split(_THINKS, text)) == 2:
        found = chunks(parts[1])
        phrases = [chunk for chunk in found if isinstance(chunk, Phrase)]
        if len(phrases) != 2:
            return None
        is_located = found[found.index(phrases[1]) - 1] in INSIDE | ON_TOP | {"at"}
        thing, holder = phrases if is_located else phrases[::-1]  # "the fridge has no milk"
        denials = len(re.findall(r"\b(?:not|no)\b|n't\b", text))
        places = layout.guess(holder, room)
        return (
            Expects(_thing(thing, layout), layout.name(places[0]), denials % 2 == 0)
            if places
            else None
        )
    if len(parts := re.split(_WANTS, text)) == 2 and not re.search(r"\bnot\b|n't\b", text):
        phrase, *others = chunks(parts[1]) or [""]
        return Wants(_thing(phrase, layout)) if isinstance(phrase, Phrase) and not others else None
    return None


def _thing(phrase: Phrase, layout: Layout) -> str:
    """An agent may look for something that the home does not have."""
    return layout.object_named(phrase.noun) or phrase.noun
