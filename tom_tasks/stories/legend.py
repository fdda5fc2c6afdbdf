"""What the marks in masked text stand for: @ a person, % a noun, # a quotation."""

import re
from collections.abc import Iterable

from tom_tasks.household.judgements import Score
from tom_tasks.language.sentences import SPEAKER, tidy
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.cast import Cast
from tom_tasks.stories.nouns import Nouns, key

_QUOTATION = re.compile(r"\"([^\"]*)\"|(?<!\w)'((?:[^']|(?<=\w)'(?=\w))+[,.!?])'(?!\w)")
_CONTRACTIONS = (
    (r"\bcan't\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"\b([Ii]t|[Hh]e|[Ss]he|[Tt]hat|[Tt]here|[Ww]here|[Ww]hat)'s\b", r"\1 is"),
    (r"'s (?=(?:in|on|under|inside|at) )", " is "),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " had"),
)


def spelled_out(text: str) -> str:
    text = re.sub(r"[@%#]", " ", tidy(text))
    for short, full in _CONTRACTIONS if "'" in text else ():
        text = re.sub(short, full, text)
    return text


class Legend:
    def __init__(
        self,
        text: str,
        people: Iterable[str] = (),
        nouns: Iterable[str] = (),
        score: Score | None = None,
    ) -> None:
        narration = _QUOTATION.sub("\n", spelled_out(text))
        narration = re.sub(r"(?m)^([\w. ]+): ", r"\1 says. ", narration)
        self.nouns, self.quotations = Nouns(nouns), list[str]()
        self.cast = Cast(narration, people, self.nouns.names, score)
        self.rooms: set[str] = set()
        self.things: set[str] = set()
        self.places: set[str] = set()
        self.focus: str | None = None  # what "it" is
        self.has_passed = False  # over a sentence that may tell of a movement
        self.proposed: str | None = None  # a place that was spoken of, for a thing to go

    @property
    def has_guessed(self) -> bool:
        """Whether a language model would have had anything to decide."""
        return self.cast.has_guessed or self.has_passed

    def mask(self, sentence: str) -> str:
        def quotation(found: re.Match[str]) -> str:
            self.quotations.append(self.nouns.mask((found[1] or found[2] or "").lower()))
            return f"#{len(self.quotations) - 1},"

        text = spelled_out(sentence)
        turn = SPEAKER.match(text)
        if turn and self.cast.person(turn["speaker"]) is not None:
            text = f'{turn["speaker"]} says "{text[turn.end() :].replace(chr(34), "")}"'
        return self.nouns.mask(self.cast.mask(_QUOTATION.sub(quotation, text)))

    def mask_question(self, question: str) -> str:
        """Leaves the story's pronouns as they were. A question's own refer to those it names."""
        text = self.cast.named(spelled_out(question)).lower()

        def resolved(found: re.Match[str]) -> str:
            before = [int(n) for n in re.findall(r"@(\d+)", text[: found.start()])]
            after = [int(n) for n in re.findall(r"@(\d+)", text[found.end() :])]
            among = before[:-1] or before or after or range(len(self.cast.names))
            person = self.cast.pronoun(found[0], among)
            return found[0] if person is None else f"@{person}"

        return self.nouns.mask(re.sub(r"\b(?:he|she|him)\b", resolved, text))

    def name(self, mark: str) -> str:
        names = self.cast.names if mark.startswith("@") else self.nouns.names
        return names[int(mark[1:].partition("+")[0])]

    def people(self, numbers: Iterable[int]) -> list[str]:
        return [self.cast.names[number] for number in numbers]

    def nouns_in(self, text: str) -> list[str]:
        return [self.name(mark) for mark in re.findall(r"%\d+", text)]

    def is_room(self, noun: str) -> bool:
        last = key(noun).split()[-1]
        is_named_so = (last in lx.ROOMS or last.endswith("room")) and noun not in self.things
        return noun in self.rooms or is_named_so

    def unmask(self, text: str) -> str:
        def words(found: re.Match[str]) -> str:
            return f"{'the ' * found[0].startswith('%')}{self.name(found[0])}"

        return re.sub(r"[@%][\d+]+", words, text)
