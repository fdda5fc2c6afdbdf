"""Methods that go through the mental simulator: alone, or to prepare the model's prompt."""

from dataclasses import replace

from bip.plans import Plan
from bip.reasoning.answer import Answer
from bip.reasoning.direct import plan_direct
from tom_tasks.datasets import Problem
from tom_tasks.language.perspective import Sentence, read_perspective
from tom_tasks.language.questions import read_question
from tom_tasks.language.sentences import join_passages
from tom_tasks.stories.solving import Solution
from tom_tasks.stories.views import known_sentences, view_problem


def simulator_answer(problem: Problem, solution: Solution) -> Answer:
    """Exact, given the reading."""
    story, stating = solution.story, solution.choices
    return Answer(
        {choice: (choice in stating) / len(stating) for choice in problem.choices},
        "simulator",
        next(iter(solution.query.chain), None),
        [Sentence(sentence.text, story.role(sentence)) for sentence in story.sentences],
        scenario=story.scenario() | {"questions": [str(solution.query.whole)]},
        because=solution.explanation(),
    )


def plan_simtom(problem: Problem, solution: Solution | None) -> Plan[Answer]:
    """Ask the model, of the part of the story that the first agent in the question knows."""
    if solution:
        agent = next(iter(solution.query.chain), None)
        known = known_sentences(solution.story, agent)
        reading = [Sentence(text, "known" if is_known else "missed") for text, is_known in known]
    else:
        agent = read_question(problem.question, problem.choices, problem.story).agent
        reading = read_perspective(problem.story, agent)
    story = join_passages(s.text for s in reading if s.role != "missed") or problem.story
    return plan_direct(problem.model_copy(update={"story": story})).then(
        lambda answer: replace(answer, method="simtom", agent=agent, reading=reading)
    )


def plan_symbolic(problem: Problem, solution: Solution | None) -> Plan[Answer]:
    """Ask the model a plain question, of the world as the last agent in the chain sees it."""
    if solution is None:
        return plan_simtom(problem, None)
    story, question = view_problem(solution, problem.question)
    exact = simulator_answer(problem, solution)
    return plan_direct(problem.model_copy(update={"story": story, "question": question})).then(
        lambda asked: replace(
            exact, probabilities=asked.probabilities, method="symbolic", because=[story, question]
        )
    )
