"""log P(continuation | context) for many pairs, computing each shared prefix once."""

from collections.abc import Callable, Sequence
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from bip.models.errors import ModelError
from bip.models.lm.cache import Cache, empty_cache
from bip.models.lm.decoder import Decoder
from bip.models.lm.language_model import LanguageModel
from bip.models.lm.tokenizer import Chat
from bip.packing import Pack, Sequenced, Trie, build_trie, cache_capacity, common_prefix, packs

__all__ = ["Chat", "log_probs", "token_log_probs"]

Pair = tuple[str | Chat, str]
Progress = Callable[[int, int], None]
"""Called with the work done so far, and the work in all."""

# The head sees this many tokens at once, so logits never take more than vocab x 64 floats.
_HEAD_BLOCK = 64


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


def score_sequences(
    decoder: Decoder, sequences: Sequence[Sequenced], progress: Progress | None = None
) -> list[Float[np.ndarray, " token"]]:
    """The log-probability of each sequence's tokens from its `start` on."""
    rope = decoder.config.rope
    # LongRoPE rotates a prefix differently in a long sequence, so the regimes share nothing.
    regimes: dict[bool, list[int]] = {}
    for index, (tokens, start) in enumerate(sequences):
        if start < len(tokens):
            regimes.setdefault(rope is not None and len(tokens) > rope.short_limit, []).append(
                index
            )
    tries = {key: build_trie([sequences[i] for i in group]) for key, group in regimes.items()}
    done, total = 0, sum(len(trie.tokens) for trie in tries.values())

    def advance(nodes: int) -> None:
        nonlocal done
        done += nodes
        if progress:
            progress(done, total)

    scores = [np.zeros(0) for _ in sequences]
    for is_long, trie in tries.items():
        edge_scores = _score_trie(decoder, trie, is_long, advance)
        for index, edges in zip(regimes[is_long], trie.edges_of, strict=True):
            scores[index] = edge_scores[edges]
    return scores


def _score_trie(
    decoder: Decoder, trie: Trie, is_long: bool, advance: Callable[[int], None]
) -> Float[np.ndarray, " edge"]:
    cache = empty_cache(decoder.config, 1, cache_capacity(trie), decoder.unembedding.dtype)
    scores = np.zeros(len(trie.edge_nodes))
    for pack, edges, nodes in packs(trie, is_long):
        packed, cache = score_pack(decoder, pack, cache)
        scores[edges] = np.asarray(packed)[: edges.stop - edges.start]
        advance(nodes)
    if np.isnan(scores).any():
        raise ModelError("the model's scores are not numbers", "its weights may be damaged")
    return scores


@partial(jax.jit, donate_argnames="cache")
def score_pack(decoder: Decoder, pack: Pack, cache: Cache) -> tuple[Float[Array, " edge"], Cache]:
    """The log-probability of each edge's target. Differentiable in the decoder."""
    hidden, cache = decoder(pack.tokens, cache, pack.layout)
    hidden = hidden.T

    def log_normaliser(block: Int[Array, " token"]) -> Float[Array, " token"]:
        return jax.lax.cond(
            block[0] >= 0,
            lambda: jax.nn.logsumexp(decoder.logits(hidden[block].T), axis=0),
            lambda: jnp.zeros(_HEAD_BLOCK, jnp.float32),
        )

    log_normalisers = jax.lax.map(log_normaliser, pack.scored.reshape(-1, _HEAD_BLOCK)).ravel()
    logits = jnp.einsum(
        "ef,ef->e",
        hidden[pack.scored[pack.sources]],
        decoder.unembedding[pack.targets],
        preferred_element_type=jnp.float32,
    )
    return logits - log_normalisers[pack.sources], cache
