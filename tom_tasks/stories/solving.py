"""A multiple-choice question about a story, answered exactly if both can be read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tom_tasks.household.judgements import Score
from tom_tasks.language.rendering import event_sentence
from tom_tasks.language.sentences import tidy
from tom_tasks.minds.formulas import BLANK, Term, parts, term
from tom_tasks.minds.questions import UNKNOWN, Finding, answer
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.changes import Topic
from tom_tasks.stories.nouns import key
from tom_tasks.stories.queries import Query, read_query, read_topic
from tom_tasks.stories.reading import Story, read_story
from tom_tasks.stories.staging import is_layout

_REMEMBERED_STORIES = 64
_MOST_TERSE_WORDS, _MOST_CHOICE_WORDS = 5, 14
_MAKES_FOR = re.compile(
    rf"[^@]*(@\d+) [^@%]*\b(?:{lx.GOES}|reach\w*) [a-z ]*?(?:to|for|towards?) (%\d+)"
)


class Solution(NamedTuple):
    story: Story
    query: Query
    finding: Finding
    choices: tuple[str, ...]  # those that state the finding
    is_assumed: bool  # the view held nothing, so things are taken to be as they were at first

    def explanation(self) -> list[str]:
        lines = explain(self.story, self.finding)
        return [*lines, *["assumed: things are as they were at first"] * self.is_assumed]

    def is_belied(self) -> bool:
        """Whether the story ends with a deed of the agent's that says more than the events do."""
        story, chain = self.story, self.query.chain
        last, legend = story.sentences[-1], story.legend
        text = legend.mask_question(last.text)
        is_source = any(reason.time in last.times for reason in self.finding.reasons)
        subject = re.search(r"@\d+", text)
        is_joint = re.match(r"@\d+(?:,| and) @", text)
        if len(chain) != 1 or is_source or is_joint or not subject:
            return False
        if (found := _MAKES_FOR.match(text)) and legend.name(found[1]) == chain[0]:
            place = legend.name(found[2])
            if place in self.query.meanings and not last.times:
                return place != self.finding.answer
        told = {part for event in story.state.log for part in parts(event)}
        is_one_sided = self.is_assumed or len(told.intersection(self.query.meanings)) == 1
        is_own = legend.name(subject[0]) == chain[0] or re.match(r"S?[Hh]e\b", last.text)
        is_deed = len(text.split()) > _MOST_TERSE_WORDS and not re.search(lx.NEGATION, text)
        return bool(is_one_sided and is_own and is_deed)


def explain(story: Story, finding: Finding) -> list[str]:
    """The sentences, or else the events, behind an answer."""
    lines = []
    for time, role in finding.reasons:
        told = next((s.text for s in story.sentences if time in s.times), None)
        text = told or (event_sentence(story.state.log[time - 1]) if time else "The start.")
        lines.append(f"{role}: {text}")
    return list(dict.fromkeys(lines))


class StorySolver:
    """Reads a story once, for any number of neighbouring questions."""

    def __init__(self, score: Score | None = None) -> None:
        self._score = score
        self._stories: dict[tuple[str, Topic, str], Story] = {}

    def _read(
        self,
        text: str,
        question: str,
        choices: Sequence[str],
        topic: Topic,
        rules: Mapping[str, Any],
        score: Score | None,
    ) -> tuple[Story, Query | None]:
        story = self._story(text, topic, rules, score)
        placed = [str(key.args[0]) for key in story.state.known_keys("at")]
        things = [thing for thing in placed if thing in story.legend.things]
        things = [
            t for t in things if topic.thing in (None, t) and t.split()[-1] not in lx.OCCASIONS
        ]
        if topic.values and topic.is_place and not things:
            topic = replace(topic, is_place=False)  # as for where a meeting will be
            story = self._story(text, topic, rules, score)
        return story, read_query(question, choices, topic, story)

    def _story(
        self, text: str, topic: Topic, rules: Mapping[str, Any], score: Score | None
    ) -> Story:
        # The story's own names need no hint, and without them its questions share one reading.
        hints = tuple(name for name in topic.people if name.islower())
        alike = replace(topic, values=tuple(sorted(topic.values)), people=hints)
        identity = text, alike, repr((rules, score is None))
        story = self._stories.get(identity)
        if story is None or any(story.legend.cast.person(n) is None for n in topic.people):
            story = self._stories[identity] = read_story(text, rules, topic, score)
            if len(self._stories) > _REMEMBERED_STORIES:
                del self._stories[next(iter(self._stories))]
        return story

    def solve(
        self, text: str, question: str, choices: Sequence[str], rules: Mapping[str, Any]
    ) -> Solution | None:
        """None where the story or the question is not of the simulator's kind."""
        topic = read_topic(question, choices)
        if not _may_be_tracked(text, topic.values, choices):
            return None
        # The grammar reads first, so that the model is spared stories of other kinds.
        story, query = self._read(text, question, choices, topic, rules, None)
        if not _has_news(story) or (query is None and not story.legend.has_guessed):
            return None
        if story.legend.has_guessed and self._score:
            story, query = self._read(text, question, choices, topic, rules, self._score)
        if query is None or not _is_trusted(story, query, choices):
            return None
        if (
            not query.chain
            and BLANK in query.formula[1]
            and key(topic.thing or "?").split()[-1] not in key(text)
        ):
            return None  # it asks for a fact, but of nothing in the story
        finding = answer(story.state, query.formula, query.chain)
        is_assumed = finding.answer == UNKNOWN and UNKNOWN not in query.meanings
        if is_assumed:
            finding = _assumed(story, query)
        answers = finding.answer.split("; ")
        if isinstance(query.formula, Term) and query.formula.name == "feel":
            answers = [m for m, words in lx.FEELINGS.items() if words & set(answers)] or answers
        meanings = list(zip(choices, query.meanings, strict=True))
        stating = tuple(choice for choice, meaning in meanings if meaning in answers)
        if is_assumed and len(query.chain) == 1:  # but not where the agent has looked in vain
            open_ = tuple(c for c, m in meanings if not _is_ruled_out(story, query, m))
            stating = tuple(choice for choice in stating if choice in open_) or open_
        return Solution(story, query, finding, stating, is_assumed) if stating else None


def _has_news(story: Story) -> bool:
    """Whether anyone could have missed anything: or else the simulator has nothing to add."""
    log = story.state.log
    names = {event.name for event in log}
    is_stated = any(event.name == "assume" and not is_layout(event) for event in log)
    is_changed = bool(names & {"change", "happen", "tell", "announce"})
    is_missable = bool(names & {"enter", "leave", "tell", "announce", "watch"})
    is_social = len(story.state.agents) > 1 and (is_stated or (is_changed and is_missable))
    return "move" in names or is_social


def _is_trusted(story: Story, query: Query, choices: Sequence[str]) -> bool:
    """Tracking bare words is rough. For one person's belief, a language model may do better."""
    if not query.chain and any(re.search(rf"\b{lx.THINKS}", choice) for choice in choices):
        return False
    is_of_state = any(p[0] in ("state", *lx.STATES) for p in parts(query.formula))
    if len(query.chain) != 1 or not is_of_state:
        return True
    is_told = any(event.name in ("tell", "announce") for event in story.state.log)
    is_terse = all(len(choice.split()) <= _MOST_TERSE_WORDS for choice in choices)
    return is_terse and len(story.state.agents) > 1 and (is_told or story.sentences[-1].is_read)


def _assumed(story: Story, query: Query) -> Finding:
    if set(query.meanings) == {"yes", "no"} and not query.chain:
        return Finding("no")
    asked = query.formula
    while isinstance(asked, Term) and asked.name in ("before", "first"):
        asked = asked.args[-1]
    is_fact = isinstance(asked, Term) and (BLANK in asked.args or len(asked.args) == 1)
    return answer(story.state, term("first", asked)) if is_fact else Finding(UNKNOWN)


def _is_ruled_out(story: Story, query: Query, place: str | None) -> bool:
    match query.formula:
        case Term("at", (thing, "?")) if place:
            return story.state.truth(term("at", thing, place), query.chain) is False
    return False


def _may_be_tracked(text: str, values: Sequence[str], choices: Sequence[str]) -> bool:
    """A quick test, which spares other kinds of story the whole reading."""
    told = key(tidy(text))
    is_named = not values or any(key(value).split()[-1].rstrip("s") in told for value in values)
    is_brief = all(len(choice.split()) <= _MOST_CHOICE_WORDS for choice in choices)
    return is_named and is_brief and len(set(values)) == len(values)
