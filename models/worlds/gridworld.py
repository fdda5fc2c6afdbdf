"""A map on which an agent walks to one of several things, and sees only along straight lines."""

import functools
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import ModelError, require_known
from bip.models.worlds.belief_graph import Node
from bip.models.worlds.minds import Beliefs, Weighted, require_few_minds
from bip.models.worlds.pomdp import POMDP, Facts
from bip.models.worlds.world import SUBJECT, Floor

MAX_CELLS = 4096
NOTHING = "nothing"
DESIRES = (-20.0, 0.0, 20.0, 40.0, 60.0, 80.0, 100.0)
_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "stay": (0, 0)}
_DEEDS = {"stay": "waits", "take": "takes it", "stop": "gives up"}
_STEP_COST, _GOAL_REWARD, _DOUBT = 1.0, 100.0, 0.075

Cell = tuple[int, int]


class Gridworld(POMDP):
    """In the `map`, # is a wall, . is floor, @ is the start, and a letter or digit is a spot.

    `spots` says what is at each, and `might_hold` what the agent thinks could be at those that it
    has yet to see. Taking a thing ends the episode, and so does stopping, which is worth nothing.
    The agent wants one of the `goals` or, without them, each thing to one of the `desires`.
    """

    def __init__(
        self,
        map: str,
        *,
        spots: Mapping[str, str] | None = None,
        might_hold: Mapping[str, Sequence[str]] | None = None,
        goals: Weighted | None = None,
        desires: Sequence[float] = DESIRES,
        beliefs: Mapping[str, Beliefs] | None = None,
        discount: float = 0.99,
    ) -> None:
        self._walls, self._spots, start = read_map(map)
        contents = {letter: letter for letter in self._spots}
        contents |= {require_known(s, self._spots, "spot"): t for s, t in (spots or {}).items()}
        hidden = {require_known(s, self._spots, "spot"): t for s, t in (might_hold or {}).items()}
        self._known = {spot: thing for spot, thing in contents.items() if spot not in hidden}
        possible = [*self._known.values(), *(thing for each in hidden.values() for thing in each)]
        self._things = [thing for thing in dict.fromkeys(possible) if thing != NOTHING]
        if not self._things:
            raise ModelError("the map has nothing to take", "mark a spot with a letter")
        self._sees = functools.cache(functools.partial(in_sight, self._walls))
        if goals:
            names = [require_known(goal, self._things, "thing") for goal in goals]
            weights = list(goals.values()) if isinstance(goals, Mapping) else [1.0] * len(names)
            self._worth = _GOAL_REWARD * np.array([[t == n for t in self._things] for n in names])
        else:
            require_few_minds(len(desires) ** len(self._things), 1)
            self._worth = np.array(list(product(desires, repeat=len(self._things))), float)
            names, weights = [str(row) for row in self._worth.tolist()], [1.0] * len(self._worth)
        if len(set(names)) < len(names):
            raise ModelError("a goal or a degree of desire is listed twice")
        # One hidden spot leaves room for finer beliefs than the default ones.
        graded = {spot: _graded_beliefs(things) for spot, things in hidden.items()}
        super().__init__(
            start=start,
            actions=[*_MOVES, "take", "stop"],
            goals=dict(zip(names, weights, strict=True)),
            transition=self._move,
            reward=lambda *_: -_STEP_COST,
            observe=self._look,
            hidden=hidden,
            facts={spot: contents[spot] for spot in hidden},
            beliefs=beliefs or (graded if len(hidden) == 1 else None),
            discount=discount,
        )
        if not goals:
            self._grade_goals(desires)

    def _grade_goals(self, levels: Sequence[float]) -> None:
        is_best = self._worth == self._worth.max(axis=1, keepdims=True)
        favourites = is_best / is_best.sum(axis=1, keepdims=True)
        named = dict(zip(self._things, favourites.T, strict=True))
        self.minds = replace(
            self.minds,
            goals=named,
            desires=dict(zip(self._things, self._worth.T, strict=True)),
            traits=named | {f"desire {d:g}": (self._worth == d).sum(axis=1) for d in levels},
        )

    def _thing_at(self, cell: Cell, facts: Facts) -> str:
        here = (spot for spot, place in self._spots.items() if place == cell)
        return next(({**self._known, **facts}[spot] for spot in here), NOTHING)

    def _move(self, state: tuple[int, ...], action: str, facts: Facts) -> tuple[int, ...] | None:
        """A third entry in the state says that the agent has taken something, or stopped."""
        row, column, *is_done = state
        if is_done:
            return None
        if action == "stop":
            return row, column, 1
        if action == "take":
            return None if self._thing_at((row, column), facts) == NOTHING else (row, column, 1)
        cell = row + _MOVES[action][0], column + _MOVES[action][1]
        inside = 0 <= cell[0] < self._walls.shape[0] and 0 <= cell[1] < self._walls.shape[1]
        return cell if inside and not self._walls[cell] else None

    def _look(self, state: tuple[int, ...], facts: Facts) -> tuple[tuple[str, str], ...]:
        return tuple(
            (s, thing) for s, thing in facts.items() if self._sees(state[:2], self._spots[s])
        )

    def _rewards(self, state: Any, action: str, facts: Facts) -> Float[np.ndarray, " goal"]:
        if action == "take":
            return self._worth[:, self._things.index(self._thing_at(state, facts))]
        return np.full(len(self._worth), 0.0 if action == "stop" else -_STEP_COST)

    def path(self, situations: Sequence[Node]) -> Floor:
        contents = self._known | self._worlds[self._truth]
        labels = {
            cell: spot if contents[spot] == spot else f"{spot}: {contents[spot]}"
            for spot, cell in self._spots.items()
        }
        cells: list[Any] = [situation.state for situation in situations]
        return Floor(self._walls, labels, [cell[:2] for cell in cells])

    def _state_words(self, state: Any) -> str:
        sentences = []
        for spot, (row, column) in self._spots.items():
            down, right = row - state[0], column - state[1]
            ways = [(down, "down", "up"), (right, "right", "left")]
            steps = [f"{abs(n)} {ahead if n > 0 else back}" for n, ahead, back in ways if n]
            holding = f", with {self._known[spot]}," if spot in self._known else ""
            sentences.append(f"Spot {spot}{holding} is {' and '.join(steps) or 'right here'}.")
        return " ".join(sentences)

    def _goal_words(self) -> list[str]:
        wanted = [np.array(self._things)[row == row.max()] for row in self._worth]
        return [f"{SUBJECT} wants {' or '.join(things)}." for things in wanted]

    def _fact_words(self, name: str, value: str) -> str:
        return f"spot {name} has {value}"

    def _action_words(self, action: str) -> str:
        return f"{SUBJECT} {_DEEDS.get(action, f'goes {action}')}."


def read_map(text: str) -> tuple[Bool[np.ndarray, "row column"], dict[str, Cell], Cell]:
    """The walls, the spots and the start."""
    rows = [row.strip() for row in textwrap.dedent(text).splitlines() if row.strip()]
    if sum(map(len, rows)) > MAX_CELLS:
        raise ModelError(f"the map is over the limit of {MAX_CELLS:,} cells")
    marks: dict[str, Cell] = {}
    for row, line in enumerate(rows):
        place = f"row {row + 1} of the map"
        if len(line) != len(rows[0]):
            hint = "fill it with . or #"
            raise ModelError(f"{place} has {len(line)} cells, and the first {len(rows[0])}", hint)
        for column, mark in enumerate(line):
            if not (mark in "#.@" or mark.isalnum()):
                hint = 'use # . @ and letters, without spaces; in YAML, start the map with "|"'
                raise ModelError(f'{place} has the unknown mark "{mark}"', hint)
            if mark not in "#." and marks.setdefault(mark, (row, column)) != (row, column):
                raise ModelError(f'{place} has a second "{mark}"', "use each mark once")
    if "@" not in marks:
        raise ModelError("the map has no start", "mark it with @")
    start = marks.pop("@")
    return (
        np.array([[mark == "#" for mark in line] for line in rows]),
        dict(sorted(marks.items())),
        start,
    )


def in_sight(walls: Bool[np.ndarray, "row column"], viewer: Cell, target: Cell) -> bool:
    """Whether the line between two cells' centres misses every wall. A corner blocks it."""
    offsets, line = np.argwhere(walls) - viewer, np.subtract(target, viewer)
    between = ((offsets >= np.minimum(line, 0)) & (offsets <= np.maximum(line, 0))).all(axis=1)
    across = 2 * np.abs(offsets @ [line[1], -line[0]])
    return not (between & (across <= np.abs(line).sum())).any()


def _graded_beliefs(things: Sequence[str]) -> Beliefs:
    """Every way to share three thirds of credence, with a little doubt spread over all."""
    beliefs = {}
    for thirds in map(Counter, combinations_with_replacement(things, 3)):
        name = ", ".join(f"{thing} {count / 3:.0%}" for thing, count in thirds.items())
        beliefs[name] = {t: (1 - _DOUBT) * thirds[t] / 3 + _DOUBT / len(things) for t in things}
    return beliefs
