"""Arranging prefixes into passes. A block holds one prompt's tokens, which share their keys."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from bip.sampling.guesses import Guesser
from bip.sampling.prefixes import Prefix

MOST_TOKENS = 64  # in one decoding pass
_BLOCK_COUNTS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64)
_BLOCK_SIZES = (1, 2, 4, 8, 16)
# On a CPU, in tokens' worth of arithmetic: reading the weights, and reading one block's keys.
_PASS_COST, _BLOCK_COST = 16, 1.5


class Pass(NamedTuple):
    blocks: list[list[Prefix]]
    shape: tuple[int, int]  # blocks and tokens in each, with padding


def arrange(waiting: Mapping[Guesser, Sequence[Prefix]]) -> Iterator[Pass]:
    """In the block size that gives the most useful tokens for their cost. Guesses fill it up."""
    guesses = {
        guesser: list(islice(guesser.ahead(prefixes), _BLOCK_SIZES[-1] - 1))
        for guesser, prefixes in waiting.items()
    }

    def block_count(size: int) -> int:
        return sum(-(-len(prefixes) // size) for prefixes in waiting.values())

    def filling(guesser: Guesser, size: int) -> list[tuple[float, Prefix]]:
        # The tree has room for one pass of guesses.
        return guesses[guesser][: -len(waiting[guesser]) % size] if passes[size] == 1 else []

    def worth(size: int) -> float:
        useful = sum(len(p) + sum(c for c, _ in filling(g, size)) for g, p in waiting.items())
        blocks = _padded(block_count(size))
        return useful / (passes[size] * _PASS_COST + blocks * (size + _BLOCK_COST))

    passes = {size: -(-block_count(size) * size // MOST_TOKENS) for size in _BLOCK_SIZES}
    size = max(_BLOCK_SIZES, key=worth)
    blocks = []
    for guesser, prefixes in waiting.items():
        filled = [*prefixes, *(prefix for _, prefix in filling(guesser, size))]
        blocks += [filled[start : start + size] for start in range(0, len(filled), size)]
    for start in range(0, len(blocks), MOST_TOKENS // size):
        chunk = blocks[start : start + MOST_TOKENS // size]
        yield Pass(chunk, (_padded(len(chunk)), size))


def _padded(blocks: int) -> int:
    return next((count for count in _BLOCK_COUNTS if count >= blocks), blocks)
