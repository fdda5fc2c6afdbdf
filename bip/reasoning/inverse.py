"""Inverse planning: each choice is a hypothesis, weighed by how well it explains the action."""

from collections import Counter
from dataclasses import replace

from bip.inference import Posterior
from bip.plans import Plan
from bip.policies import Policy
from bip.reasoning.answer import Answer
from bip.reasoning.direct import plan_direct
from bip.scenarios.prose import plan_posterior
from bip.scenarios.schema import Scenario
from tom_tasks.datasets import Problem
from tom_tasks.language.contested import mark_contested
from tom_tasks.language.perspective import Sentence, read_perspective
from tom_tasks.language.questions import Question
from tom_tasks.language.sentences import join_passages, tidy


def plan_inverse(problem: Problem, question: Question, policy: Policy) -> Plan[Answer]:
    reading = read_perspective(problem.story, question.agent)
    action = _passage(reading, "action")
    if not action or question.topic == "action":
        # With no action to explain, the choices are judged by what the agent has perceived.
        perceived = _passage(reading, "background", "action") or problem.story
        return plan_direct(problem.model_copy(update={"story": perceived})).then(
            lambda answer: replace(answer, method="inverse", agent=question.agent, reading=reading)
        )
    latent = "goal" if question.topic == "goal" else "belief"
    reading = mark_contested(reading, question)
    # Two choices may come to one statement, as "Yes" and "yes" do. They share its probability.
    choices_saying = Counter(map(tidy, question.statements))
    scenario = Scenario.model_validate(
        {
            "context": _passage(reading, "background"),
            f"{latent}s": choices_saying,
            "actions": [action],
        }
    )

    def answer(posterior: Posterior) -> Answer:
        marginal = posterior.marginal(latent)
        shares = [marginal[text] / choices_saying[text] for text in map(tidy, question.statements)]
        probabilities = dict(zip(problem.choices, shares, strict=True))
        return Answer(probabilities, "inverse", question.agent, reading, posterior)

    return plan_posterior(scenario, policy).then(answer)


def _passage(reading: list[Sentence], *roles: str) -> str:
    return join_passages(sentence.text for sentence in reading if sentence.role in roles)
