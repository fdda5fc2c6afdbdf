"""A partially observable world, defined by three functions."""

import copy
import functools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import product
from numbers import Real
from typing import Any, Self

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import ModelError, require_known, require_positive
from bip.models.worlds.belief_graph import BeliefGraph, Effect, Node
from bip.models.worlds.minds import (
    CONFIDENT,
    Beliefs,
    Factor,
    Minds,
    Weighted,
    credence_table,
    named_prior,
    one_hot,
    require_few_minds,
)
from bip.models.worlds.world import SUBJECT, Floor, Outcome, Words, World

MAX_POSSIBLE_WORLDS = 1024
Facts = Mapping[str, str]


class POMDP(World):
    """A state that the agent knows, and `hidden` objects whose values, the `facts`, it may not.

    `transition(state, action, facts)` gives the next state, or None where the action is illegal.
    `observe(state, facts)` gives what the agent sees there. Either may give a dict of results with
    their probabilities. `reward(state, action, facts, goal)` gives a number.

    `beliefs[object]` are the initial beliefs to weigh: by default, being unsure, and expecting
    each value. The planner looks `horizon` steps ahead, or else to the end.
    """

    def __init__(
        self,
        *,
        start: Hashable,
        actions: Sequence[str],
        goals: Weighted,
        transition: Callable[[Any, str, Facts], Any],
        reward: Callable[[Any, str, Facts, str], float],
        observe: Callable[[Any, Facts], Any] = lambda state, facts: None,
        hidden: Mapping[str, Sequence[str]] | None = None,
        facts: Facts | None = None,
        beliefs: Mapping[str, Beliefs] | None = None,
        discount: float = 0.99,
        horizon: int | None = None,
    ) -> None:
        if not 0 < discount <= 1:
            raise ModelError(f"the discount must be above 0 and at most 1, not {discount}")
        require_positive(the_horizon=1 if horizon is None else horizon)
        self.actions = tuple(named_prior(actions, "actions"))
        self._transition, self._reward, self._observe = transition, reward, observe
        self._hidden = {
            name: tuple(named_prior(values, f'values of "{name}"'))
            for name, values in (hidden or {}).items()
        }
        if math.prod(map(len, self._hidden.values())) > MAX_POSSIBLE_WORLDS:
            raise ModelError(f"the hidden values have over {MAX_POSSIBLE_WORLDS:,} combinations")
        self._worlds = [
            dict(zip(self._hidden, v, strict=True)) for v in product(*self._hidden.values())
        ]
        self.minds, self._tables = self._minds(named_prior(goals, "goals"), beliefs or {})
        self._beliefs = _combined(self._tables.values())
        self._effects = functools.cache(self._compute_effects)
        self._new_graph = functools.partial(
            BeliefGraph, self._effects, discount=discount, horizon=horizon
        )
        self._graph = self._new_graph(self._beliefs)
        self._begin(start, facts or {})

    def variant(self, start: Hashable, facts: Facts) -> Self:
        """The same world with another start and other facts. The two share their plans."""
        other = copy.copy(self)
        other._begin(start, facts)
        return other

    def _begin(self, start: Hashable, facts: Facts) -> None:
        given = {require_known(name, self._hidden, "hidden object"): v for name, v in facts.items()}
        if missing := [name for name in self._hidden if name not in given]:
            raise ModelError(f'the facts give no value for "{missing[0]}"')
        truth = {n: require_known(v, self._hidden[n], f'value of "{n}"') for n, v in given.items()}
        self._truth = self._worlds.index(truth)
        self.start = Node(start, (1.0,) * len(self._worlds))
        sights = [_chances(self._observe(start, world), "observe") for world in self._worlds]
        if len(sights[self._truth]) == 1:  # a random first sight would not be on record
            (seen,) = sights[self._truth]
            self.start = self.start.after(start, np.array([s.get(seen, 0.0) for s in sights]))

    def _minds(
        self, goals: dict[str, float], given: Mapping[str, Beliefs]
    ) -> tuple[Minds, dict[str, np.ndarray]]:
        beliefs = {name: _default_beliefs(values) for name, values in self._hidden.items()}
        beliefs |= {require_known(name, beliefs, "hidden object"): b for name, b in given.items()}
        sizes = [len(named_prior(list(options), "beliefs")) for options in beliefs.values()]
        require_few_minds(len(goals), math.prod(sizes))
        tables = {name: credence_table(beliefs[name], v) for name, v in self._hidden.items()}
        labels = [[f"{name}: {label}" for label in options] for name, options in beliefs.items()]
        names = tuple("; ".join(parts) or "nothing is hidden" for parts in product(*labels))
        factors = {name: Factor(v, np.ones(len(goals), bool)) for name, v in self._hidden.items()}
        priors = np.array(list(goals.values())), np.full(len(names), 1 / len(names))
        return Minds(*priors, one_hot(goals), names, factors), tables

    def _compute_effects(self, state: Hashable) -> list[Effect]:
        effects = []
        for action in self.actions:
            allowed = np.zeros(len(self._worlds), bool)
            rewards = np.zeros((len(self._worlds), self.minds.shape[0]))
            chances: dict[Any, np.ndarray] = defaultdict(lambda: np.zeros(len(self._worlds)))
            for index, world in enumerate(self._worlds):
                if (following := self._transition(state, action, world)) is None:
                    continue
                allowed[index], rewards[index] = True, self._rewards(state, action, world)
                for reached, chance in _chances(following, "transition").items():
                    for seen, share in _chances(self._observe(reached, world), "observe").items():
                        chances[reached, seen][index] += chance * share
            if not np.isfinite(rewards).all():
                raise ModelError(f'the reward of "{action}" in {state!r} is not a finite number')
            effects.append(Effect(allowed, rewards, dict(chances)))
        return effects

    def _rewards(self, state: Any, action: str, facts: Facts) -> Float[np.ndarray, " goal"]:
        return np.array(
            [self._reward(state, action, facts, goal) for goal in self.minds.goals], float
        )

    def legal(self, situation: Node) -> Bool[np.ndarray, " action"]:
        return np.array([effect.is_legal(situation) for effect in self._effects(situation.state)])

    def outcomes(self, situation: Node, action: int) -> list[Outcome]:
        return [
            Outcome(situation.after(result[0], chances), chances[self._truth], (result, *result))
            for result, chances in self._effects(situation.state)[action].chances.items()
            if chances[self._truth] > 0
        ]

    def values(self, situation: Node) -> Float[np.ndarray, "action goal belief"]:
        return self._graph.values(situation)

    def credences(self, situation: Node, about: str) -> Float[np.ndarray, "belief value"]:
        beliefs = self._beliefs * situation.likelihood
        return beliefs @ self._has_value(about) / beliefs.sum(axis=1, keepdims=True)

    def _has_value(self, about: str) -> Bool[np.ndarray, "world value"]:
        return np.array(
            [[w[about] == value for value in self._hidden[about]] for w in self._worlds]
        )

    def key(self, situation: Node) -> Hashable:
        return situation.rounded()

    def truth(self, situation: Node, about: str) -> Bool[np.ndarray, " value"]:
        return self._has_value(about)[self._truth]

    def truth_words(self, situation: Node, about: str) -> str:
        words = self._fact_words(about, self._worlds[self._truth][about])
        return f"{words[0].upper()}{words[1:]}."

    def told(self, situation: Node, about: str) -> Node:
        fits = self._has_value(about) @ self.truth(situation, about)
        return situation.after(situation.state, 1.0 * fits)

    def initial_credences(self, about: str) -> Float[np.ndarray, "belief value"]:
        return self._beliefs @ self._has_value(about)

    def supposing(self, about: str, value: str) -> Self:
        return self.variant(self.start.state, self._worlds[self._truth] | {about: value})

    def believing(self, about: str, credences: Float[np.ndarray, "row value"]) -> Self:
        other = copy.copy(self)
        others = math.prod(len(table) for name, table in self._tables.items() if name != about)
        other.minds = self.minds.with_beliefs(len(credences) * others)
        other._beliefs = np.vstack(
            [_combined((self._tables | {about: row[None]}).values()) for row in credences]
        )
        other._graph = self._new_graph(other._beliefs)
        return other

    def path(self, situations: Sequence[Node]) -> Floor | list[str]:
        return [str(situation.state) for situation in situations]

    def words(self, situation: Node) -> Words:
        thoughts = [
            [
                f"{SUBJECT} thinks {self._fact_words(name, values[row.argmax()])}."
                if row.max() > 0.5 + 1e-6
                else f"{SUBJECT} is unsure whether {self._fact_words(name, ' or '.join(values))}."
                for row in self.credences(situation, name)
            ]
            for name, values in self._hidden.items()
        ]
        beliefs = [" ".join(parts) for parts in zip(*thoughts, strict=True)] or [""]
        return Words(
            self._state_words(situation.state),
            goals := self._goal_words(),
            [beliefs] * len(goals),
            {i: self._action_words(name) for name, i in self.options(situation).items()},
        )

    def _state_words(self, state: Any) -> str:
        return f"Where {SUBJECT} is now: {state}."

    def _goal_words(self) -> list[str]:
        return [f"{SUBJECT}'s goal: {goal}." for goal in self.minds.goals]

    def _fact_words(self, name: str, value: str) -> str:
        return f"the {name} is {value}"

    def _action_words(self, action: str) -> str:
        return f"{SUBJECT} decides to {action}."


def _combined(tables: Iterable[np.ndarray]) -> Float[np.ndarray, "belief world"]:
    """Beliefs about each object, as independent parts of one about the whole world."""
    return functools.reduce(np.kron, tables, np.ones((1, 1)))


def _default_beliefs(values: Sequence[str]) -> Beliefs:
    even = dict.fromkeys(values, (1 - CONFIDENT) / len(values))
    return {"unsure": even} | {value: even | {value: even[value] + CONFIDENT} for value in values}


def _chances(result: Any, source: str) -> dict[Hashable, float]:
    if not isinstance(result, Mapping):
        if not isinstance(result, Hashable):
            raise ModelError(f"{source} gave {result!r}, which is not hashable", "use a tuple")
        return {result: 1.0}
    shares: list[Any] = list(result.values())
    if (
        not all(isinstance(s, Real) for s in shares)
        or abs(sum(shares) - 1) > 1e-6
        or min(shares) < 0
    ):
        raise ModelError(
            f"{source} gave {dict(result)!r}, which is not probabilities that sum to 1",
            "a dict is read as results with their probabilities; for one result, use a tuple",
        )
    return {key: float(share) for key, share in result.items() if share > 0}
