"""Choosing a method, and asking one question."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import LanguageModel, ModelSource, as_model
from bip.plans import Plan, run_plans
from bip.policies.worlds import AnyPolicy
from bip.reasoning import sampled
from bip.reasoning.answer import Answer
from bip.reasoning.direct import plan_direct
from bip.reasoning.household import plan_household, scorer
from bip.reasoning.inverse import plan_inverse
from bip.reasoning.sampled import Reasoning
from bip.scenarios.parameters import Behaviour, ParameterSource, as_parameters, behaviour
from bip.scoring import Progress
from tom_tasks.datasets import Problem
from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import Record
from tom_tasks.household.judgements import Score
from tom_tasks.household.reading import read_household
from tom_tasks.language.questions import read_question
from tom_tasks.language.sentences import content_words

_METHODS = ("auto", "inverse", "direct", *sampled.METHODS)


def ask(
    story: str,
    question: str,
    choices: Sequence[str],
    *,
    rules: Mapping[str, Any] | Sequence[str] | None = None,
    method: str = "auto",
    model: ModelSource = DEFAULT_MODEL,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    reasoning: Reasoning | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Answer:
    """Answer a question about what someone in a story believes, wants or will do."""
    given = {"story": story, "question": question, "choices": choices, "rules": rules}
    problem = Record(given).validate(Problem)
    solver = Solver(
        method, behaviour(policy, as_parameters(parameters)), reasoning or Reasoning(), seed
    )
    return next(solver.solve(as_model(model), [("the story", problem)], progress))


def require_method(method: str) -> None:
    if method not in _METHODS:
        raise InputError(f"unknown method {quoted(method)}", suggest(method, _METHODS))


@dataclass(frozen=True)
class Solver:
    """A method with its settings."""

    method: str
    acting: Behaviour
    reasoning: Reasoning
    seed: int

    def __post_init__(self) -> None:
        require_method(self.method)

    def solve(
        self, model: LanguageModel, named: Sequence[tuple[str, Problem]], progress: Progress | None
    ) -> Iterator[Answer]:
        """The names are for messages alone."""
        problems = [problem for _, problem in named]
        if rules := dict.fromkeys(rule for problem in problems for rule in problem.rules):
            warnings.warn(f"no method uses these rules: {', '.join(rules)}", stacklevel=1)
        writes_answer = self.method == "direct" and self.reasoning.read == "generated"
        if self.method in sampled.METHODS or writes_answer:
            plans = sampled.plan_sampled(
                model, problems, self.method, self.reasoning, self.seed, progress
            )
        else:
            score = scorer(model)
            plans = [self._plan(problem, model, score) for problem in problems]
        names = [name for name, _ in named]
        return run_plans(model, list(zip(names, plans, strict=True)), progress)

    def _plan(self, problem: Problem, model: LanguageModel, score: Score) -> Plan[Answer]:
        if self.method != "direct" and (reading := read_household(problem, score)):
            try:
                return plan_household(problem, reading, self.acting, model)
            except ModelError as error:
                warnings.warn(f"the story was misread as a search ({error})", stacklevel=1)
        if self.method == "direct" or (self.method == "auto" and _can_be_looked_up(problem)):
            return plan_direct(problem)
        return plan_inverse(problem, self.acting.policy.language)


def _can_be_looked_up(problem: Problem) -> bool:
    """Whether the question names no state of mind, and the story has the words of a choice."""
    if read_question(problem.question, problem.choices).topic != "other":
        return False
    told = content_words(problem.story)
    return any(content_words(choice) <= told for choice in problem.choices)
