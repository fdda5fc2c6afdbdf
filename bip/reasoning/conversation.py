"""Beliefs after a conversation, from who was there for what."""

from bip.reasoning.answer import Answer
from tom_tasks.datasets import Problem
from tom_tasks.language.conversations import Access
from tom_tasks.language.perspective import Sentence


def conversation_answer(problem: Problem, access: Access) -> Answer:
    shares = [weight / sum(access.weights) for weight in access.weights]
    reading = [
        Sentence(f"{turn.speaker}: {turn.text}", "heard" if access.is_heard(turn) else "missed")
        for turn in access.turns
    ]
    return Answer(
        dict(zip(problem.choices, shares, strict=True)), "presence", access.listeners[0], reading
    )
