"""How agents choose and what they tend to want, as `bip fit` saves it and `bip infer` loads it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from bip.models.choice import Choice
from bip.policies.language import Policy
from bip.policies.worlds import AnyPolicy, Mixture, Planner, as_mixture
from tom_tasks.errors import InputError
from tom_tasks.files import read_records
from tom_tasks.files.record import Number, Schema

_Share = Annotated[Number, Field(ge=0, le=1)]
_Positive = Annotated[Number, Field(gt=0)]


class _Precision(Schema):
    rationality: Annotated[float, Field(ge=0)] | None = None
    temperature: _Positive | None = None


class Parameters(_Precision):
    """Those that are set replace the policy's own. Weights multiply a scenario's priors."""

    language_share: _Share | None = None
    lapse: _Share = 0.0
    switch: _Share = 0.0
    goal_weights: dict[str, _Positive] = Field(default_factory=dict)
    belief_weights: dict[str, _Positive] = Field(default_factory=dict)
    agents: dict[str, _Precision] = Field(default_factory=dict)

    def save(self, path: str | Path) -> None:
        content = {"format": "bip-parameters", "version": 1} | self.model_dump(exclude_none=True)
        partial = Path(f"{path}.partial")
        partial.write_text(f"{json.dumps(content, indent=2)}\n", encoding="utf-8")
        partial.replace(path)


class _ParameterFile(Parameters):
    format: Literal["bip-parameters"] = "bip-parameters"
    version: Annotated[int, Field(ge=1, le=1)] = 1


ParameterSource = Parameters | str | Path | None


def as_parameters(source: ParameterSource) -> Parameters:
    if source is None or isinstance(source, Parameters):
        return source or Parameters()
    record, *others = read_records(Path(source).expanduser(), _ParameterFile.model_fields, ())
    if others:
        raise InputError("there is more than one set of parameters", place=others[0].place())
    stored = record.validate(_ParameterFile)
    return Parameters(**{key: getattr(stored, key) for key in Parameters.model_fields})


class Behaviour(NamedTuple):
    """A policy with the parameters applied, for one agent."""

    policy: Mixture
    parameters: Parameters

    @property
    def choice(self) -> Choice:
        planner, language, share = self.policy.planner, self.policy.language, self.policy.share
        return Choice(planner.rationality, language.temperature, share, self.parameters.lapse)


def behaviour(
    policy: AnyPolicy | None, parameters: Parameters, agent: str | None = None
) -> Behaviour:
    given, own = as_mixture(policy), parameters.agents.get(agent or "", _Precision())

    def first(*values: float | None) -> float:
        return next(value for value in values if value is not None)

    rationality = first(own.rationality, parameters.rationality, given.planner.rationality)
    temperature = first(own.temperature, parameters.temperature, given.language.temperature)
    # Asking for the planner alone, or the language model alone, outranks a fitted share.
    is_pure = isinstance(policy, Planner | Policy)
    share = given.share if is_pure else first(parameters.language_share, given.share)
    language = Policy(given.language.prompts, temperature)
    return Behaviour(Mixture(Planner(rationality), language, share), parameters)


def reweighted(
    prior: np.ndarray, traits: Mapping[str, np.ndarray], weights: Mapping[str, float]
) -> np.ndarray:
    for name in sorted(traits.keys() & weights.keys()):
        prior = prior * weights[name] ** traits[name]
    return prior / prior.sum()
