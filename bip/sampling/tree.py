"""Running the decoder on a tree of prefixes: each is computed once, in any company."""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar
from weakref import WeakValueDictionary

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from bip.models.errors import ModelError
from bip.models.lm.cache import Layout, empty_cache
from bip.models.lm.compiling import decode_jit, prefill_jit
from bip.models.lm.decoder import Decoder
from bip.models.lm.layers import Activations
from bip.packing import BLOCK_SIZE, bucket
from bip.sampling.draws import Draw, draw_tokens, padded_vocab, store_log_probs
from bip.sampling.prefixes import Prefix, Query, Space

T = TypeVar("T")
Task = Generator[list[Query], None, T]
"""Work that pauses, yielding the queries that need the decoder, and goes on once they are drawn."""

MOST_TOKENS = 64  # in one decoding pass
_WIDTHS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64)
_DRAW_WIDTHS = (1, 4, 16)


class Tree:
    def __init__(self, decoder: Decoder, slots: int, rows: int, is_long: bool) -> None:
        self.passes = self.tokens = 0  # decoding passes, and the prefixes that they computed
        self._decoder, self._is_long = decoder, is_long
        self._space = Space(slots, max(rows, MOST_TOKENS))
        self._prompts: WeakValueDictionary[tuple[int, ...], Prefix] = WeakValueDictionary()
        # Padding tokens write to slots past the real ones.
        self._padding = slots + np.arange(BLOCK_SIZE, dtype=np.int32)
        self._cache = empty_cache(decoder.config, 1, slots + BLOCK_SIZE, decoder.unembedding.dtype)
        shape = (len(self._space.rows), padded_vocab(decoder.config.vocab_size))
        self._table = jnp.zeros(shape, jnp.float32)

    def prompt(self, tokens: Sequence[int]) -> Prefix:
        """Prefill a prompt, unless another chain holds it. Its last token is left for decoding."""
        if (known := self._prompts.get(tuple(tokens))) is not None:
            return known
        prefixes = [Prefix(self._space, None, tokens[0])]
        for token in tokens[1:]:
            prefixes.append(prefixes[-1].extended(token))
        for chunk in _chunks(prefixes[:-1], BLOCK_SIZE):
            for prefix in chunk:
                self._space.place(prefix, with_row=False)
            self._run(chunk, BLOCK_SIZE, one_block=True)
        self._prompts[tuple(tokens)] = prefixes[-1]
        return prefixes[-1]

    def draws(self, queries: Sequence[Query]) -> Task[list[Draw]]:
        """Draw from stored log-probs, and pause only if some are not there."""
        self._draw([query for query in queries if query.prefix.row is not None])
        if missing := [query for query in queries if query.draw is None]:
            yield missing
        return [query.prefix.draws[query.alpha, query.key] for query in queries]

    def answer(self, queries: Sequence[Query]) -> None:
        """Run the prefixes that tasks have paused for, and make their draws."""
        self._draw([query for query in queries if query.prefix.row is not None])
        waiting: dict[Prefix, list[Query]] = {}
        for query in queries:
            if query.draw is None:
                waiting.setdefault(query.prefix, []).append(query)
        for chunk in _chunks(list(waiting), MOST_TOKENS):
            for prefix in chunk:
                self._space.place(prefix, with_row=True)
            width = next(width for width in _WIDTHS if width >= len(chunk))
            # Continuations of one prompt see nearly the same keys, and can read them together.
            one_prompt = len({int(_path(prefix)[0]) for prefix in chunk}) == 1
            hidden = self._run(chunk, width, one_block=one_prompt)
            dropped = [len(self._table)] * (width - len(chunk))
            rows = np.array([*(prefix.row for prefix in chunk), *dropped], np.int32)
            self._table = decode_jit(_store)(self._decoder, hidden, rows, self._table)
            self._draw([query for prefix in chunk for query in waiting[prefix]])
            self.passes, self.tokens = self.passes + 1, self.tokens + len(chunk)

    def _run(self, prefixes: Sequence[Prefix], width: int, one_block: bool) -> Activations:
        padded = [*prefixes, *[prefixes[-1]] * (width - len(prefixes))]
        paths = [_path(prefix) for prefix in padded]
        blocks = [paths] if one_block else [[path] for path in paths]
        seen = [np.unique(np.concatenate(block)) for block in blocks]
        windows = np.zeros((len(blocks), bucket(max(map(len, seen)))), np.int32)
        visible = np.zeros((len(blocks), len(blocks[0]), windows.shape[1]), bool)
        for index, (block, slots) in enumerate(zip(blocks, seen, strict=True)):
            windows[index, : len(slots)] = slots
            for query, path in enumerate(block):
                visible[index, query, np.searchsorted(slots, path)] = True
        written = [*(path[-1] for path in paths[: len(prefixes)]), *self._padding][:width]
        tokens, *arrays = jax.device_put(
            [
                np.array([[prefix.token for prefix in padded]], np.int32),
                np.array([[prefix.position for prefix in padded]], np.int32),
                np.array([written], np.int32),
                visible[None],
                windows[None],
                np.array([self._is_long]),
            ]
        )
        jit = prefill_jit if width == BLOCK_SIZE else decode_jit
        hidden, self._cache = self._decoder(tokens, self._cache, Layout(*arrays), jit)
        return hidden

    def _draw(self, queries: Sequence[Query]) -> None:
        for chunk in _chunks([query for query in queries if query.draw is None], _DRAW_WIDTHS[-1]):
            width = next(width for width in _DRAW_WIDTHS if width >= len(chunk))
            padded = [*chunk, *[chunk[-1]] * (width - len(chunk))]
            drawn = draw_tokens(
                self._table,
                np.array([query.prefix.row for query in padded], np.int32),
                np.array([query.alpha for query in padded], np.float32),
                np.array([query.key for query in padded], np.uint32),
                np.array([query.prefix.position for query in padded], np.int32),
            )
            tokens, log_probs, log_zs = (np.asarray(part).tolist() for part in drawn)
            if np.isnan(log_zs).any():
                raise ModelError("the model's scores are not numbers", "its weights may be damaged")
            for query, *draw in zip(chunk, tokens, log_probs, log_zs, strict=False):
                query.prefix.draws[query.alpha, query.key] = Draw(*draw)


def _store(
    decoder: Decoder, hidden: Activations, rows: Int[Array, " token"], cache: Float[Array, "row v"]
) -> Float[Array, "row v"]:
    # Without the barrier, XLA folds the transpose into the product, which is then far slower.
    return store_log_probs(cache, rows, jax.lax.optimization_barrier(decoder.logits(hidden)))


def _path(prefix: Prefix) -> np.ndarray:
    assert prefix.path is not None
    return prefix.path


def _chunks(entries: list[T], size: int) -> Iterator[list[T]]:
    return (entries[start : start + size] for start in range(0, len(entries), size))
