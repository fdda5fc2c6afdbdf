"""Running the decoder on a tree of prefixes: each is computed once, in any company."""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from bip.models.errors import ModelError
from bip.models.lm.cache import Layout, empty_cache
from bip.models.lm.compiling import decode_jit, prefill_jit
from bip.models.lm.decoder import Decoder, Jit
from bip.models.lm.layers import Activations
from bip.packing import BLOCK_SIZE, bucket
from bip.sampling.draws import Draw, draw_tokens, padded_vocab, store_log_probs
from bip.sampling.guesses import Guesser
from bip.sampling.passes import MOST_TOKENS, Pass, arrange
from bip.sampling.prefixes import Prefix, Query, Space

T = TypeVar("T")
Task = Generator[list[Query], None, T]
"""Work that pauses, yielding the queries that need the decoder, and goes on once they are drawn."""

_DRAW_WIDTHS = (1, 4, 16)


class Tree:
    def __init__(self, decoder: Decoder, slots: int, rows: int, is_long: bool) -> None:
        self.passes = self.tokens = 0  # decoding passes, and the prefixes that they computed
        self._decoder, self._is_long = decoder, is_long
        slots += MOST_TOKENS
        self._space = Space(slots, max(rows, MOST_TOKENS))
        self._guessers: WeakKeyDictionary[Prefix, Guesser] = WeakKeyDictionary()  # by first token
        self._guessed: list[Prefix] = []  # held until chains have had their turn to take them up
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
        guesser = self._guessers[prefixes[0]] = Guesser()
        for token in tokens[1:]:
            guesser.remember(prefixes[-1], token)
            prefixes.append(prefixes[-1].extended(token))
        for chunk in _chunks(prefixes[:-1], BLOCK_SIZE):
            for prefix in chunk:
                self._space.place(prefix, with_row=False)
            self._run(Pass([chunk], (1, BLOCK_SIZE)), prefill_jit)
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
        by_prompt: dict[Guesser, list[Prefix]] = {}
        for prefix in waiting:
            by_prompt.setdefault(self._guesser(prefix), []).append(prefix)
        for arranged in arrange(by_prompt) if waiting else ():
            prefixes = [prefix for block in arranged.blocks for prefix in block]
            self._guessed = [prefix for prefix in prefixes if prefix not in waiting]
            for prefix in prefixes:
                self._space.place(prefix, with_row=True, is_guess=prefix not in waiting)
            hidden = self._run(arranged, decode_jit)
            rows = np.full(arranged.shape, len(self._table), np.int32)  # out of range: dropped
            for index, block in enumerate(arranged.blocks):
                rows[index, : len(block)] = np.array([prefix.row for prefix in block])
            self._table = decode_jit(_store)(self._decoder, hidden, rows.ravel(), self._table)
            self._draw([query for prefix in prefixes for query in waiting.get(prefix, ())])
            self.passes, self.tokens = self.passes + 1, self.tokens + len(prefixes)

    def _run(self, arranged: Pass, jit: Jit) -> Activations:
        blocks, shape = arranged
        seen = [np.unique(np.concatenate([_path(prefix) for prefix in block])) for block in blocks]
        windows = np.zeros((shape[0], bucket(max(map(len, seen)))), np.int32)
        visible = np.zeros((*shape, windows.shape[1]), bool)
        tokens, positions = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
        written = self._padding[: tokens.size].reshape(shape).copy()
        for index, (block, slots) in enumerate(zip(blocks, seen, strict=True)):
            windows[index, : len(slots)] = slots
            for query, prefix in enumerate(block):
                visible[index, query, np.searchsorted(slots, _path(prefix))] = True
                tokens[index, query], positions[index, query] = prefix.token, prefix.position
                written[index, query] = _path(prefix)[-1]
        flat = [array.reshape(1, -1) for array in (tokens, positions, written)]
        first, *arrays = jax.device_put(
            [*flat, visible[None], windows[None], np.array([self._is_long])]
        )
        hidden, self._cache = self._decoder(first, self._cache, Layout(*arrays), jit)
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
                if not query.prefix.draws:  # a redraw of a known prefix needs no guess
                    self._guesser(query.prefix).learn(query.prefix, draw[0])
                query.prefix.draws[query.alpha, query.key] = Draw(*draw)

    def _guesser(self, prefix: Prefix) -> Guesser:
        return self._guessers[prefix.root or prefix]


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
