"""Rotary position embeddings: plain, linear, Llama-3 and LongRoPE."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from bip.models.errors import ModelError

Rotation = tuple[Float[Array, "pair token"], Float[Array, "pair token"]]


@dataclass(frozen=True)
class Rope:
    """Frequencies for sequences of up to `short_limit` tokens, and for longer ones."""

    short: tuple[float, ...]
    long: tuple[float, ...]
    short_limit: float = math.inf
    amplitude: float = 1.0

    @staticmethod
    def from_json(raw: Mapping[str, Any], head_size: int) -> "Rope":
        # Hub configs say rope_scaling and keep some keys on top; transformers 5 nests them all.
        settings = {**raw, **(raw.get("rope_parameters") or raw.get("rope_scaling") or {})}
        kind = settings.get("rope_type") or settings.get("type") or "default"
        rotated = int(head_size * (settings.get("partial_rotary_factor") or 1.0))
        plain = settings.get("rope_theta", 10_000.0) ** -(np.arange(0, rotated, 2) / rotated)
        if kind in ("longrope", "su"):
            return _longrope(plain, settings)
        if kind == "default":
            frequencies = plain
        elif kind == "linear":
            frequencies = plain / settings["factor"]
        elif kind == "llama3":
            frequencies = _llama3(plain, settings)
        else:
            raise ModelError(
                f'the RoPE scaling "{kind}" is not supported',
                "use a checkpoint with default, linear, llama3 or longrope scaling",
            )
        return Rope(tuple(frequencies.tolist()), tuple(frequencies.tolist()))

    def rotation(self, positions: Int[Array, "row time"], is_long: Bool[Array, " row"]) -> Rotation:
        """The cosine and sine of every token's angles."""
        long, short = (jnp.array(f, jnp.float32)[:, None, None] for f in (self.long, self.short))
        frequencies = jnp.where(is_long[None, :, None], long, short)
        angles = (frequencies * positions[None].astype(jnp.float32)).reshape(len(self.short), -1)
        return self.amplitude * jnp.cos(angles), self.amplitude * jnp.sin(angles)


def rotate(
    x: Float[Array, "head feature token"], rotation: Rotation
) -> Float[Array, "head feature token"]:
    cos, sin = (part[None].astype(x.dtype) for part in rotation)
    pairs = cos.shape[1]
    first, second, rest = x[:, :pairs], x[:, pairs : 2 * pairs], x[:, 2 * pairs :]
    return jnp.concatenate([first * cos - second * sin, second * cos + first * sin, rest], axis=1)


def _llama3(plain: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    turns = settings["original_max_position_embeddings"] * plain / (2 * math.pi)
    low, high = settings["low_freq_factor"], settings["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0.0, 1.0)
    return plain * (kept + (1 - kept) / settings["factor"])


def _longrope(plain: np.ndarray, settings: Mapping[str, Any]) -> Rope:
    trained = settings["original_max_position_embeddings"]
    stretch = settings.get("factor") or settings["max_position_embeddings"] / trained
    amplitude = math.sqrt(1 + math.log(max(stretch, 1.0)) / math.log(trained))
    return Rope(
        short=tuple((plain / settings["short_factor"]).tolist()),
        long=tuple((plain / settings["long_factor"]).tolist()),
        short_limit=trained,
        amplitude=settings.get("attention_factor") or amplitude,
    )
