"""A story and its question as a household scenario, if that is what they are."""

import math
import re
from itertools import pairwise
from typing import Any, NamedTuple

from tom_tasks.datasets import Problem
from tom_tasks.household.claims import Query, is_about_a_search, read_query, stated_want
from tom_tasks.household.containment import Relation, relations
from tom_tasks.household.judgements import Score
from tom_tasks.household.layout import Layout
from tom_tasks.household.phrases import Phrase
from tom_tasks.household.trace import Trace
from tom_tasks.language.perspective import Sentence
from tom_tasks.language.sentences import content_words, split_sentences, tidy

UNREAD = "unread"
_MOST_UNREAD = 0.25
_HEADING = re.compile(r"^[^.:]{1,60}:\s*(?=[A-Z]|$)")
_PRONOUN = r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b|\b[Tt]hey (?!are|were|contain|hold)"


class Reading(NamedTuple):
    agent: str
    scenario: dict[str, Any]  # what `bip infer` takes
    sentences: list[Sentence]  # each with what was understood of it
    query: Query
    is_pending: bool  # whether the agent has yet to see the result of the last action


def read_household(problem: Problem, score: Score) -> Reading | None:
    """None for any other kind of story, which is found out without the language model."""
    if not is_about_a_search(problem.question, problem.choices):
        return None
    may_be_one = _read(problem, _agreeable) or _read(problem, _undecided)
    return may_be_one and _read(problem, score)


def _agreeable(_: str, options: tuple[str, ...]) -> list[float]:
    """Takes the first reading of each word, which is the one that a search would have."""
    return [-float(index) for index in range(len(options))]


def _undecided(_: str, options: tuple[str, ...]) -> list[float]:
    """Leaves it to a home's build which words are rooms, since its own name need not be one."""
    return [-math.inf] * len(options)


def _read(problem: Problem, score: Score) -> Reading | None:
    question, choices = tidy(problem.question), [tidy(choice) for choice in problem.choices]
    lines = (_HEADING.sub("", line) for line in tidy(problem.story).splitlines())
    sentences = [_HEADING.sub("", text) for text in split_sentences("\n".join(lines))]
    if not (agent := _agent(" ".join(sentences), " ".join([question, *choices]))):
        return None
    described = _descriptions(sentences, agent)
    layout = Layout([relation for found in described.values() for relation in found], score)
    understood = {i: "; ".join(filter(None, map(layout.add, r))) for i, r in described.items()}
    trace, wants = Trace(layout, score), []
    for index, text in enumerate(sentences):
        if index in described:
            continue
        if want := stated_want(text, layout):
            wants.append(want)
        deed = re.sub(rf"\b{re.escape(agent)}\b('s)?", "she", text)
        understood[index] = f"wants {want.thing}" if want else trace.add(deed)
    read = [Sentence(text, understood[index] or UNREAD) for index, text in enumerate(sentences)]
    unread = sum(sentence.role == UNREAD for sentence in read)
    # The grammar finds some holder in any prose, so it takes a named room to make a home.
    is_furnished = layout.has_rooms and sum(bool(place.contents) for place in layout.places) > 1
    is_understood = unread <= _MOST_UNREAD * len(read) and not any(map(_moves_things, sentences))
    if not (is_furnished and is_understood and trace.has_walked):
        return None
    if not (query := read_query(question, choices, layout, trace.room)):
        return None
    query = query._replace(supposed=[*wants, *query.supposed])
    scenario = {"world": "household", "rooms": layout.as_rooms(), "start": trace.start}
    return Reading(agent, scenario | {"actions": trace.actions()}, read, query, trace.is_pending)


def _descriptions(sentences: list[str], agent: str) -> dict[int, list[Relation]]:
    """Of each sentence in which the agent does nothing."""
    name = re.escape(agent)
    deeds = rf"\b{name}\b(?!'s (?!last|next|final|first))|{_PRONOUN}"
    described: dict[int, list[Relation]] = {}
    subject: list[Phrase] = []
    for index, (text, following) in enumerate(pairwise([*sentences, ""])):
        if re.search(deeds, text):
            continue
        described[index] = relations(re.sub(rf"\b{name}'s\b", "the", text), subject)
        for holders, contents, _ in described[index][-1:]:
            goes_on = len(contents) == 1 and re.match(r"\s*(It|Inside|On)\b", following)
            subject = contents if goes_on and not holders[0].ordinal else holders
    return described


def _agent(story: str, asked: str) -> str | None:
    """The first word of the question that the story has too, and only with a capital."""
    words = set(re.findall(r"\w+", story))
    for name in re.findall(r"\b(?:[A-Z][a-z]{1,3}\. )?[^\W\d_]+\b", asked):
        is_name = name[0].isupper() and content_words(name) and name.lower() not in words
        if is_name and name.split()[-1] in words:
            return name
    return None


def _moves_things(sentence: str) -> bool:
    """A household stays as it was described, so a story in which it changes is another kind."""
    verbs = r"(?:move[sd]|puts?|hid(?:es)?|swap\w*|transfer\w*|place[sd]|tells?|told)"
    return bool(
        re.search(rf"\b{verbs} (?:the|an?|his|her|their|it(?! back)|them|[A-Z]\w+)\b", sentence)
    )
