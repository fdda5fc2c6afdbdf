"""The goals and initial beliefs that an agent may have, and claims about them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import ModelError, require_known

MAX_MINDS = 20_000
CONFIDENT = 0.9  # the credence that a belief which favours one value sets aside for it

Weighted = Sequence[str] | Mapping[str, float]
Beliefs = Mapping[str, Mapping[str, float]]
"""Initial beliefs about one object by their names, each as weights on the object's values."""


class Thinks(NamedTuple):
    """The agent thinks that `about` has this value or, if not `holds`, that it does not.

    An agent that is unsure thinks neither.
    """

    about: str
    value: str
    holds: bool = True


Claim = str | Thinks
"""A goal's name, an initial belief's name, or what the agent thinks."""


class Factor(NamedTuple):
    """One object about which the agent has a belief."""

    values: tuple[str, ...]
    # Under the other goals, the belief about it is independent of the mind and its actions.
    is_held: Bool[np.ndarray, " goal"]


@dataclass(frozen=True)
class Minds:
    """Every pair of a goal and an initial belief."""

    goal_prior: Float[np.ndarray, " goal"]
    belief_prior: Float[np.ndarray, " belief"]
    goals: dict[str, Float[np.ndarray, " goal"]]  # by name: how far each goal is that one
    beliefs: tuple[str, ...]
    factors: dict[str, Factor]
    # Whether "belief" is about the goal's own object, so that a new goal brings a new belief.
    belief_follows_goal: bool = False
    # Where a goal is a degree of desire for each thing: those degrees, and what priors weigh.
    desires: dict[str, Float[np.ndarray, " goal"]] = field(default_factory=dict)
    traits: dict[str, Float[np.ndarray, " goal"]] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.goal_prior), len(self.belief_prior)

    def with_beliefs(self, count: int) -> "Minds":
        """The same goals, with so many numbered initial beliefs, all equally likely."""
        require_few_minds(len(self.goal_prior), count)
        names = tuple(f"belief {number}" for number in range(1, count + 1))
        return replace(self, belief_prior=np.full(count, 1 / count), beliefs=names)


def require_few_minds(goals: int, beliefs: int) -> None:
    if goals * beliefs > MAX_MINDS:
        raise ModelError(
            f"{goals:,} goals with {beliefs:,} initial beliefs are over the limit of"
            f" {MAX_MINDS:,} pairs",
            "list fewer goals, hidden things or beliefs",
        )


def named_prior(weighted: Weighted, kind: str) -> dict[str, float]:
    """Names with probabilities that sum to 1."""
    if isinstance(weighted, str) or not weighted:
        raise ModelError(f"the {kind} must be a list of names, or a mapping from name to weight")
    weights = dict(weighted) if isinstance(weighted, Mapping) else dict.fromkeys(weighted, 1.0)
    total = sum(weights.values())
    if len(weights) < len(weighted):
        raise ModelError(f"one of the {kind} is listed twice")
    if not 0 < total < np.inf or min(weights.values()) < 0:
        raise ModelError(f"the weights of the {kind} must be 0 or more, and not all 0")
    return {name: weight / total for name, weight in weights.items()}


def one_hot(names: Iterable[str]) -> dict[str, Float[np.ndarray, " name"]]:
    listed = list(names)
    return dict(zip(listed, np.eye(len(listed)), strict=True))


def credence_table(beliefs: Beliefs, values: Sequence[str]) -> Float[np.ndarray, "belief value"]:
    """No value gets exactly 0, so that an agent can recover from seeing what it had ruled out."""
    table = np.full((len(beliefs), len(values)), 1e-9)
    for row, (name, weights) in zip(table, beliefs.items(), strict=True):
        for value, credence in named_prior(weights, f'values of the belief "{name}"').items():
            row[values.index(require_known(value, values, "value"))] += credence
    return table / table.sum(axis=1, keepdims=True)


def thinks(
    credences: Float[np.ndarray, "belief value"], value: int, holds: bool
) -> Bool[np.ndarray, " belief"]:
    """Likelier than not; or, for a denial, under half of an even guess among what is possible."""
    if holds:
        return credences[:, value] > 0.5 + 1e-6
    return credences[:, value] * np.count_nonzero(credences, axis=1) < 0.5 - 1e-6
