"""The prefixes that samplers have visited, as a tree whose nodes own space on the device."""

from collections import deque
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from bip.sampling.draws import Draw

Key = tuple[int, int]


class Space:
    """The free slots of the key-value cache, and the free rows of the table of log-probs."""

    def __init__(self, slots: int, rows: int) -> None:
        self.slots = list(range(slots))
        self.rows = list(range(rows))
        self._row_owners: WeakValueDictionary[int, Prefix] = WeakValueDictionary()
        # Holding on to abandoned prefixes lets a later proposal revisit them for nothing.
        self._recent: deque[Prefix] = deque()

    def place(self, prefix: "Prefix", with_row: bool, is_guess: bool = False) -> None:
        """Give a prefix a slot, and perhaps a row. Its parent must have been placed."""
        if prefix.path is None:
            self._make_room(self.slots)
            above = prefix.parent.path if prefix.parent else None
            prefix.path = np.append([] if above is None else above, self.slots.pop()).astype(
                np.int32
            )
            if not is_guess:
                self._recent.append(prefix)
        if with_row:
            self._make_room(self.rows)
            if self.rows:
                prefix.row = self.rows.pop()
            else:  # the oldest row's owner can compute it again
                owner = self._row_owners.pop(next(iter(self._row_owners)))
                prefix.row, owner.row = owner.row, None
            assert prefix.row is not None
            self._row_owners[prefix.row] = prefix

    def _make_room(self, free: list[int]) -> None:
        while not free and self._recent:
            self._recent.popleft()


class Prefix:
    """A token sequence. It lives, and keeps its space, while anything holds it or a descendant."""

    def __init__(self, space: Space, parent: "Prefix | None", token: int) -> None:
        self.parent, self.token = parent, token
        self.root: Prefix | None = parent and (parent.root or parent)  # None for a root itself
        self.position: int = parent.position + 1 if parent else 0
        self.path: np.ndarray | None = None  # the slots of all its tokens, once it has been run
        self.row: int | None = None
        self.draws: dict[tuple[float, Key], Draw] = {}
        self._space = space
        self._children: WeakValueDictionary[int, Prefix] = WeakValueDictionary()

    def extended(self, token: int) -> "Prefix":
        child = self._children.get(token)
        if child is None:
            child = self._children[token] = Prefix(self._space, self, token)
        return child

    def __del__(self) -> None:
        if self.path is not None:
            self._space.slots.append(int(self.path[-1]))
        if self.row is not None:
            self._space.rows.append(self.row)


class Query(NamedTuple):
    """A draw of the token after `prefix`. Its fields decide it, so it may be made early."""

    prefix: Prefix
    alpha: float
    key: Key

    @property
    def draw(self) -> Draw | None:
        return self.prefix.draws.get((self.alpha, self.key))
