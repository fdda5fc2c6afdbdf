"""What an agent believes or will do after an event, with "did it notice?" as a latent variable.

P(choice) = sum over n of P(n | the story, later actions) P(choice | n). A small model follows the
world rather than the agent, so P(choice | n) rests on contrasts between views of the story.
"""

import re
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from bip.plans import Plan, ready, together
from bip.reasoning.answer import Answer
from tom_tasks.datasets import Problem
from tom_tasks.language.noticing import Turn
from tom_tasks.language.questions import Question
from tom_tasks.language.sentences import as_sentence, content_words, join_passages, tidy

FEATURES = ("news", "background", "routine", "new words", "old words")
# By topic, and whether the agent noticed. benchmarks/noticing.py fits them.
WEIGHTS = {
    ("belief", True): (0.11, 0.12, 0.0, 5.95, 1.84),
    ("belief", False): (-0.15, 0.18, 0.0, -1.5, 2.58),
    ("action", True): (0.29, 0.07, 0.13, 0.71, -0.25),
    ("action", False): (-0.21, 0.03, 0.95, 2.07, 1.6),
}
_STATED = 0.99  # the probability that an agent noticed, if the story says so
_ASKS_AWARENESS = re.compile(
    r"^(?:is|was|does|did|has)\b.*\b(?:aware|know|notice[sd]?|reali[sz]e)\b", re.I
)


def asks_awareness(problem: Problem) -> bool:
    choices = sorted(choice.lower().strip(" .") for choice in problem.choices)
    return choices == ["no", "yes"] and bool(_ASKS_AWARENESS.match(tidy(problem.question)))


def plan_noticing(problem: Problem, question: Question, turn: Turn) -> Plan[Answer]:
    topic = "action" if question.topic == "action" else "belief"

    def answer(shares: Sequence[float], noticed: float) -> Answer:
        probabilities = dict(zip(problem.choices, map(float, shares), strict=True))
        reason = f"P({question.agent or 'the agent'} noticed) = {noticed:.2f}"
        return Answer(probabilities, "inverse", question.agent, turn.reading(), because=[reason])

    latent = _plan_noticed(turn, question.agent or "The person")
    if asks_awareness(problem):
        is_yes = [choice.lower().startswith("y") for choice in problem.choices]
        return latent.then(lambda p: answer([p if yes else 1 - p for yes in is_yes], p))

    def mix(parts: list[np.ndarray]) -> Answer:
        noticed, features = float(parts[0]), parts[1]
        scores = np.stack([features @ WEIGHTS[topic, value] for value in (True, False)])
        given = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        return answer(np.array([noticed, 1 - noticed]) @ given, noticed)

    return together([latent.then(np.asarray), plan_features(problem, question, turn)]).then(mix)


def plan_features(
    problem: Problem, question: Question, turn: Turn
) -> Plan[Float[np.ndarray, "choice feature"]]:
    """How much the event and its background favour each choice, and how routine that is."""
    is_action = question.topic == "action"
    statements = _deeds(problem, question) if is_action else question.statements
    before = [*turn.before, *turn.later]
    news = [*turn.event, *([turn.percept] if turn.percept and turn.is_noticed else [])]
    views = [before[:1], before, [*turn.before, *news, *turn.later]]
    if is_action:
        views += [[*before, "All is as expected."], [*before, "But something has gone wrong."]]
    words = [content_words(statement) for statement in statements]
    own = [each - set.intersection(*words) for each in words]
    old = content_words(" ".join(before))
    overlaps = [
        [len(each & told) / max(len(each), 1) for each in own]
        for told in (content_words(" ".join(news)) - old, old)
    ]

    def features(scores: Float[np.ndarray, " pair"]) -> Float[np.ndarray, "choice feature"]:
        opening, earlier, after, *outlooks = scores.reshape(len(views), -1)
        routine = outlooks[0] - outlooks[1] if outlooks else np.zeros(len(statements))
        return np.stack([after - earlier, earlier - opening, routine, *overlaps], axis=1)

    pairs = [(join_passages(view), f" {text}") for view in views for text in statements]
    return Plan(pairs, features)


def _deeds(problem: Problem, question: Question) -> list[str]:
    """As sentences: "pay for it" becomes "Mary will pay for it."."""
    agent = question.agent or "They"
    choices = map(tidy, problem.choices)
    return [as_sentence(f"{agent} will {c}" if c[:1].islower() else c) for c in choices]


def _plan_noticed(turn: Turn, agent: str) -> Plan[float]:
    """Where the story does not say, the agent's later actions are the evidence."""
    if turn.is_noticed is not None:
        return ready(_STATED if turn.is_noticed else 1 - _STATED)
    told, name = join_passages([*turn.before, *turn.event]), agent[:1].upper() + agent[1:]
    contexts = (f"{told} {name} knows this.", f"{told} {name} has no idea of this.")
    pairs = [(context, f" {join_passages(turn.later)}") for context in contexts]
    return Plan(pairs, lambda scores: float(np.exp(scores[0] - np.logaddexp(*scores))))
