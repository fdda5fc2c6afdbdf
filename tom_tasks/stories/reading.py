"""A story in everyday English as events of the simulator."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tom_tasks.errors import InputError
from tom_tasks.household.judgements import Score
from tom_tasks.language.sentences import split_sentences
from tom_tasks.minds.formulas import Formula, Term, written
from tom_tasks.minds.rules import read_rules
from tom_tasks.minds.state import State
from tom_tasks.stories.absences import infer_departures
from tom_tasks.stories.changes import Topic
from tom_tasks.stories.cues import resolve_cues
from tom_tasks.stories.legend import Legend
from tom_tasks.stories.plot import Narrator
from tom_tasks.stories.staging import Stage, shows_on_entering
from tom_tasks.stories.subjects import guess_topic

MAX_SENTENCES = 2_000
UNREAD, NO_EVENT = "unread", "no event"


class ReadSentence(NamedTuple):
    text: str
    times: range  # the numbers of its events, from 1
    is_read: bool
    problem: str | None = None  # why the events that it was read as could not happen


@dataclass(frozen=True)
class Story:
    sentences: list[ReadSentence]
    facts: list[Formula]
    state: State
    legend: Legend
    matter: Term | None = None  # the key of what changed last

    def events_of(self, sentence: ReadSentence) -> list[Term]:
        return [self.state.log[time - 1] for time in sentence.times]

    def role(self, sentence: ReadSentence) -> str:
        """How it was read, in a few words."""
        if not sentence.is_read:
            return UNREAD
        return "; ".join(map(written, self.events_of(sentence))) or NO_EVENT

    def scenario(self) -> dict[str, Any]:
        """As `bip simulate` takes it, to be corrected and run again."""
        return {
            "agents": list(self.state.agents),
            "rules": self.state.rules._asdict(),
            "facts": list(map(written, self.facts)),
            "events": list(map(written, self.state.log)),
            "steps": 0,
        }


def read_story(
    text: str,
    rules: Mapping[str, Any] | None = None,
    topic: Topic | None = None,
    score: Score | None = None,
    most_sentences: int = MAX_SENTENCES,
) -> Story:
    """Without a language model's `score`, the grammar reads alone."""
    topic, sentences = topic or guess_topic(text), split_sentences(text)
    if len(sentences) > most_sentences:
        raise InputError(f"the story is over the limit of {most_sentences:,} sentences")
    legend = Legend(text, topic.people, filter(None, [topic.thing, *topic.values]), score)
    narrator = Narrator(legend, topic, score)
    lines = [narrator.read(sentence) for sentence in sentences]
    resolve_cues(lines)
    infer_departures(lines)
    were_read = [bool(line.beats) for line in lines]
    beats = [beat for line in lines for beat in line.beats]
    implied = {"entering": "reveals" if shows_on_entering(beats) else "hides"}
    implied |= {} if topic.is_place else {"trust": "everyone"}
    stage = Stage(legend.cast.names, beats, read_rules(implied | dict(rules or {}))[0])
    read = []
    for line, is_read in zip(lines, were_read, strict=True):
        start, problem = len(stage.state.log) + 1, None
        try:
            for beat in line.beats:
                stage.play(beat)
        except InputError as error:
            problem = str(error)
        times = range(start, len(stage.state.log) + 1)
        read.append(ReadSentence(line.text, times, is_read and not problem, problem))
    return Story(read, list(stage.facts), stage.state, legend, narrator.matter)
