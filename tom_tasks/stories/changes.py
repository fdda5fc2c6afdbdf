"""Clauses about where things are, and what state they are in."""

import re
from dataclasses import dataclass

from tom_tasks.minds.formulas import Formula, term
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.legend import Legend
from tom_tasks.stories.statements import quality

VALUE = "value"  # the attribute of a thing whose states are a question's choices

_NOUN = re.compile(rf"(?:\b(?P<from>{lx.SOURCE}) |\b(?P<to>to|{lx.WITHIN}) )?(?P<mark>%\d+)")
_PRONOUN = re.compile(r"\b(?:it|them|they)\b")
_HOLDS = re.compile(rf"(%\d+) (?:\w+ ){{0,2}}?{lx.HOLDS} (%\d+|it|them)(?! {lx.WITHIN} %)")
_IS_PUT = re.compile(rf"\b(?:{lx.GOES}|(?:is|are|was|were|been|gets?|got) (?:\w+ )?(?:moved|put))")
_SWITCH = re.compile(
    rf"\b(?:{lx.verbs('turn switch flip leave left')}|{lx.COPULA})(?: (?:%\d+|it|back|still|now))*"
    r" (on|off)\b(?! (?:to|\w+ing)\b)"
)
_GIVES = re.compile(
    rf"{lx.verbs('give gave hand pass lend lent')} (?:(%\d+|it|them) to (@\d+)|(@\d+) (%\d+))"
)


@dataclass(frozen=True)
class Topic:
    """What a question is about. It helps with unfamiliar wording, and may be left empty.

    Unless the values are places that things are put in, a clause that names one makes it current.
    """

    thing: str | None = None
    values: tuple[str, ...] = ()
    is_place: bool = True
    people: tuple[str, ...] = ()


def read_change(text: str, is_deed: bool, topic: Topic, legend: Legend) -> Formula | None:
    """The fact that a clause says is so, or has become so."""
    if not topic.is_place:
        value = _value(text, topic, legend)
        return term("state", topic.thing or "it", VALUE, value) if value else None
    placing = _placing(text, is_deed, topic, legend)
    return placing if placing or topic.values else _state(text, is_deed, topic, legend)


def is_event(text: str) -> bool:
    """Rather than a description."""
    return bool(_IS_PUT.search(text))


def _value(text: str, topic: Topic, legend: Legend) -> str | None:
    named = [legend.name(m["mark"]) for m in _NOUN.finditer(text) if not m["from"]]
    return next((noun for noun in reversed(named) if noun in topic.values), None)


def _placing(text: str, is_deed: bool, topic: Topic, legend: Legend) -> Formula | None:
    mentions = [(legend.name(found["mark"]), found) for found in _NOUN.finditer(text)]
    pronoun = _PRONOUN.search(text)
    if given := _GIVES.search(text):
        mark = given[1] or given[4]
        thing = legend.name(mark) if mark.startswith("%") else legend.focus
        if thing in legend.things:
            return term("at", str(thing), legend.name(given[2] or given[3]))
    objects = [noun for noun, found in mentions if not found["from"] and not found["to"]]
    goals = [noun for noun, found in mentions if found["to"]]
    if held := _HOLDS.search(text) if not is_deed else None:
        goals = [legend.name(held[1])]
        objects = [noun for noun in objects if noun != goals[0]]
    asked = [noun for noun, found in mentions if noun in topic.values and not found["from"]]
    asked = asked if topic.is_place else []
    is_about_topic = any(noun == topic.thing for noun, _ in mentions)
    candidates = [noun for noun in objects if noun not in asked]
    if is_about_topic and (asked or topic.thing not in goals):
        thing = topic.thing
    elif pronoun and not (candidates and text.find("%") < pronoun.start()):
        thing = legend.focus
    else:
        known = [noun for noun in candidates if noun in legend.things]
        thing = next(iter(known or candidates), None)
    is_known = thing == topic.thing or thing in legend.things
    # A choice that follows a preposition is the best guess; then any choice; then any place.
    ranked = [n for n in goals if n in asked] or (asked if is_known else []) or goals
    ranked = [noun for noun in ranked if noun != thing]
    is_put_there = re.fullmatch(rf"{lx.PUTS} (?:%\d+|it|them)(?: in| over)?(?: there)?", text)
    if not ranked and is_known and is_deed and is_put_there and legend.proposed:
        ranked = [legend.proposed]
    if not thing or not ranked or (not is_known and re.search(rf"\b{lx.MESSAGES}", thing)):
        return None
    place = ranked[-1] if ranked[0] in asked and re.search(r"\b(?:in)?to %", text) else ranked[0]
    if is_deed:
        is_plain = is_known or place in asked or place in legend.places
        has_verb = re.match(rf"(?:\w+ )?{lx.PUTS} (?:%|it|them|down|away)", text)
        is_put = has_verb and not legend.is_room(thing)
        is_search = re.search(r"\b(?:for|about|at) (?:%\d+|it|them) ", text) and not is_put
        if is_search or not (is_put or (is_plain and not legend.is_room(thing))):
            return None
    elif not (is_known or held or re.search(rf"\b(?:{lx.COPULA}|{lx.RESTS}|{lx.GOES})", text)):
        return None
    return term("at", thing, place)


def _state(text: str, is_deed: bool, topic: Topic, legend: Legend) -> Formula | None:
    switch = _SWITCH.search(text)
    is_switched = switch and not re.match(r" %\d+ \w", text[switch.end() :])
    if switch and re.match(lx.COPULA, switch[0]) and (is_deed or "%" in text[switch.end() :]):
        is_switched = False
    words = [w for w in re.findall("[a-z]+", text) if w in lx.STATES and w not in ("on", "off")]
    word = switch[1] if switch and is_switched else words[-1] if words else None
    nouns = legend.nouns_in(text)
    thing = topic.thing if topic.thing in nouns else next(iter(nouns), None)
    if _PRONOUN.search(text) and topic.thing not in nouns:
        thing = legend.focus or topic.thing
    return quality(thing, word) if word and thing else None
