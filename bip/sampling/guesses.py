"""Guessing what chains will draw next, so that one pass computes several of their tokens.

A guess only fills the tree ahead of time. Draws never depend on it, and a wrong one wastes work.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count

from bip.sampling.prefixes import Prefix

_LONGEST_MATCH = 4
_LEAST_CHANCE = 0.05


class Guesser:
    """For one prompt: the token that last followed the longest matching run of tokens."""

    def __init__(self) -> None:
        self._followers: dict[tuple[int, ...], int] = {}
        # By the length of the match. The first counts stand in for a prior.
        self._hits = [0.2 * length for length in range(_LONGEST_MATCH + 1)]
        self._tries = [1.0] * (_LONGEST_MATCH + 1)

    def remember(self, prefix: Prefix, token: int) -> None:
        for ending in _endings(prefix):
            self._followers[ending] = token

    def learn(self, prefix: Prefix, drawn: int) -> None:
        """Also note whether the guess would have been right."""
        if ending := self._match(prefix):
            self._hits[len(ending)] += self._followers[ending] == drawn
            self._tries[len(ending)] += 1
        self.remember(prefix, drawn)

    def ahead(self, prefixes: Sequence[Prefix]) -> Iterator[tuple[float, Prefix]]:
        """Descendants with the chance that they are needed: the likeliest first, so parents too."""
        order = count()
        frontier = [(-1.0, next(order), prefix) for prefix in prefixes]
        listed = set(prefixes)
        while frontier:
            minus_chance, _, prefix = heapq.heappop(frontier)
            if prefix not in listed and prefix.row is None:
                listed.add(prefix)
                yield -minus_chance, prefix
            if ending := self._match(prefix):
                chance = -minus_chance * self._hits[len(ending)] / (self._tries[len(ending)] + 0.1)
                if chance > _LEAST_CHANCE:
                    longer = prefix.extended(self._followers[ending])
                    heapq.heappush(frontier, (-chance, next(order), longer))

    def _match(self, prefix: Prefix) -> tuple[int, ...]:
        return next((e for e in reversed(_endings(prefix)) if e in self._followers), ())


def _endings(prefix: Prefix | None) -> list[tuple[int, ...]]:
    endings: list[tuple[int, ...]] = [()]
    while prefix and len(endings) <= _LONGEST_MATCH:
        endings.append((prefix.token, *endings[-1]))
        prefix = prefix.parent
    return endings[1:]
