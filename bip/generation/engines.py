"""The writer and the judge that the generator receives as callables."""

import functools
from collections.abc import Sequence

from bip.models.lm.language_model import ModelSource, as_model
from bip.plans import run_plans
from bip.reasoning.direct import plan_direct
from bip.sampling import Temperature, sample_many
from tom_tasks.datasets import Problem
from tom_tasks.generation.infilling import Writer
from tom_tasks.generation.scenarios import Scenario
from tom_tasks.generation.search import Judge

_LONGEST_LINE = 32  # tokens
_TEMPERATURE = 0.8


def writer(source: ModelSource, seed: int) -> Writer:
    @functools.cache
    def ends() -> set[int]:
        tokenizer = as_model(source).tokenizer
        return {*tokenizer.tokens_with("\n"), *tokenizer.end_tokens}

    def write(prompts: Sequence[str], samples: int) -> list[list[str]]:
        drawn = sample_many(
            list(prompts),
            Temperature(_TEMPERATURE),
            samples=samples,
            max_new_tokens=_LONGEST_LINE,
            raw=True,
            seed=seed,
            model=as_model(source),
            end_tokens=ends(),
        )
        return [[sample.text for sample in own] for _, own in sorted(drawn, key=lambda d: d[0])]

    return write


def judge(source: ModelSource) -> Judge:
    def chances(scenarios: Sequence[Scenario]) -> list[list[float]]:
        listed = [scenario.items("scenario") for scenario in scenarios]
        problems = [
            Problem(story=item["story"], question=item["question"], choices=item["choices"])
            for items in listed
            for item in items
        ]
        answers = run_plans(source, [("a scenario", plan_direct(p)) for p in problems])
        return [[next(answers).probabilities[item["answer"]] for item in items] for items in listed]

    return chances
