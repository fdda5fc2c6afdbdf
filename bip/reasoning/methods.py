"""Choosing a method, and asking one question."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model
from bip.plans import Plan, run_plans
from bip.policies import Policy
from bip.reasoning.answer import Answer
from bip.reasoning.direct import plan_direct
from bip.reasoning.inverse import plan_inverse
from bip.scoring import Progress
from tom_tasks.datasets import Problem
from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import Record
from tom_tasks.language.questions import read_question

_METHODS = ("auto", "inverse", "direct")


def ask(
    story: str,
    question: str,
    choices: Sequence[str],
    *,
    rules: Mapping[str, Any] | Sequence[str] | None = None,
    method: str = "auto",
    model: ModelSource = DEFAULT_MODEL,
    policy: Policy | None = None,
    progress: Progress | None = None,
) -> Answer:
    """Answer a question about what someone in a story believes, wants or will do."""
    given = {"story": story, "question": question, "choices": choices, "rules": rules}
    plan = plan_answer(Record(given).validate(Problem), method, policy or Policy())
    return next(run_plans(as_model(model), [("the story", plan)], progress))


def require_method(method: str) -> None:
    if method not in _METHODS:
        raise InputError(f"unknown method {quoted(method)}", suggest(method, _METHODS))


def plan_answer(problem: Problem, method: str, policy: Policy) -> Plan[Answer]:
    require_method(method)
    if problem.rules:
        warnings.warn(f"no method uses these rules: {', '.join(problem.rules)}", stacklevel=1)
    if method == "auto":
        # A question about the world, not a mind, needs the whole story.
        about_a_mind = read_question(problem.question, problem.choices).topic != "other"
        method = "inverse" if about_a_mind else "direct"
    return plan_inverse(problem, policy) if method == "inverse" else plan_direct(problem)
