"""A story as beats, with each cue joined to the change or remark that it is about."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from tom_tasks.household.judgements import Score
from tom_tasks.minds.facts import key_and_value
from tom_tasks.minds.formulas import BLANK, Formula, Term, negated, parts, term
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.awareness import COVERT, read_awareness, read_company, read_speech
from tom_tasks.stories.beats import Aside, Attention, Beat, Busy, Change, Cue, Go, Hold, Say
from tom_tasks.stories.changes import Topic, is_event, read_change
from tom_tasks.stories.clauses import Clause, people_in, split_clauses
from tom_tasks.stories.judgements import movement
from tom_tasks.stories.legend import Legend
from tom_tasks.stories.motion import (
    read_attention,
    read_bidding,
    read_motion,
    read_occupation,
    read_removal,
)
from tom_tasks.stories.statements import read_statement

_FAREWELL = re.compile(
    r"good-?(?:bye|night)|farewell|adieu|call\w* (?:away|out of|in for|inside|indoors)"
)
_MUCH_LATER = re.compile(
    r"\b(?:that (?:night|evening)|overnight|(?:in|during) the night|(?:next|following) (?:day"
    r"|morning"
    r"|week)|(?:days|weeks) later)\b"
)
_COMES_FIRST = ("while", "whilst", "after", "once", "with", "because", "since", "as", "who")
_MOST_JUDGED_WORDS = 7


class Line(NamedTuple):
    text: str
    beats: list[Beat]
    is_covert: bool
    subjects: list[str]


def _comes_first(clause: Clause, own: list[Beat], before: list[Beat]) -> bool:
    """ "While Bo was out" does, but not the end of "Bo left it there while he went out"."""
    movers = {name for b in own if isinstance(b, Go | Attention | Busy) for name in b.who}
    doers = {name for beat in before if isinstance(beat, Change) for name in beat.actors}
    is_errand = clause.link in ("while", "whilst") and movers <= doers
    return clause.link in _COMES_FIRST and bool(movers) and not is_errand


class Narrator:
    """Reads a story's sentences in turn."""

    def __init__(self, legend: Legend, topic: Topic, score: Score | None) -> None:
        self._legend, self._topic, self._score = legend, topic, score
        self._sentence = ""
        self._subjects: tuple[int, ...] = ()
        self._last_go: Go | None = None
        self.matter: Any = None  # the key of the latest change
        legend.places.update(topic.values if topic.is_place else ())
        legend.things.update([topic.thing] if topic.thing else ())

    def read(self, sentence: str) -> Line:
        self._sentence = self._legend.mask(sentence)
        if re.fullmatch(r"#\d+\W*", self._sentence) and self._subjects:
            self._sentence = f"@{self._subjects[0]} says {self._sentence}"
        beats: list[Beat] = []
        deferred: list[Beat] = []
        for index, clause in enumerate(split_clauses(self._sentence)):
            self._subjects = clause.who or self._subjects
            own = read_removal(clause, self._legend) or read_bidding(clause, self._legend)
            own = own or self._clause(clause) or read_occupation(clause, self._legend)
            own += read_company(clause, self._legend)
            if _comes_first(clause, own, beats):
                first = next((i for i, b in enumerate(beats) if isinstance(b, Change | Say)), None)
                beats[len(beats) if first is None else first : first] = own
            elif clause.link == "before" and not index:
                deferred = own
            else:
                beats += own
        words = self._legend.unmask(self._sentence)
        for beat in beats:
            if isinstance(beat, Change) and beat.actors and _MUCH_LATER.search(words):
                beat.is_alone = True
        subjects = self._legend.people(self._subjects)
        return Line(sentence, beats + deferred, bool(COVERT.search(words)), subjects)

    def _clause(self, clause: Clause) -> list[Beat]:
        legend, text = self._legend, clause.text
        if not clause.who:
            return self._change(clause) or self._stated(text)
        who = "@" + "+".join(map(str, clause.who))
        if re.match(r"(?:did|does) (?:so|it|that|just that)\b|did$", text) and legend.proposed:
            clause = clause._replace(text=(text := "put it there"))
        if clause.link == "" and re.fullmatch(r"followed by @[\d+]+", text) and self._last_go:
            return [replace(self._last_go, who=legend.people(people_in(text)))]
        spoken = self._speech(clause)
        beats = (
            read_awareness(clause, legend, self._clause)
            or self._attitudes(clause)
            or [beat for beat in spoken if not isinstance(beat, Aside)]
            or ([] if spoken else self._change(clause))
            or ([Aside()] if self._is_taste(text) else [])
            or ([] if spoken else read_attention(clause, legend))
            or (read_motion(clause, legend) if not spoken or _FAREWELL.search(text) else spoken)
            or self._stated(f"{who} {text}")
            or self._encounter(clause)
            or self._judged(clause)
        )
        handled = [noun for noun in legend.nouns_in(text) if noun not in legend.places]
        if not beats and handled and re.match(rf"{lx.TAKES} (?:up )?%", text):
            legend.focus = handled[0]
        if self._topic.thing in handled and not self._is_taste(text):
            legend.focus = self._topic.thing
        self._last_go = next((beat for beat in beats if isinstance(beat, Go)), self._last_go)
        return beats

    def _is_taste(self, text: str) -> bool:
        words = self._legend.unmask(text)
        is_about_taste = re.match(rf"(?:\S+ ){{0,4}}(?:{lx.LIKES})", words)
        return bool(is_about_taste or re.match("ma[dk]es? no move", words))

    def _encounter(self, clause: Clause) -> list[Beat]:
        """Whoever does something to a thing knows where it is."""
        done = re.match(
            r"(?:\w+ to )?(?!look|search|ask|need|want|miss|los)\w+ (%\d+)$", clause.text
        )
        if done and self._legend.name(done[1]) == self._topic.thing:
            return [Cue(self._legend.people(clause.who), "spied")]
        return []

    def _attitudes(self, clause: Clause) -> list[Beat]:
        is_attitude = re.match(
            rf"(?:\w+ ){{0,2}}(?:{lx.THINKS}|{lx.WANTS}|{lx.INTENDS}|\w*trust|feel|felt)",
            clause.text,
        )
        if not is_attitude:
            return []
        return [beat for who in clause.who for beat in self._stated(f"@{who} {clause.text}")]

    def _stated(self, text: str) -> list[Beat]:
        fact = read_statement(text, self._legend)
        if not isinstance(fact, Term) or BLANK in parts(fact) or fact.name == "at":
            return []
        is_mental = fact.name in (
            "common",
            "not",
            "believe",
            "know",
            "want",
            "intend",
            "feel",
            "trust",
        )
        return [Hold(fact)] if is_mental and text.startswith("@") else []

    def _speech(self, clause: Clause) -> list[Beat]:
        beats = read_speech(clause, self._sentence, self._legend, self._claim)
        for beat in beats:
            if isinstance(beat, Say):
                is_own_plan = re.search(rf"@{clause.who[0]} (?:is|was) \w+ing %", clause.text)
                beat.makes_it_so &= bool(is_own_plan or not self._topic.is_place)
                if beat.claim and self.matter is None:
                    self.matter = key_and_value(beat.claim)[0]
                beat.topic = self.matter
        return beats

    def _claim(self, text: str) -> Formula | None:
        legend = self._legend
        self._propose(text)
        stated = read_statement(re.sub(r"^i ", f"@{self._subjects[0]} ", text), legend)
        if isinstance(stated, Term) and stated.name == "intend":
            return stated
        if (
            isinstance(stated, Term)
            and not self._topic.values
            and stated.name in ("believe", "want", "intend", "feel")
        ):
            return stated
        for piece in reversed(re.split(r"(?<=\?)|[,;.!]| but | and ", text)):
            if piece.strip().startswith(("where", "is ", "have you")) or "?" in piece:
                continue
            if not self._topic.is_place and re.search(r"\b(?:still|other)\b", piece):
                continue
            is_deed = bool(re.match(r" ?(?:@|i |we |you )", piece))
            fact = read_change(
                re.sub(r"^ ?(?:@\S+|i|we) ", "", piece), is_deed, self._topic, legend
            )
            if fact:
                return negated(fact) if re.search(lx.NEGATION, piece) else fact
            named = [noun for noun in legend.nouns_in(piece) if noun in legend.places]
            if named and legend.focus and re.search(r"\b(?:about|in|to|try|check) %", piece):
                return term("at", legend.focus, named[-1])
        return None

    def _change(self, clause: Clause) -> list[Beat]:
        legend, text = self._legend, clause.text
        main = re.split(r"\b(?:so that|in order|in case|to (?!%|@)(?=[a-z]))", text)[0]
        is_state = re.match(rf"%\d+ {lx.COPULA} not [a-z]+$", main)
        is_denied = re.search(rf"{lx.NEGATION}(?! %| in %)|\b{lx.UNREAL}(?! be found| see)", main)
        if not self._topic.is_place:  # a plan counts as much as a deed
            is_denied = re.search(rf"{lx.NEGATION}|\b{lx.WANTS}", main)
        elif is_denied or re.match(r"ask|tell|told|decid|.* (?:better|safer)\b", text):
            self._propose(text)
        if (is_denied and not is_state) or (clause.who and self._is_taste(text)):
            return []
        fact = read_change(text, bool(clause.who), self._topic, legend)
        if not isinstance(fact, Term):
            return []
        fact = negated(fact) if is_state else fact
        atom = negated(fact) if isinstance(fact, Term) and fact.name == "not" else fact
        assert isinstance(atom, Term)
        thing = str(atom.args[0])
        if atom.name == "at":
            legend.things.add(thing)
            legend.places.add(str(atom.args[1]))
        elif atom.name != "state" and thing in legend.places:
            return [Aside()]  # a box is opened or shut
        legend.focus = legend.focus if thing in legend.places else thing
        if thing not in legend.places and self._topic.thing in (None, thing):
            self.matter = key_and_value(atom)[0]
        is_deed = bool(clause.who) or is_event(text)
        is_incidental = self._topic.thing not in (None, thing)
        return [Change(fact, legend.people(clause.who), is_deed, is_incidental=is_incidental)]

    def _propose(self, text: str) -> None:
        places = [noun for noun in self._legend.nouns_in(text) if noun in self._legend.places]
        self._legend.proposed = places[-1] if places else self._legend.proposed

    def _judged(self, clause: Clause) -> list[Beat]:
        legend = self._legend
        nouns, words = legend.nouns_in(clause.text), legend.unmask(clause.text)
        room = next((noun for noun in nouns if noun in legend.rooms), None)
        is_whole = len(self._sentence.split()) <= _MOST_JUDGED_WORDS and "#" not in self._sentence
        room = room or next(filter(legend.is_room, nouns), None)
        if room and clause.link == "" and not (legend.things & set(nouns)):
            legend.rooms.add(room)
            return [Go(legend.people(clause.who), "enter", room, is_sure=False)]
        if (
            not is_whole
            or (legend.things | legend.places) & set(nouns)
            or re.fullmatch(r"\w+(?: %\d+)?", clause.text)
        ):
            return []
        legend.has_passed = True
        if not self._score:
            return []
        meaning, who = movement(self._score, words), legend.people(clause.who)
        return [Go(who, "leave" if meaning == "leave" else "enter")] if meaning else []
