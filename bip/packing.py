"""Token sequences as a trie, cut into packs of a few fixed shapes.

Nodes are numbered depth first, so all that a run of nodes needs from earlier ones is the path to
its first node. The cache holds that path, and every other slot is free to be written again.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Array, Int

from bip.models.lm.cache import Layout

PACK_SIZE = 512
BLOCK_SIZE = 64
_SCORED_STEP = 32
# Past this depth, copying a window for every block costs more memory than it saves time.
_DEEPEST_WINDOWED = 1024
_DEEP_PACK_SIZE = 128


class Sequenced(NamedTuple):
    """A token sequence, scored from `start` (at least 1) to its end."""

    tokens: list[int]
    start: int


class Trie(NamedTuple):
    """Each distinct prefix is a node; each distinct scored (node, next token) is an edge."""

    tokens: Int[np.ndarray, " node"]
    depths: Int[np.ndarray, " node"]
    ends: Int[np.ndarray, " node"]  # one past a node's last descendant
    edge_nodes: Int[np.ndarray, " edge"]  # ascending
    edge_targets: Int[np.ndarray, " edge"]
    edges_of: list[Int[np.ndarray, " token"]]  # for each sequence


class Edges(NamedTuple):
    """A pack's token `scored[sources[e]]` predicts `targets[e]`."""

    scored: Int[Array, " token"]
    sources: Int[Array, " edge"]
    targets: Int[Array, " edge"]


class Pack(NamedTuple):
    """One forward pass."""

    tokens: Int[Array, "1 time"]
    layout: Layout
    edges: Edges


def common_prefix(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def build_trie(sequences: Sequence[Sequenced]) -> Trie:
    # A last token is only ever predicted, so it needs no node.
    inputs = [sequence.tokens[:-1] for sequence in sequences]
    tokens: list[int] = []
    depths: list[int] = []
    ends = np.zeros(sum(map(len, inputs)), np.int64)
    path: list[int] = []
    previous: list[int] = []
    predictors: list[list[int]] = [[] for _ in sequences]
    for index in sorted(range(len(inputs)), key=inputs.__getitem__):
        current = inputs[index]
        shared = common_prefix(previous, current)
        ends[path[shared:]] = len(tokens)
        path[shared:] = range(len(tokens), len(tokens) + len(current) - shared)
        tokens += current[shared:]
        depths += range(shared, len(current))
        predictors[index] = path[sequences[index].start - 1 :]
        previous = current
    ends[path] = len(tokens)

    nodes = np.array([node for nodes in predictors for node in nodes], np.int64)
    targets = np.array([t for s in sequences for t in s.tokens[s.start :]], np.int64)
    edges, which = np.unique(nodes << 32 | targets, return_inverse=True)
    edges_of = np.split(which, np.cumsum([len(nodes) for nodes in predictors])[:-1])
    nodes, targets = divmod(edges, 1 << 32)
    return Trie(np.array(tokens), np.array(depths), ends[: len(tokens)], nodes, targets, edges_of)


def split_evenly(sequences: Sequence[Sequenced], parts: int) -> list[list[int]]:
    """Indices of sequences for tries of like size, which share only the path at each cut."""
    order = sorted(range(len(sequences)), key=lambda index: sequences[index].tokens)
    inputs = [[], *(sequences[index].tokens[:-1] for index in order)]
    nodes = np.cumsum([len(b) - common_prefix(a, b) for a, b in pairwise(inputs)])
    parts = parts if nodes[-1] >= 2 * parts * PACK_SIZE else 1
    cuts = np.searchsorted(nodes, nodes[-1] * np.arange(1, parts) / parts)
    return [part.tolist() for part in np.split(np.array(order), cuts) if len(part)]


def cache_capacity(trie: Trie) -> int:
    return max(bucket(int(trie.depths.max()) + 1), PACK_SIZE) + PACK_SIZE


def packs(trie: Trie, is_long: bool, capacity: int) -> Iterator[tuple[Pack, slice, int]]:
    """Each pack, the edges that it scores, and how many nodes it holds. Run them in order."""
    windowed = trie.depths.max() < _DEEPEST_WINDOWED
    path = np.zeros(0, np.int64)
    slot_of = np.zeros(len(trie.tokens), np.int32)
    first = 0
    while first < len(trie.tokens):
        left = len(trie.tokens) - first
        size = min(bucket(left), PACK_SIZE if windowed else _DEEP_PACK_SIZE)
        # Padding repeats the last node, into slots that nothing reads.
        nodes = np.minimum(np.arange(first, first + size), first + left - 1)
        real = nodes[:left]
        slots = np.setdiff1d(np.arange(capacity, dtype=np.int32), slot_of[path])[:size]
        slot_of[real] = slots[: len(real)]

        live = np.concatenate([path, real])
        blocks = nodes.reshape(-1, BLOCK_SIZE if windowed else size)
        windows = _windows(trie, live, blocks)
        queries, keys = blocks[:, :, None], windows[:, None, :]
        visible = (keys >= 0) & (keys <= queries) & (queries < trie.ends[keys])
        layout = Layout(
            positions=_batched(trie.depths[nodes]),
            slots=_batched(slots),
            visible=jax.device_put(visible[None]),
            windows=_batched(slot_of[windows]),
            is_long=jax.device_put(np.array([is_long])),
        )
        edges = slice(*np.searchsorted(trie.edge_nodes, [first, first + size]))
        scored, sources = np.unique(trie.edge_nodes[edges] - first, return_inverse=True)
        width = max(bucket(len(sources)), size)
        predictions = Edges(
            scored=jax.device_put(
                _padded(scored, -(-max(len(scored), 1) // _SCORED_STEP) * _SCORED_STEP, 0)
            ),
            sources=jax.device_put(_padded(sources, width, 0)),
            targets=jax.device_put(_padded(trie.edge_targets[edges], width, 0)),
        )
        yield Pack(_batched(trie.tokens[nodes]), layout, predictions), edges, len(real)
        first += size
        path = live[trie.ends[live] > first]


def _windows(
    trie: Trie, live: Int[np.ndarray, " node"], blocks: Int[np.ndarray, "block query"]
) -> Int[np.ndarray, "block key"]:
    """For each block, the path to its first node and its own nodes, padded with -1."""
    seen = [live[(live <= block[-1]) & (trie.ends[live] > block[0])] for block in blocks]
    width = bucket(max(map(len, seen)))
    return np.stack([_padded(nodes, width, -1) for nodes in seen])


def bucket(size: int) -> int:
    """Whole blocks, and at most four sizes from one power of two to the next."""
    step = max(BLOCK_SIZE, 1 << max((size - 1).bit_length() - 3, 0))
    return -(-size // step) * step


def _padded(values: np.ndarray, size: int, fill: int) -> np.ndarray:
    return np.pad(values.astype(np.int32), (0, size - len(values)), constant_values=fill)


def _batched(values: np.ndarray) -> Array:
    return jax.device_put(values.astype(np.int32)[None])
