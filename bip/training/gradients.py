"""The loss on a batch and its gradient, on each of this process's devices."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from bip.models.lm.cache import empty_cache
from bip.models.lm.decoder import Decoder, Jit
from bip.models.lm.lora import Factors, adapted
from bip.models.lm.sharding import copies, device_of
from bip.packing import PACK_SIZE, Sequenced, build_trie, cache_capacity, common_prefix, packs
from bip.scoring import score_pack

Batch = Sequence[Sequenced]


def into_batches(
    decoder: Decoder, families: Sequence[Sequence[Sequenced]]
) -> list[list[Sequenced]]:
    """In order, each as much as one pass holds once shared prefixes are counted once."""
    batches: list[list[Sequenced]] = []
    size, previous = PACK_SIZE, list[int]()
    for sequence in (s for family in families for s in sorted(family)):
        new = len(sequence.tokens) - 1 - common_prefix(previous[:-1], sequence.tokens[:-1])
        is_long = decoder.config.is_long
        if (
            size + new > PACK_SIZE
            or is_long(len(sequence.tokens)) != is_long(len(previous))
            or not batches
        ):
            batches.append([])
            size, new = 0, len(sequence.tokens) - 1
        batches[-1].append(sequence)
        size, previous = size + new, sequence.tokens
    return batches


def scored_tokens(batch: Batch) -> int:
    return sum(len(sequence.tokens) - sequence.start for sequence in batch)


def total_loss(factors: Factors, decoder: Decoder, batch: Batch, jit: Jit = jax.jit) -> jax.Array:
    """The negative log-probability of the scored tokens alone."""
    trie, model = build_trie(batch), adapted(decoder, factors)
    counts = np.bincount(np.concatenate(trie.edges_of)).astype(np.float32)
    capacity = cache_capacity(trie) if len(trie.tokens) > PACK_SIZE else PACK_SIZE
    cache = empty_cache(decoder.config, 1, capacity, decoder.unembedding.dtype)
    loss = jnp.zeros(())
    for pack, edges, _ in packs(trie, decoder.config.is_long(len(batch[0].tokens)), capacity):
        scores, cache = score_pack(model, pack, cache, jit)
        loss -= scores @ np.pad(counts[edges], (0, len(scores) - len(counts[edges])))
    return loss


@functools.cache
def _rematerialised(function: Callable[..., Any]) -> Callable[..., Any]:
    return jax.jit(jax.checkpoint(function))


def summed_gradient(
    factors: Factors, decoder: Decoder, batches: Sequence[Batch], remat: bool
) -> tuple[jax.Array, Factors]:
    """Batches run side by side, and are added up in their own order."""
    decoders, home = copies(decoder), device_of(decoder)

    def run(index: int) -> tuple[jax.Array, Factors]:
        own = decoders[index % len(decoders)]
        with jax.default_device(device_of(own)):
            local = factors if len(decoders) == 1 else jax.device_put(factors, device_of(own))
            jit = _rematerialised if remat else jax.jit
            result = jax.value_and_grad(total_loss)(local, own, batches[index], jit)
        return jax.block_until_ready(result if len(decoders) == 1 else jax.device_put(result, home))

    streams = max(len(decoders), 2 if jax.default_backend() == "cpu" else 1)
    total = None
    with ThreadPoolExecutor(streams) as threads:
        for result in threads.map(run, range(len(batches))):
            total = result if total is None else _add(total, result)
    return total or (jnp.zeros(()), jax.tree.map(jnp.zeros_like, factors))


@jax.jit
def _add(first: Any, second: Any) -> Any:
    return jax.tree.map(jnp.add, first, second)
