"""Reason first, then answer. These methods differ only in the sampler that writes the reasoning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float

from bip.models.errors import require_positive
from bip.models.lm.language_model import LanguageModel
from bip.plans import Plan
from bip.reasoning.answer import Answer
from bip.sampling import SMC, Anneal, Exponential, Greedy, Power, Temperature, sample_many
from bip.sampling.batch import DEFAULT_GIGABYTES
from bip.sampling.chain import Sampler
from bip.scoring import Chat, Progress
from tom_tasks.datasets import Problem
from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.language.answers import list_choices, named_choice
from tom_tasks.language.sentences import join_passages, tidy

METHODS = ("cot", "power-low", "power-high", "anneal", "smc", "vote")
_READS = ("scored", "generated")
_VOTE_TEMPERATURE = 0.7


@dataclass(frozen=True)
class Reasoning:
    """Settings of the methods that reason first.

    `read` is "scored", to score the choices after the reasoning, or "generated", to take the
    answer that the model wrote.
    """

    max_new_tokens: int = 512
    blocks: int = 16
    steps: int = 10
    particles: int = 16
    read: str = "scored"
    memory: float = DEFAULT_GIGABYTES

    def __post_init__(self) -> None:
        require_positive(**{key: value for key, value in vars(self).items() if key != "read"})
        if self.read not in _READS:
            raise InputError(f"unknown way to read {quoted(self.read)}", suggest(self.read, _READS))


def reasoning_prompt(problem: Problem, step_by_step: bool = True) -> Chat:
    story = join_passages(tidy(problem.story).splitlines())
    request = (
        'Think step by step. Then write "Answer:" and your choice.'
        if step_by_step
        else 'Write only "Answer:" and your choice.'
    )
    question = f"Question: {tidy(problem.question)}\n{list_choices(problem.choices)}"
    # Small models skip the reasoning unless their reply is begun for them.
    reply = "Let's think step by step." if step_by_step else ""
    return Chat((("user", f"{story}\n\n{question}\n\n{request}"),), reply)


def plan_sampled(
    model: LanguageModel,
    problems: Sequence[Problem],
    method: str,
    settings: Reasoning,
    seed: int,
    progress: Progress | None,
) -> list[Plan[Answer]]:
    """Samples all the reasoning now, as one batch, and plans the reading of it."""
    prompts = [reasoning_prompt(problem, step_by_step=method != "direct") for problem in problems]
    # Equal compute: a step redraws half of the text so far, which grows evenly over the blocks.
    voters = round(1 + settings.steps * (settings.blocks + 1) / 4)
    written = dict(
        sample_many(
            prompts,
            _sampler(method, settings),
            samples=voters if method == "vote" else 1,
            max_new_tokens=settings.max_new_tokens,
            seed=seed,
            model=model,
            memory=settings.memory,
            progress=progress,
        )
    )
    return [
        _plan_reading(problem, prompts[i], [s.text for s in written[i]], method, settings.read)
        for i, problem in enumerate(problems)
    ]


def _sampler(method: str, settings: Reasoning) -> Sampler:
    schedule, sizes = Exponential(), (settings.blocks, settings.steps)
    return {
        "direct": Greedy(),
        "cot": Greedy(),
        "power-low": Power(1 / schedule.end, *sizes),
        "power-high": Power(1 / schedule.start, *sizes),
        "anneal": Anneal(schedule, *sizes),
        "smc": SMC(1 / schedule.end, settings.particles),
        "vote": Temperature(_VOTE_TEMPERATURE),
    }[method]


def _plan_reading(
    problem: Problem, prompt: Chat, texts: list[str], method: str, read: str
) -> Plan[Answer]:
    choices = problem.choices

    def answer(shares: Float[np.ndarray, " choice"]) -> Answer:
        probabilities = (shares / (shares.sum() or 1)).tolist()
        return Answer(dict(zip(choices, probabilities, strict=True)), method, reasoning=texts)

    if read == "generated":
        named = [named_choice(text, choices) for text in texts]
        return Plan([], lambda _: answer(np.array([named.count(c) for c in choices], float)))

    def from_scores(scores: Float[np.ndarray, " pair"]) -> Answer:
        by_text = scores.reshape(len(texts), len(choices))
        probabilities = np.exp(by_text - np.logaddexp.reduce(by_text, axis=1, keepdims=True))
        if len(texts) == 1:
            return answer(probabilities[0])
        votes = np.bincount(by_text.argmax(axis=1), minlength=len(choices))
        return answer(votes + 1e-6 * probabilities.mean(axis=0))  # which only breaks ties

    contexts = [replace(prompt, reply=f"{prompt.reply}{text}\nAnswer:") for text in texts]
    return Plan([(c, f" {tidy(choice)}") for c in contexts for choice in choices], from_scores)
