"""Inverse planning with helping and hindering as the agent's goals."""

import numpy as np

from bip.models.choice import log_sum
from bip.models.social import STANCES, social_log_policy
from bip.reasoning.answer import Answer
from tom_tasks.datasets import Problem
from tom_tasks.household.interactions import Hypothesis, Interaction

# What the action and its alternative are worth to the partner, if the agent takes the action to
# harm the partner, and if to serve it.
_BENEFITS = np.array([[0.0, 1.0], [1.0, 0.0]])


def social_answer(problem: Problem, interaction: Interaction, rationality: float) -> Answer:
    table = social_log_policy(_BENEFITS, rationality)[..., 0]

    def log_likelihood(hypothesis: Hypothesis) -> float:
        """What a hypothesis leaves open is averaged over."""
        stance, view = hypothesis
        rows = table if stance is None else table[[list(STANCES).index(stance)]]
        cells = rows if view is None else rows[:, [int(view)]]
        return log_sum(cells).item() - np.log(cells.size)

    scores = np.array(list(map(log_likelihood, interaction.hypotheses)))
    scores = -scores if interaction.asks_least else scores
    shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
    probabilities = dict(zip(problem.choices, shares, strict=True))
    return Answer(probabilities, "inverse", because=[interaction.because])
