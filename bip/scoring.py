"""log P(continuation | context) for many pairs, computing each shared prefix once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from bip.models.errors import ModelError
from bip.models.lm.cache import Cache, empty_cache
from bip.models.lm.compiling import prefill_jit
from bip.models.lm.decoder import Decoder, Jit
from bip.models.lm.language_model import LanguageModel
from bip.models.lm.layers import Activations
from bip.models.lm.sharding import copies, device_of
from bip.models.lm.tokenizer import Chat
from bip.packing import (
    Edges,
    Pack,
    Sequenced,
    Trie,
    build_trie,
    cache_capacity,
    common_prefix,
    packs,
    split_evenly,
)

__all__ = ["Chat", "log_probs", "token_log_probs"]

Pair = tuple[str | Chat, str]
Progress = Callable[[int, int], None]
"""Called with the work done so far, and the work in all."""

# The head takes so many tokens of the vocabulary at once: their logits fit a CPU's cache.
_VOCAB_CHUNK = 1024


class _Part(NamedTuple):
    indices: list[int]
    trie: Trie
    is_long: bool


def log_probs(
    model: LanguageModel, pairs: Sequence[Pair], *, progress: Progress | None = None
) -> Float[np.ndarray, " pair"]:
    """log P(continuation | context) in nats, for each (context, continuation)."""
    return np.array([scores.sum() for scores in token_log_probs(model, pairs, progress=progress)])


def token_log_probs(
    model: LanguageModel, pairs: Sequence[Pair], *, progress: Progress | None = None
) -> list[Float[np.ndarray, " token"]]:
    """The log-probability of each token of each continuation."""
    return score_sequences(model.decoder, tokenize_pairs(model, pairs), progress)


def tokenize_pairs(model: LanguageModel, pairs: Sequence[Pair]) -> list[Sequenced]:
    """Tokenise each pair as one text. A token across the join belongs to the continuation."""
    tokenizer, config = model.tokenizer, model.decoder.config
    contexts = tokenizer.encode([(context, "") for context, _ in pairs])
    sequences = []
    for context, tokens in zip(contexts, tokenizer.encode(pairs), strict=True):
        start = common_prefix(context, tokens)
        if start == 0:
            tokens, start = [tokenizer.start_token, *tokens], 1
        if len(tokens) > config.context_length:
            raise ModelError(
                f"the text takes {len(tokens):,} tokens with its prompt, longer than the context"
                f" of {model.name} ({config.context_length:,} tokens)",
                "shorten it, or use a model with a longer context",
            )
        if max(tokens) >= config.vocab_size:
            raise ModelError(f"{model.name}: the tokenizer has tokens that the weights lack")
        sequences.append(Sequenced(tokens, start))
    return sequences


def count_tokens(model: LanguageModel, pairs: Sequence[Pair]) -> int:
    """That scoring these pairs takes through the model, each shared prefix once."""
    inputs = sorted(sequence.tokens[:-1] for sequence in tokenize_pairs(model, pairs))
    return sum(len(b) - common_prefix(a, b) for a, b in pairwise([[], *inputs]))


def score_sequences(
    decoder: Decoder, sequences: Sequence[Sequenced], progress: Progress | None = None
) -> list[Float[np.ndarray, " token"]]:
    """The log-probability of each sequence's tokens from its `start` on."""
    # LongRoPE rotates a prefix differently in a long sequence, so the regimes share nothing.
    regimes: dict[bool, list[int]] = {}
    for index, (tokens, start) in enumerate(sequences):
        if start < len(tokens):
            regimes.setdefault(decoder.config.is_long(len(tokens)), []).append(index)
    # On a CPU, a second stream keeps the cores busy while the first is between products.
    decoders = copies(decoder)
    streams = max(len(decoders), 2 if jax.default_backend() == "cpu" else 1)
    parts = [
        _Part([group[i] for i in part], build_trie([sequences[group[i]] for i in part]), is_long)
        for is_long, group in regimes.items()
        for part in split_evenly([sequences[i] for i in group], streams)
    ]
    scores = [np.zeros(0) for _ in sequences]
    running = [(d, _score_part(d, part, scores)) for d, part in zip(cycle(decoders), parts)]

    def advance(stream: tuple[Decoder, Iterator[int]]) -> int:
        with jax.default_device(device_of(stream[0])):
            return next(stream[1], 0)

    done, total = 0, sum(len(part.trie.tokens) for part in parts)
    with ThreadPoolExecutor(streams) as threads:
        while nodes := sum(threads.map(advance, running)):
            done += nodes
            if progress:
                progress(done, total)
    return scores


def _score_part(decoder: Decoder, part: _Part, scores: list[np.ndarray]) -> Iterator[int]:
    """Yields the nodes of each pack that it runs, and at the end fills in the part's `scores`."""
    trie = part.trie
    capacity = cache_capacity(trie)
    cache = empty_cache(decoder.config, 1, capacity, decoder.unembedding.dtype)
    edge_scores = np.zeros(len(trie.edge_nodes))
    for pack, edges, nodes in packs(trie, part.is_long, capacity):
        packed, cache = score_pack(decoder, pack, cache, prefill_jit)
        edge_scores[edges] = np.asarray(packed)[: edges.stop - edges.start]
        if np.isnan(edge_scores[edges]).any():
            raise ModelError("the model's scores are not numbers", "its weights may be damaged")
        yield nodes
    for index, own in zip(part.indices, trie.edges_of, strict=True):
        scores[index] = edge_scores[own]


def score_pack(
    decoder: Decoder, pack: Pack, cache: Cache, jit: Jit = jax.jit
) -> tuple[Float[Array, " edge"], Cache]:
    """The log-probability of each edge's target. Works under jit and grad."""
    hidden, cache = decoder(pack.tokens, cache, pack.layout, jit)
    return jit(_edge_log_probs)(decoder, hidden, pack.edges), cache


def _edge_log_probs(decoder: Decoder, hidden: Activations, edges: Edges) -> Float[Array, " edge"]:
    scored, table = hidden[:, edges.scored], decoder.unembedding
    size = min(_VOCAB_CHUNK, len(table))

    def log_mass(start: Int[Array, ""]) -> Float[Array, " token"]:
        # The last chunk slides back to fit, and leaves out what the one before it held.
        first = jnp.minimum(start, len(table) - size)
        chunk = jax.lax.dynamic_slice_in_dim(table, first, size)
        logits = jnp.matmul(chunk, scored, preferred_element_type=jnp.float32)
        if len(table) % size:
            logits = jnp.where((first + jnp.arange(size) >= start)[:, None], logits, -jnp.inf)
        return jax.nn.logsumexp(logits, axis=0)

    log_masses = jax.lax.map(log_mass, jnp.arange(0, len(table), size))
    logits = jnp.einsum(
        "fe,ef->e",
        scored[:, edges.sources],
        table[edges.targets],
        preferred_element_type=jnp.float32,
    )
    return logits - jax.nn.logsumexp(log_masses, axis=0)[edges.sources]
