"""The key-value cache as a value, and how a forward pass reads and writes it."""

from typing import NamedTuple

import jax.numpy as jnp
from jax.typing import DTypeLike
from jaxtyping import Array, Bool, Float, Int

from bip.models.lm.config import DecoderConfig


class LayerCache(NamedTuple):
    keys: Float[Array, "row kv_head slot feature"]
    values: Float[Array, "row kv_head slot feature"]


Cache = tuple[LayerCache, ...]


class Layout(NamedTuple):
    """Where new tokens stand in their sequences, where they are stored, and what they see.

    A row's tokens attend in blocks of equal size. A block reads the slots in its window, or every
    slot if there are no windows, and `visible` says which of those each of its tokens sees.
    """

    positions: Int[Array, "row time"]
    slots: Int[Array, "row time"]
    visible: Bool[Array, "row block query key"]
    windows: Int[Array, "row block key"] | None
    is_long: Bool[Array, " row"]  # LongRoPE's regime, which must not change within a sequence


def empty_cache(config: DecoderConfig, rows: int, capacity: int, dtype: DTypeLike) -> Cache:
    shape = (rows, config.kv_heads, capacity, config.head_size)
    return tuple(
        LayerCache(jnp.zeros(shape, dtype), jnp.zeros(shape, dtype)) for _ in range(config.layers)
    )
