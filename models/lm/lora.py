"""LoRA factors that can be trained: beside the frozen weights, and saved in PEFT's layout."""

import json
from collections.abc import Sequence
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from safetensors.numpy import save

from bip.models.errors import ModelError
from bip.models.lm.adapter import Adapter
from bip.models.lm.config import DecoderConfig
from bip.models.lm.decoder import Decoder
from bip.models.lm.layers import Activations, Linear
from bip.models.lm.weights import stored_names

SCALE = 2.0  # alpha over the rank
_PROJECTIONS = ("attention.qkv", "attention.out", "mlp.up", "mlp.down")

Factors = dict[str, dict[str, jax.Array]]
"""For each of the checkpoint's projections, A [rank, in] and B [out, rank]."""


class _Adapted(nnx.Module):
    """The product B A is never formed, so no gradient the size of the weights is either."""

    def __init__(self, base: Linear, parts: Sequence[dict[str, jax.Array]]) -> None:
        self.base = base
        self.parts = nnx.data([(part["A"], part["B"]) for part in parts])

    def __call__(self, x: Activations) -> Activations:
        down = jnp.concatenate([a for a, _ in self.parts]).astype(x.dtype) @ x
        each = zip(self.parts, jnp.split(SCALE * down, len(self.parts)), strict=True)
        return self.base(x) + jnp.concatenate([b.astype(x.dtype) @ low for (_, b), low in each])


def _shapes(config: DecoderConfig) -> dict[str, tuple[int, int]]:
    queries, keys = config.heads * config.head_size, config.kv_heads * config.head_size
    hidden, inner = config.hidden_size, config.mlp_size
    outputs = ([queries, keys, keys], [hidden], [inner] * (1 + config.gated_mlp), [hidden])
    shapes: dict[str, tuple[int, int]] = {}
    for layer in range(config.layers):
        for name, outs, size in zip(
            _PROJECTIONS, outputs, (hidden, queries, hidden, inner), strict=True
        ):
            stored = stored_names(config.family, f"blocks.{layer}.{name}")
            widths = outs if len(stored) == len(outs) else [sum(outs)]
            shapes |= {key: (out, size) for key, out in zip(stored, widths, strict=True)}
    return shapes


def initial_factors(config: DecoderConfig, rank: int, seed: int, start: Adapter | None) -> Factors:
    """As PEFT starts them, changing nothing; or else equal in effect to an adapter."""
    random, factors = np.random.default_rng(seed % 2**32), {}
    for key, (out, size) in _shapes(config).items():
        a = random.uniform(-1, 1, (rank, size)).astype(np.float32) / np.float32(size**0.5)
        b = np.zeros((out, rank), np.float32)
        if start and (given := start.take(f"{key}.weight", (out, size))):
            if len(given[0]) > rank:
                raise ModelError(
                    f"the adapter has rank {len(given[0])}", "train with at least that"
                )
            a[: len(given[0])], b[:, : len(given[0])] = given[0], given[1] / SCALE
        factors[key] = {"A": jnp.asarray(a), "B": jnp.asarray(b)}
    if start:
        start.require_applied()
    return factors


def adapted(decoder: Decoder, factors: Factors) -> Decoder:
    """A decoder that shares the weights, and adds the factors' effect."""
    other = jax.tree.map(lambda leaf: leaf, decoder)
    for layer, block in enumerate(other.blocks):
        for name in _PROJECTIONS:
            keys = stored_names(decoder.config.family, f"blocks.{layer}.{name}")
            owner, attribute = getattr(block, name.split(".")[0]), name.split(".")[1]
            setattr(
                owner, attribute, _Adapted(getattr(owner, attribute), [factors[k] for k in keys])
            )
    return other


def save_adapter(folder: Path, factors: Factors, config: DecoderConfig, base: str) -> None:
    is_gpt2 = config.family == "gpt2"
    prefix = f"base_model.model.{'transformer' if is_gpt2 else 'model'}"
    tensors = {
        f"{prefix}.{key}.lora_{letter}.weight": np.asarray(factor)
        for key, pair in factors.items()
        for letter, factor in pair.items()
    }
    rank = len(next(iter(factors.values()))["A"])
    settings = {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM",
        "base_model_name_or_path": base,
        "r": rank,
        "lora_alpha": int(SCALE * rank),
        "lora_dropout": 0.0,
        "bias": "none",
        "fan_in_fan_out": is_gpt2,
        "target_modules": sorted({key.rpartition(".")[2] for key in factors}),
    }
    files = {
        "adapter_model.safetensors": save(tensors, {"format": "pt"}),
        "adapter_config.json": json.dumps(settings, indent=2).encode(),
    }
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)
