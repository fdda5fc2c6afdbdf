"""A story and its question as a household scenario, if that is what they are."""

import re
from collections import Counter
from typing import Any, NamedTuple

from tom_tasks.datasets import Problem
from tom_tasks.household.claims import Query, is_about_a_search, read_query
from tom_tasks.household.containment import Relation, relations
from tom_tasks.household.judgements import Score
from tom_tasks.household.layout import Layout
from tom_tasks.household.trace import Trace
from tom_tasks.language.perspective import Sentence
from tom_tasks.language.sentences import split_sentences, tidy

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
    return _read(problem, lambda _, options: [0.0] * len(options)) and _read(problem, score)


def _read(problem: Problem, score: Score) -> Reading | None:
    question, choices = tidy(problem.question), [tidy(choice) for choice in problem.choices]
    lines = (_HEADING.sub("", line) for line in tidy(problem.story).splitlines())
    sentences = [_HEADING.sub("", text) for text in split_sentences("\n".join(lines))]
    if not (agent := _agent(sentences, " ".join([question, *choices]))):
        return None
    deeds = rf"\b{re.escape(agent)}\b(?!'s (?!last|next|final|first))|{_PRONOUN}"
    described: dict[int, list[Relation]] = {}
    subject: list[Any] = []
    for index, text in enumerate(sentences):
        if not re.search(deeds, text):
            described[index] = relations(re.sub(rf"\b{re.escape(agent)}'s\b", "the", text), subject)
            if described[index]:
                holders, contents, _ = described[index][-1]
                subject = (
                    contents
                    if len(contents) == 1
                    and not holders[0].ordinal
                    and re.match(r"\s*(It|Inside|On)\b", sentences[(index + 1) % len(sentences)])
                    else holders
                )
    layout = Layout([relation for found in described.values() for relation in found], score)
    understood = {
        i: "; ".join(filter(None, map(layout.add, found))) for i, found in described.items()
    }
    trace = Trace(layout, score)
    for index, text in enumerate(sentences):
        if index not in described:
            understood[index] = trace.add(re.sub(rf"\b{re.escape(agent)}\b('s)?", "she", text))
    read = [Sentence(text, understood[index] or UNREAD) for index, text in enumerate(sentences)]
    unread = [sentence.text for sentence in read if sentence.role == UNREAD]
    if len(unread) > _MOST_UNREAD * len(read) or any(map(_moves_things, unread)):
        return None
    if (
        len(layout.places) < 2
        or not any(place.contents for place in layout.places)
        or not trace.visits
    ):
        return None
    if not (query := read_query(question, choices, layout, trace.room)):
        return None
    scenario = {"world": "household", "rooms": layout.as_rooms(), "start": trace.start}
    return Reading(agent, scenario | {"actions": trace.actions()}, read, query, trace.is_pending)


def _agent(sentences: list[str], asked: str) -> str | None:
    """The first word of the question that the story has too, and only with a capital."""
    story = " ".join(sentences)
    names = Counter(re.findall(r"\b[^\W\d_]+\b", asked))
    common = {
        "the",
        "if",
        "what",
        "which",
        "where",
        "does",
        "is",
        "in",
        "on",
        "a",
        "an",
        "she",
        "he",
    }
    shared = (
        n
        for n in names
        if n[0].isupper() and n.lower() not in common and re.search(rf"\b{n}\b", story)
    )
    return next((name for name in shared if not re.search(rf"\b{name.lower()}\b", story)), None)


def _moves_things(sentence: str) -> bool:
    """A household stays as it was described, so a story in which it changes is another kind."""
    return bool(
        re.search(
            r"\b(move[sd]|puts?|hid(es)?|swap\w*|transfer\w*|place[sd]|tells?|told)\b", sentence
        )
    )
