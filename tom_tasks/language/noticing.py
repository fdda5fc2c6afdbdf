"""A story's turn: something happens, and the agent may or may not have noticed."""

import re
from typing import NamedTuple

from tom_tasks.language.perspective import Sentence, sentence_kinds
from tom_tasks.language.sentences import split_sentences

_DENIES = re.compile(
    r"\b(?:(?:does|did|do|has|had|could|can|is|was)(?: not|n't|not)|never|fail(?:s|ed)? to"
    r"|unable to"
    r"|unaware|oblivious|miss(?:es|ed|ing)|without (?:noticing|seeing|hearing|realis\w+|realiz\w+)"
    r"|too \w+ [^.]*\bto (?:notice|see|hear|feel|smell)|remains? (?:asleep|focused|engrossed))\b"
)
_PERCEIVES = re.compile(
    r"\b(?:see|saw|seen|notic|hear|observ|witness|spot|feel|felt|smell|tast|learn|discover|reali[sz]"
    r"|sens|overhear|watch|detect|perceiv|catch|caught|listen|read|check|find|found|receiv|inspect"
    r"|examin|recogni[sz]|experienc|aware|inform|told|look|know|attention|miss|unaware|oblivious)"
)


_OPENS_WITH_PERCEPT = re.compile(
    r"(?:[\w.']+ ){1,2}(?:(?:does|did|do) ?n[o']t|miss(?:es|ed)|(?:is|was|remains) (?:\w+ )?(?:too"
    r"|unaware|focused)"
    r"|(?:notic|see|saw|hear|listen|observ|witness|spot|catch|caught|reali[sz]|feel|smell)(?:e?s|e?d|e|ted)?)\b"
)


class Turn(NamedTuple):
    before: list[str]
    event: list[str]
    percept: str | None  # the sentence that says whether the agent noticed
    is_noticed: bool | None
    later: list[str]  # what the agent did afterwards

    @property
    def is_only_percept(self) -> bool:
        """Whether the last sentence tells first of what the agent took in, and not of a deed."""
        return bool(self.percept and _OPENS_WITH_PERCEPT.match(self.percept))

    def reading(self) -> list[Sentence]:
        said = (
            [Sentence(self.percept, "noticed" if self.is_noticed else "not noticed")]
            if self.percept
            else []
        )
        return [
            *(Sentence(text, "background") for text in self.before),
            *(Sentence(text, "event") for text in self.event),
            *said,
            *(Sentence(text, "action") for text in self.later),
        ]


def read_turn(story: str, agent: str | None) -> Turn | None:
    """None unless the story ends with a percept, or tells of something apart from the agent."""
    texts = split_sentences(story)
    kinds = sentence_kinds(texts, agent)
    if len(texts) < 2:
        return None
    last = texts[-1]
    denial, percept = _DENIES.search(last), _PERCEIVES.search(last)
    is_about_agent = kinds[-1] != "event" or bool(agent and agent.split()[-1] in last)
    # "Sees that it is not there" is a percept; "does not see" is none.
    is_missed = denial and (
        not percept
        or denial.start() <= percept.start()
        or ("not" in denial[0] and _PERCEIVES.search(last, denial.end()))
    )
    if is_about_agent and (percept or denial) and len(texts) > 2:
        is_noticed = not is_missed or (kinds[-1] == "percept" and " but " not in last)
        return Turn(texts[:-2], texts[-2:-1], last, is_noticed, [])
    events = [index for index, kind in enumerate(kinds) if kind == "event"]
    if not events or events[-1] == len(texts) - 1:
        return None
    start = end = events[-1] + 1
    while start - 1 in events:
        start -= 1
    return Turn(texts[:start], texts[start:end], None, None, texts[end:])
