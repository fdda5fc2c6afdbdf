"""What may keep a partner from its goal, for each goal and initial belief that it may have."""

from collections.abc import Hashable
from functools import reduce
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from bip.models.worlds.minds import thinks
from bip.models.worlds.world import Situation, World

_TIE = 1e-3  # above the error of value iteration in single precision


def informed(world: World, situation: Situation) -> Situation:
    """As for an agent that has been told everything."""
    return reduce(world.told, world.minds.factors, situation)


def best_actions(
    world: World, situation: Situation, among: Bool[np.ndarray, " action"] | None = None
) -> Bool[np.ndarray, "action goal belief"]:
    legal = (world.legal(situation) if among is None else among)[:, None, None]
    values = np.where(legal, world.values(situation), -np.inf)
    return legal & (values >= values.max(axis=0, keepdims=True) - _TIE)


def misled(world: World, situation: Situation) -> dict[str, Float[np.ndarray, "goal belief"]]:
    """By object: the chance that a false belief about it makes the next choice a wrong one.

    A choice is wrong if the agent would not make it once told.
    """
    choices, chances = best_actions(world, situation), {}
    for about, factor in world.minds.factors.items():
        is_false = factor.is_held[:, None] & _is_mistaken(world, situation, about)[None]
        if is_false.any():
            wrong = choices & ~best_actions(world, world.told(situation, about))
            chances[about] = is_false * wrong.sum(axis=0) / choices.sum(axis=0)
    return chances


def _is_mistaken(world: World, situation: Situation, about: str) -> Bool[np.ndarray, " belief"]:
    """It thinks that the object has a value which it has not, or denies each one that it has."""
    credences, truth = world.credences(situation, about), world.truth(situation, about)
    affirms = [thinks(credences, value, True) for value in np.flatnonzero(~truth).tolist()]
    denies = [thinks(credences, value, False) for value in np.flatnonzero(truth).tolist()]
    no_one = np.zeros(len(credences), bool)
    return np.any([no_one, *affirms], axis=0) | (np.all(denies, axis=0) if denies else no_one)


def news(world: World, situation: Situation) -> dict[str, Bool[np.ndarray, "goal belief"]]:
    """By object: whether the truth about it would change what any action is worth to a mind."""
    legal = world.legal(situation)
    now, changes = world.values(situation)[legal], {}
    for about, factor in world.minds.factors.items():
        if factor.is_held.any():
            told = world.values(world.told(situation, about))[legal]
            changes[about] = (np.abs(told - now) > _TIE).any(axis=0)
    return changes


class Progress(NamedTuple):
    """A step is progress for a mind if it is among its best, and leads to a new situation."""

    visited: frozenset[Hashable]
    steps_without: Int[np.ndarray, "goal belief"]

    @classmethod
    def starting(cls, world: World, situation: Situation) -> "Progress":
        return cls(frozenset([world.key(situation)]), np.zeros(world.minds.shape, int))

    def after_waiting(self) -> "Progress":
        return self._replace(steps_without=self.steps_without + 1)

    def after(self, world: World, before: Situation, action: int, after: Situation) -> "Progress":
        key = world.key(after)
        is_progress = best_actions(world, before)[action] & (key not in self.visited)
        return Progress(self.visited | {key}, np.where(is_progress, 0, self.steps_without + 1))
