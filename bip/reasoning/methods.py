"""Choosing a method, and asking one question."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, when_needed
from bip.plans import Plan, ready, run_plans
from bip.policies.worlds import AnyPolicy
from bip.reasoning import sampled
from bip.reasoning.answer import Answer
from bip.reasoning.conversation import conversation_answer
from bip.reasoning.direct import plan_direct
from bip.reasoning.household import plan_household, scorer
from bip.reasoning.inverse import plan_inverse
from bip.reasoning.noticing import asks_awareness, plan_noticing
from bip.reasoning.sampled import Reasoning
from bip.reasoning.simulated import plan_simtom, plan_symbolic, simulator_answer
from bip.reasoning.social import social_answer
from bip.scenarios.parameters import Behaviour, ParameterSource, as_parameters, behaviour
from bip.scoring import Progress, count_tokens
from tom_tasks.datasets import Problem
from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import Record
from tom_tasks.household.interactions import read_interaction
from tom_tasks.household.reading import read_household
from tom_tasks.language.conversations import read_access
from tom_tasks.language.noticing import read_turn
from tom_tasks.language.perspective import read_perspective
from tom_tasks.language.questions import read_question
from tom_tasks.language.sentences import content_words
from tom_tasks.minds.rules import read_rules
from tom_tasks.stories.reading import UNREAD
from tom_tasks.stories.solving import StorySolver

_METHODS = ("auto", "inverse", "direct", "simtom", "symbolic", *sampled.METHODS)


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
    warn_of_unknown_rules([problem])
    answer = Session(solver, model).solve_and_count([("the story", problem)], progress)[0][0]
    for sentence in answer.reading if answer.method in ("simulator", "symbolic") else ():
        if sentence.role == UNREAD:
            warnings.warn(f"this sentence was not read: {quoted(sentence.text)}", stacklevel=1)
    return answer


def require_method(method: str) -> None:
    if method not in _METHODS:
        raise InputError(f"unknown method {quoted(method)}", suggest(method, _METHODS))


def warn_of_unknown_rules(problems: Sequence[Problem]) -> None:
    if unknown := dict.fromkeys(name for p in problems for name in read_rules(p.rules)[1]):
        warnings.warn(f"no method uses these rules: {', '.join(unknown)}", stacklevel=1)


@dataclass(frozen=True)
class Solver:
    """A method with its settings."""

    method: str
    acting: Behaviour
    reasoning: Reasoning
    seed: int

    def __post_init__(self) -> None:
        require_method(self.method)

    @property
    def samples(self) -> bool:
        writes_answer = self.method == "direct" and self.reasoning.read == "generated"
        return self.method in sampled.METHODS or writes_answer


class Session:
    """A solver with its model, which is loaded only if an answer needs it.

    It picks a way to answer each problem by what it can read of it.
    """

    def __init__(self, solver: Solver, model: ModelSource) -> None:
        self._solver, self._model = solver, when_needed(model)
        self._method, self._acting = solver.method, solver.acting
        self._score = scorer(self._model)
        self._stories = StorySolver(self._score)

    def solve_and_count(
        self, named: Sequence[tuple[str, Problem]], progress: Progress | None
    ) -> list[tuple[Answer, int]]:
        """Each answer, with the tokens that were scored for it. The names are for messages."""
        solver, problems = self._solver, [problem for _, problem in named]
        if solver.samples:
            settings = solver.method, solver.reasoning, solver.seed
            plans = sampled.plan_sampled(self._model(), problems, *settings, progress)
        else:
            plans = list(map(self._plan, problems))
        names = [name for name, _ in named]
        answers = list(run_plans(self._model, list(zip(names, plans, strict=True)), progress))
        counts = [count_tokens(self._model(), plan.pairs) if plan.pairs else 0 for plan in plans]
        return list(zip(answers, counts, strict=True))

    def _plan(self, problem: Problem) -> Plan[Answer]:
        method = self._method
        if method == "direct":
            return plan_direct(problem)
        told = problem.story, problem.question, problem.choices, problem.rules
        if method != "inverse":
            solution = self._stories.solve(*told)
            if method != "auto":
                return (plan_simtom if method == "simtom" else plan_symbolic)(problem, solution)
            if solution and not solution.is_belied():
                return ready(simulator_answer(problem, solution))
            if access := read_access(*told[:3]):
                return ready(conversation_answer(problem, access))
        if interaction := read_interaction(*told[:3]):
            return ready(social_answer(problem, interaction, self._acting.choice.rationality))
        return self._as_search(problem) or self._as_prose(problem)

    def _as_search(self, problem: Problem) -> Plan[Answer] | None:
        if reading := read_household(problem, self._score):
            try:
                return plan_household(problem, reading, self._acting, self._model)
            except ModelError as error:
                warnings.warn(f"the story was misread as a search ({error})", stacklevel=1)
        return None

    def _as_prose(self, problem: Problem) -> Plan[Answer]:
        question = read_question(problem.question, problem.choices, problem.story)
        told = content_words(problem.story)
        can_be_looked_up = any(content_words(choice) <= told for choice in problem.choices)
        if self._method == "auto" and question.topic == "other" and can_be_looked_up:
            return plan_direct(problem)
        if turn := read_turn(problem.story, question.agent):
            roles = [sentence.role for sentence in read_perspective(problem.story, question.agent)]
            # A deed shows a belief better than anything that the agent may have noticed.
            is_explained = (
                question.topic != "action" and "action" in roles and not turn.is_only_percept
            )
            # A small model judges what was in view better than what a routine deed gives away.
            if self._method == "auto" and asks_awareness(problem) and turn.is_noticed is None:
                return plan_direct(problem)
            if asks_awareness(problem) or (
                question.topic in ("belief", "action") and not is_explained
            ):
                return plan_noticing(problem, question, turn)
        return plan_inverse(problem, question, self._acting.policy.language)
