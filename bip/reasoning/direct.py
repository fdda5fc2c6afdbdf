"""The baseline: ask the language model, and score each choice as its answer."""

import numpy as np
from jaxtyping import Float

from bip.plans import Plan
from bip.reasoning.answer import Answer
from tom_tasks.datasets import Problem
from tom_tasks.language.sentences import join_passages, tidy


def plan_direct(problem: Problem) -> Plan[Answer]:
    story = join_passages(tidy(problem.story).splitlines())
    prompt = f"{story}\nQuestion: {tidy(problem.question)}\nAnswer:"

    def answer(log_probs: Float[np.ndarray, " choice"]) -> Answer:
        probabilities = np.exp(log_probs - np.logaddexp.reduce(log_probs)).tolist()
        return Answer(dict(zip(problem.choices, probabilities, strict=True)), "direct")

    return Plan([(prompt, f" {tidy(choice)}") for choice in problem.choices], answer)
