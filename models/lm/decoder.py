"""The causal decoder: embeddings, blocks and the output head."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float, Int

from bip.models.lm.cache import Cache, Layout
from bip.models.lm.config import DecoderConfig
from bip.models.lm.layers import Activations, Block, Norm, Weights
from bip.models.lm.rope import Rotation

Jit = Callable[[Callable[..., Any]], Callable[..., Any]]


class Decoder(nnx.Module):
    """A pytree: pass it to jitted functions as an argument, never through a closure."""

    def __init__(self, config: DecoderConfig, weights: Weights) -> None:
        self.config = config
        hidden, table = config.hidden_size, (config.vocab_size, config.hidden_size)
        self.embedding = nnx.Param(weights("embedding.weight", table))
        self.positions = (
            None
            if config.rope
            else nnx.Param(weights("positions.weight", (config.context_length, hidden)))
        )
        self.blocks = nnx.List(Block(weights, f"blocks.{i}", config) for i in range(config.layers))
        self.norm = Norm(weights, "norm", hidden, config)
        self.head = None if config.tied_embeddings else nnx.Param(weights("head.weight", table))

    @property
    def unembedding(self) -> Float[Array, "vocab feature"]:
        return (self.embedding if self.head is None else self.head)[...]

    def __call__(
        self, tokens: Int[Array, "row time"], cache: Cache, layout: Layout, jit: Jit = jax.jit
    ) -> tuple[Activations, Cache]:
        """The last hidden state of every token, row after row, and the cache with them in it.

        Every block has one structure, so under `jit` a deep model is traced once, not once a
        layer; and with no jit around this call, it is compiled only once too.
        """
        x, rotation = jit(Decoder._embed)(self, tokens, layout)
        run_block, updated = jit(Block.__call__), []
        for block, layer_cache in zip(self.blocks, cache, strict=True):
            x, layer_cache = run_block(block, x, layer_cache, layout, rotation)
            updated.append(layer_cache)
        return jit(Norm.__call__)(self.norm, x), tuple(updated)

    def _embed(
        self, tokens: Int[Array, "row time"], layout: Layout
    ) -> tuple[Activations, Rotation | None]:
        x = self.embedding[...][tokens.ravel()]
        if self.positions is not None:
            x = x + self.positions[...][layout.positions.ravel()]
        rope = self.config.rope
        return x.T, rope.rotation(layout.positions, layout.is_long) if rope else None

    def logits(self, hidden: Activations) -> Float[Array, "vocab token"]:
        return jnp.matmul(self.unembedding, hidden, preferred_element_type=jnp.float32)
