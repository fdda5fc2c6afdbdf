"""The decoder's layers.

Activations are [feature, token] and weights [out, in]: on a CPU that product is the fastest at
small batches, and no slower at large ones.
"""

import os
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float, Int

from bip.models.lm.cache import LayerCache, Layout
from bip.models.lm.config import DecoderConfig
from bip.models.lm.rope import Rotation, rotate

Weights = Callable[[str, tuple[int, ...]], Array]
"""Gives the parameter of a name and shape: from a checkpoint, or at random."""

Activations = Float[Array, "feature token"]


class Linear(nnx.Module):
    def __init__(self, weights: Weights, name: str, shape: tuple[int, int], bias: bool) -> None:
        self.weight = nnx.Param(weights(f"{name}.weight", shape))
        self.bias = nnx.Param(weights(f"{name}.bias", shape[:1])) if bias else None

    def __call__(self, x: Activations) -> Activations:
        y = self.weight[...] @ x
        return y if self.bias is None else y + self.bias[...][:, None]


class Norm(nnx.Module):
    """RMSNorm, or LayerNorm where the family has it, over the last axis but one."""

    def __init__(self, weights: Weights, name: str, size: int, config: DecoderConfig) -> None:
        self.epsilon = config.norm_epsilon
        self.weight = nnx.Param(weights(f"{name}.weight", (size,)))
        self.bias = nnx.Param(weights(f"{name}.bias", (size,))) if config.layer_norm else None

    def __call__(self, x: Float[Array, "... feature token"]) -> Float[Array, "... feature token"]:
        y = x.astype(jnp.float32)
        if self.bias is not None:
            y = y - y.mean(axis=-2, keepdims=True)
        y = y * jax.lax.rsqrt(jnp.square(y).mean(axis=-2, keepdims=True) + self.epsilon)
        y = y.astype(x.dtype) * jnp.broadcast_to(self.weight[...][:, None], x.shape)
        return y if self.bias is None else y + self.bias[...][:, None]


class MLP(nnx.Module):
    def __init__(self, weights: Weights, name: str, config: DecoderConfig) -> None:
        self.config = config
        hidden, inner, bias = config.hidden_size, config.mlp_size, config.mlp_bias
        fused = 2 * inner if config.gated_mlp else inner
        self.up = Linear(weights, f"{name}.up", (fused, hidden), bias)
        self.down = Linear(weights, f"{name}.down", (hidden, inner), bias)

    def __call__(self, x: Activations) -> Activations:
        kind, inner = self.config.activation, self.config.mlp_size
        activate = (
            jax.nn.silu if kind == "silu" else partial(jax.nn.gelu, approximate=kind != "gelu")
        )
        up = self.up(x)
        return self.down(
            activate(up[:inner]) * up[inner:] if self.config.gated_mlp else activate(up)
        )


class Attention(nnx.Module):
    def __init__(self, weights: Weights, name: str, config: DecoderConfig) -> None:
        self.config = config
        hidden, size = config.hidden_size, config.head_size
        fused = (config.heads + 2 * config.kv_heads) * size
        self.qkv = Linear(weights, f"{name}.qkv", (fused, hidden), config.qkv_bias)
        self.out = Linear(weights, f"{name}.out", (hidden, config.heads * size), config.output_bias)
        self.q_norm = Norm(weights, f"{name}.q_norm", size, config) if config.qk_norm else None
        self.k_norm = Norm(weights, f"{name}.k_norm", size, config) if config.qk_norm else None

    def __call__(
        self, x: Activations, cache: LayerCache, layout: Layout, rotation: Rotation | None
    ) -> tuple[Activations, LayerCache]:
        heads, kv_heads = self.config.heads, self.config.kv_heads
        fused = self.qkv(x).reshape(heads + 2 * kv_heads, self.config.head_size, -1)
        queries, keys, values = jnp.split(fused, [heads, heads + kv_heads])
        if self.q_norm is not None and self.k_norm is not None:
            queries, keys = self.q_norm(queries), self.k_norm(keys)
        if rotation is not None:
            queries, keys = rotate(queries, rotation), rotate(keys, rotation)
        cache = LayerCache(_store(cache.keys, keys, layout), _store(cache.values, values, layout))
        return self.out(_attend(queries, cache, layout)), cache


class Block(nnx.Module):
    def __init__(self, weights: Weights, name: str, config: DecoderConfig) -> None:
        self.attention_norm = Norm(weights, f"{name}.attention_norm", config.hidden_size, config)
        self.attention = Attention(weights, f"{name}.attention", config)
        self.mlp_norm = Norm(weights, f"{name}.mlp_norm", config.hidden_size, config)
        self.mlp = MLP(weights, f"{name}.mlp", config)

    def __call__(
        self, x: Activations, cache: LayerCache, layout: Layout, rotation: Rotation | None
    ) -> tuple[Activations, LayerCache]:
        attended, cache = self.attention(self.attention_norm(x), cache, layout, rotation)
        x = x + attended
        return x + self.mlp(self.mlp_norm(x)), cache


def _store(
    stored: Float[Array, "row kv_head slot feature"],
    new: Float[Array, "kv_head feature token"],
    layout: Layout,
) -> Float[Array, "row kv_head slot feature"]:
    by_row = new.reshape(*new.shape[:2], *layout.slots.shape).transpose(2, 0, 3, 1)
    flat = stored.reshape(-1, stored.shape[-1]).at[_flat_slots(stored, layout.slots)]
    return flat.set(by_row, unique_indices=True, mode="promise_in_bounds").reshape(stored.shape)


def _read(
    stored: Float[Array, "row kv_head slot feature"], window: Int[Array, "row key"] | None
) -> Float[Array, "row kv_head key feature"]:
    if window is None:
        return stored
    flat = stored.reshape(-1, stored.shape[-1])
    return flat.at[_flat_slots(stored, window)].get(mode="promise_in_bounds")


def _flat_slots(stored: Array, slots: Int[Array, "row ..."]) -> Int[Array, "row kv_head ..."]:
    """Indices into the cache as a matrix. Indexing a middle axis would transpose all of it."""
    rows, kv_heads, capacity, _ = stored.shape
    starts = capacity * jnp.arange(rows * kv_heads)
    return starts.reshape(rows, kv_heads, *[1] * (slots.ndim - 1)) + slots[:, None]


def _attend(
    queries: Float[Array, "head feature token"], cache: LayerCache, layout: Layout
) -> Activations:
    rows, blocks, block_size, _ = layout.visible.shape
    _, kv_heads, _, size = cache.keys.shape
    grouped = (queries * size**-0.5).reshape(kv_heads, -1, size, rows, blocks, block_size)
    windows = None if layout.windows is None else layout.windows.swapaxes(0, 1)
    by_block = grouped.transpose(4, 3, 0, 2, 1, 5), layout.visible.swapaxes(0, 1), windows
    attend = partial(
        _attend_fused if os.environ.get("BIP_ATTENTION") == "fused" else _attend_block, cache
    )
    # On a CPU, a block's keys stay in the processor's cache if blocks take turns.
    in_turn = jax.default_backend() == "cpu" and blocks > 1
    attended = jax.lax.map(attend, by_block) if in_turn else jax.vmap(attend)(by_block)
    return attended.transpose(2, 3, 5, 1, 0, 4).reshape(-1, queries.shape[-1])


def _attend_block(
    cache: LayerCache, block: tuple[Array, Array, Array | None]
) -> Float[Array, "row kv_head group query feature"]:
    queries, visible, window = block
    keys, values = _read(cache.keys, window), _read(cache.values, window)
    # Keys on the left and values on the right: that way neither is transposed as it is read.
    scores = jnp.einsum("rhkf,rhfgq->rhkgq", keys, queries, preferred_element_type=jnp.float32)
    scores = jax.lax.optimization_barrier(scores).transpose(0, 1, 3, 4, 2)
    scores = jnp.where(visible[:, None, None], scores, jnp.finfo(jnp.float32).min)
    shares = jnp.exp(scores - jax.lax.stop_gradient(scores.max(axis=-1, keepdims=True)))
    attended = jnp.einsum("rhgqk,rhkf->rhgqf", shares.astype(values.dtype), values)
    return (attended / shares.sum(axis=-1, keepdims=True)).astype(queries.dtype)


def _attend_fused(
    cache: LayerCache, block: tuple[Array, Array, Array | None]
) -> Float[Array, "row kv_head group query feature"]:
    """By cuDNN's kernel where it applies: on a GPU, in half precision, on whole blocks."""
    queries, visible, window = block
    rows, kv_heads, size, group, length = queries.shape
    keys, values = (_read(stored, window).swapaxes(1, 2) for stored in cache)
    fits = jax.default_backend() == "gpu" and queries.dtype.itemsize == 2 and length % 64 == 0
    attended = jax.nn.dot_product_attention(
        queries.transpose(0, 4, 1, 3, 2).reshape(rows, length, -1, size),
        keys,
        values,
        mask=visible[:, None],
        scale=1.0,
        implementation="cudnn" if fits else "xla",
    )
    return attended.reshape(rows, length, kv_heads, group, size).transpose(0, 2, 3, 1, 4)
