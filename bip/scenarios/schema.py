"""What a scenario holds, and its limits."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from tom_tasks.errors import quoted
from tom_tasks.files.record import Schema, Text, as_number, refusal, require_distinct

MAX_HYPOTHESES = 4096
MAX_LATENTS = 12
MAX_STEPS = 1000
MAX_OPTIONS = 256
MAX_SCORES = 200_000  # hypotheses x (actions, alternatives and candidates)
# Names that prompts and results use for something else.
_RESERVED = re.compile(
    r"goal|belief|context|mind|actions?|scenario|prior|proposed|probability|log_\w+|self"
)


def _weight(typed: Any, text: str) -> float:
    try:
        weight = as_number(typed)
    except PydanticCustomError as error:
        if "ambiguous" in error.message():
            raise refusal(
                f"the weight {typed} is ambiguous", "write it without a comma", (text,)
            ) from None
        weight = math.nan
    if not weight >= 0:
        raise refusal(
            f"the weight of {quoted(text)} is {quoted(str(typed))}, not a number of 0 or more",
            "if the colon is part of the text, put quotes around the text",
            at=(text,),
        )
    return weight


def _as_weights(values: Any) -> Any:
    """A text or a list of texts has equal weights; `- text: weight` entries make a mapping."""
    values = [values] if isinstance(values, str) else values
    if isinstance(values, list | tuple):
        if all(isinstance(entry, Mapping) for entry in values):
            pairs = [pair for entry in values for pair in entry.items()]
        elif all(isinstance(entry, str | int | float) for entry in values):
            pairs = [(entry, 1) for entry in values]
        else:
            raise refusal(
                "some entries are plain text and others are not",
                "give a weight to all or none, and put quotes around text with a colon",
            )
    elif isinstance(values, Mapping):
        pairs = list(values.items())
    else:
        raise refusal("hypotheses must be a list of texts, or a mapping from text to weight")
    require_distinct(str(text) for text, _ in pairs)
    weights = {str(text): _weight(weight, str(text)) for text, weight in pairs}
    if weights and not any(weights.values()):
        raise refusal("every weight is zero, so no hypothesis is possible", "raise one above zero")
    return weights


def _as_list(values: Any) -> Any:
    return [values] if isinstance(values, str) else values


def _distinct(texts: tuple[str, ...]) -> tuple[str, ...]:
    require_distinct(texts)
    return texts


Weights = Annotated[dict[Text, float], BeforeValidator(_as_weights)]
Options = Annotated[
    tuple[Text, ...],
    Field(max_length=MAX_OPTIONS),
    BeforeValidator(_as_list),
    AfterValidator(_distinct),
]


class Step(Schema):
    """One thing that the agent observes, does, or misses."""

    observe: Text | None = None
    do: Text | None = None
    miss: Text | None = None
    alternatives: Options = ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(text is not None for text in (self.observe, self.do, self.miss)) != 1:
            raise refusal(
                'a step needs exactly one of "observe", "do" and "miss"', 'start each with "- "'
            )
        if self.alternatives and self.do is None:
            raise refusal('"alternatives" belong to a "do" step', at=("alternatives",))
        return self


def _labelled_step(step: Any) -> Any:
    if not isinstance(step, str):
        return step
    if labelled := re.fullmatch(r"\s*(observe|do|miss)\s*:(.*)", step, re.I | re.S):
        return {labelled[1]: labelled[2]}
    raise refusal(f"the step {quoted(step)} has no kind", 'start it with "observe:" or "do:"')


class Scenario(Schema):
    """A situation, what the agent might want and believe, and what it did."""

    id: Text | None = None
    agent: Text | None = None
    context: Text | None = None
    goals: Weights = Field(default_factory=dict)
    beliefs: Weights = Field(default_factory=dict)
    latents: dict[Text, Weights] = Field(default_factory=dict, max_length=MAX_LATENTS)
    actions: Annotated[
        tuple[Text, ...], Field(max_length=MAX_STEPS), BeforeValidator(_as_list)
    ] = ()
    steps: Annotated[
        tuple[Annotated[Step, BeforeValidator(_labelled_step)], ...], Field(max_length=MAX_STEPS)
    ] = ()
    alternatives: Options = ()
    candidates: Options = ()

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        for name, values in self.latents.items():
            if _RESERVED.fullmatch(name):
                raise refusal(f'a latent cannot be named "{name}"', "rename it", ("latents", name))
            if not values:
                raise refusal(f"{quoted(name)} has no values", "list some", ("latents", name))
        if self.actions and self.steps:
            raise refusal(
                'there are both "actions" and "steps", so their order is unknown',
                'move each action into "steps", as "do: ..."',
                at=("actions",),
            )
        deeds = [step for step in steps_of(self) if step.do]
        if not deeds and not self.candidates:
            raise refusal("the agent does nothing", 'add "actions", or "steps" with a "do"')
        hypotheses = math.prod(map(len, latents_of(self).values()))
        if hypotheses > MAX_HYPOTHESES:
            raise refusal(
                f"{hypotheses:,} joint hypotheses are over the limit of {MAX_HYPOTHESES:,}",
                "list fewer values, or fewer latents",
            )
        scores = hypotheses * (len(self.candidates) + sum(1 + len(d.alternatives) for d in deeds))
        if scores > MAX_SCORES:
            raise refusal(
                f"{scores:,} pairs of a hypothesis and an action are over the limit of"
                f" {MAX_SCORES:,}",
                "list fewer hypotheses, actions or alternatives",
            )
        return self


def latents_of(scenario: Scenario) -> dict[str, dict[str, float]]:
    named = {"goal": scenario.goals, "belief": scenario.beliefs, **scenario.latents}
    return {name: weights for name, weights in named.items() if weights}


def steps_of(scenario: Scenario) -> list[Step]:
    """Both spellings as steps, each deed with the alternatives that hold for it."""
    steps = scenario.steps or [Step(do=action) for action in scenario.actions]
    shared = {"alternatives": scenario.alternatives}
    return [s.model_copy(update=shared) if s.do and not s.alternatives else s for s in steps]
