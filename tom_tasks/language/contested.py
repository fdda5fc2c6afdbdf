"""The part of a story that would give a hypothesis' content away, or contradict it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tom_tasks.language.perspective import Sentence
from tom_tasks.language.questions import WANTS, Question
from tom_tasks.language.sentences import content_words

_DESIRE = re.compile(rf"^(?:\S+ ){{1,3}}(?:{WANTS}|goal|task|job)\b", re.I)


def mark_contested(reading: Sequence[Sentence], question: Question) -> list[Sentence]:
    """Set aside the background from where it takes up what the choices disagree on.

    Under a hypothesis, the agent acts on the world as the hypothesis has it, whatever the narrator
    knows. Later sentences go too, since they carry on with "it" and other words for the same
    thing. The opening sentence stays, to introduce the agent, and so does a stated desire.
    """
    words = [content_words(statement) for statement in question.statements]
    disputed = set.union(*words) - set.intersection(*words)
    marked, reached = list(reading[:1]), False
    for sentence in reading[1:]:
        is_desire = question.topic != "goal" and _DESIRE.match(sentence.text)
        if sentence.role == "background" and not is_desire:
            reached = reached or bool(content_words(sentence.text) & disputed)
            sentence = replace(sentence, role="contested") if reached else sentence
        marked.append(sentence)
    return marked
