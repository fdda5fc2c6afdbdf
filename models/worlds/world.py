"""What inference needs of a world, and an episode in one."""

import abc
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import ModelError, plain_name
from bip.models.worlds.minds import Claim, Minds

MAX_STEPS = 10_000
SUBJECT = "Alex"  # in prompts, so that no posterior depends on an agent's name

Situation = Any
"""The state as the agent knows it, with all that it has seen. Each world has its own type."""

Move = str | tuple[str, Hashable]
"""An action; where its result is random, with the observation or the state that came of it."""


class Outcome(NamedTuple):
    situation: Situation
    chance: float = 1.0
    names: tuple[Hashable, ...] = ()  # any of which picks it out, the first always


class Words(NamedTuple):
    """A situation in English."""

    state: str
    goals: Sequence[str]
    beliefs: Sequence[Sequence[str]]  # by goal, then initial belief
    actions: dict[int, str]  # the legal ones


class Floor(NamedTuple):
    """A map to draw, with the cells that the agent stood on, as (row, column)."""

    walls: Bool[np.ndarray, "row column"]
    labels: dict[tuple[int, int], str]
    path: Sequence[tuple[int, int]]


class World(abc.ABC):
    actions: tuple[str, ...]
    minds: Minds
    start: Situation

    @abc.abstractmethod
    def legal(self, situation: Situation) -> Bool[np.ndarray, " action"]: ...

    @abc.abstractmethod
    def outcomes(self, situation: Situation, action: int) -> list[Outcome]:
        """What can come of a legal action, as the world really is."""

    @abc.abstractmethod
    def values(self, situation: Situation) -> Float[np.ndarray, "action goal belief"]:
        """What each action is worth to each mind, counting what it would reveal."""

    @abc.abstractmethod
    def credences(self, situation: Situation, about: str) -> Float[np.ndarray, "belief value"]:
        """What each initial belief about an object has become."""

    @abc.abstractmethod
    def words(self, situation: Situation) -> Words: ...

    @abc.abstractmethod
    def path(self, situations: Sequence[Situation]) -> Floor | list[str]:
        """Where the agent was: on a map, or by name."""

    @abc.abstractmethod
    def key(self, situation: Situation) -> Hashable:
        """Equal for situations that the agent cannot tell apart."""

    @abc.abstractmethod
    def truth(self, situation: Situation, about: str) -> Bool[np.ndarray, " value"]:
        """The values that an object really has."""

    @abc.abstractmethod
    def truth_words(self, situation: Situation, about: str) -> str: ...

    @abc.abstractmethod
    def told(self, situation: Situation, about: str) -> Situation:
        """The situation of an agent that has heard the truth about an object, and believes it."""

    @abc.abstractmethod
    def initial_credences(self, about: str) -> Float[np.ndarray, "belief value"]:
        """Before the agent has seen anything, even from where it starts."""

    @abc.abstractmethod
    def supposing(self, about: str, value: str) -> Self:
        """The same world, with another truth about one object."""

    @abc.abstractmethod
    def believing(self, about: str, credences: Float[np.ndarray, "row value"]) -> Self:
        """The same world and situations, with these initial beliefs about one object.

        Its beliefs are each row in turn, with every combination of those about other objects.
        """

    def achieved(self, situation: Situation) -> Bool[np.ndarray, " goal"]:
        """The goals that leave nothing to do, though the episode has not ended."""
        return np.zeros(self.minds.shape[0], bool)

    def action_name(self, situation: Situation, action: int) -> str:
        return self.actions[action]

    def options(self, situation: Situation) -> dict[str, int]:
        legal = np.flatnonzero(self.legal(situation)).tolist()
        return {self.action_name(situation, action): action for action in legal}


class StepError(ModelError):
    """Steps count from 1."""

    def __init__(self, step: int, action: str, cause: str, hint: str | None = None) -> None:
        super().__init__(f'step {step}, "{action}": {cause}', hint)
        self.step = step


class Step(NamedTuple):
    name: str
    action: int
    outcome: int
    after: Situation


def take_step(world: World, situation: Situation, move: Move, number: int) -> Step:
    typed, *result = (move,) if isinstance(move, str) else move
    options = world.options(situation)
    spellings = {world.actions[action]: name for name, action in options.items()}
    by_key = {plain_name(text): name for text, name in spellings.items()}
    by_key |= {plain_name(name): name for name in options}
    name = by_key.get(plain_name(typed), "")
    if not name:
        if not options:
            raise StepError(number, typed, "the episode has already ended")
        legal = f"there it can: {', '.join(options)}"
        raise StepError(number, typed, "the agent cannot do that at this point", legal)
    outcomes = world.outcomes(situation, options[name])
    fitting = [i for i, outcome in enumerate(outcomes) if not result or result[0] in outcome.names]
    if len(fitting) != 1:
        cause = "its result is random" if fitting else f"it cannot lead to {result[0]!r}"
        results = ", ".join(repr(outcome.names[0]) for outcome in outcomes if outcome.names)
        hint = f"give the step as (action, result), with one of: {results}" if results else None
        raise StepError(number, typed, cause, hint)
    return Step(name, options[name], fitting[0], outcomes[fitting[0]].situation)


@dataclass(frozen=True)
class Episode:
    """What an agent did in a world, and what is `given` about its mind at the end."""

    world: World
    actions: Sequence[Move] = ()
    given: Sequence[Claim] = ()
    id: str | None = None
    agent: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.actions, str) or isinstance(self.given, str):
            raise ModelError("an episode's actions, and what is given, must be lists")
        if len(self.actions) > MAX_STEPS:
            raise ModelError(f"an episode is over the limit of {MAX_STEPS:,} actions", "split it")
        _ = self._steps  # so that an illegal action is refused at once

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        for number, move in enumerate(self.actions, start=1):
            before = steps[-1].after if steps else self.world.start
            steps.append(take_step(self.world, before, move, number))
        return tuple(steps)


def steps_of(episode: Episode) -> tuple[Step, ...]:
    return episode._steps


def situations_of(world: World, steps: Sequence[Step]) -> list[Situation]:
    """Before each step, and after the last."""
    return [world.start, *(step.after for step in steps)]
