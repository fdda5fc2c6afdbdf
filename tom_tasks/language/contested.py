"""The part of a story that would give a hypothesis' content away, or contradict it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tom_tasks.language.perspective import Sentence
from tom_tasks.language.questions import WANTS, Question
from tom_tasks.language.sentences import content_words

_DESIRE = re.compile(rf"^(?:\S+ ){{1,3}}(?:{WANTS}|goal|task|job)\b", re.I)
_CHANGE_OR_TRUTH = re.compile(
    r"\b(?:sudden\w*|unexpected\w*|however|meanwhile|overnight|while|during|caus(?:es|ed|ing)"
    r"|accident\w*|mistaken\w*|in (?:fact|reality|truth)|actually)\b|^(?:But|As|When|Just|Before)\b"
    r"|, \w+ing\b",
    re.I,
)


def mark_contested(reading: Sequence[Sentence], question: Question) -> list[Sentence]:
    """Set aside the background from where it takes up what the choices disagree on.

    Under a hypothesis, the agent acts on the world as the hypothesis has it, whatever the narrator
    knows. Later sentences go too, since they carry on with "it" and other words for the same
    thing. The opening sentence stays, to introduce the agent, and so does a stated desire.
    A story that only lays out the possibilities keeps them all, since the action may need them.
    """
    words = [content_words(statement) for statement in question.statements]
    disputed = set.union(*words) - set.intersection(*words)
    background = [s.text for s in reading if s.role == "background" and not _DESIRE.match(s.text)]
    mentioned = content_words(" ".join(background)) & disputed
    is_even_handed = sum(bool(mentioned & own) for own in words) > 1
    has_a_turn = any(s.role == "missed" for s in reading) or any(
        _CHANGE_OR_TRUTH.search(text) for text in background[1:]
    )
    if question.topic == "goal" or (is_even_handed and not has_a_turn):
        return list(reading)
    marked, reached = list(reading[:1]), False
    for sentence in reading[1:]:
        if sentence.role == "background" and not _DESIRE.match(sentence.text):
            reached = reached or bool(content_words(sentence.text) & disputed)
            sentence = replace(sentence, role="contested") if reached else sentence
        marked.append(sentence)
    return marked
