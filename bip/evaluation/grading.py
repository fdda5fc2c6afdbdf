"""Grading independent samples: pass@k, and the majority's vote."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from bip.evaluation.accuracy import wilson_interval
from tom_tasks.language.answers import final_answer, plain

Grader = Callable[[str, str], bool]
"""Whether a sample's text is right, given the prompt's answer."""

Extractor = Callable[[str], str | None]
"""The answer in a sample's text, for the vote."""


def same_final_answer(text: str, answer: str) -> bool:
    return final_answer(text) == plain(answer)


def pass_at_k(samples: int, right: int, k: int) -> float:
    """The chance that some of k samples is right, estimated without bias from more of them."""
    return 1 - math.comb(samples - right, k) / math.comb(samples, k)


def grade(
    texts: Sequence[str], answer: str | None, grader: Grader, extract: Extractor
) -> dict[str, Any]:
    """One prompt's vote and, if it has an answer, its grades. A tie goes to the earlier sample."""
    answers = [extract(text) for text in texts]
    votes = Counter(found for found in answers if found is not None)
    majority = votes.most_common(1)[0][0] if votes else None
    if answer is None:
        return {"majority": majority}
    correct = [bool(grader(text, answer)) for text in texts]
    won = majority is not None and correct[answers.index(majority)]
    return {"majority": majority, "correct": correct, "majority_correct": won}


def summarise(grades: Sequence[dict[str, Any]]) -> dict[str, Any]:
    graded = [entry for entry in grades if "correct" in entry]
    summary: dict[str, Any] = {"n": len(grades), "graded": len(graded)}
    if graded:
        samples, won = len(graded[0]["correct"]), sum(g["majority_correct"] for g in graded)
        sizes = sorted({samples, *(2**power for power in range(samples.bit_length()))})
        summary["pass_at_k"] = {
            str(k): sum(pass_at_k(samples, sum(g["correct"]), k) for g in graded) / len(graded)
            for k in sizes
        }
        summary["majority_accuracy"] = won / len(graded)
        summary["majority_interval"] = wilson_interval(won, len(graded))
    return summary
