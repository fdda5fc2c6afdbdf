"""A decoder with its tokenizer, loaded from a hub id or a folder."""

from dataclasses import dataclass, field
from pathlib import Path

import jax
import jax.numpy as jnp
from jax.typing import DTypeLike

from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.checkpoint import Checkpoint
from bip.models.lm.config import DecoderConfig
from bip.models.lm.decoder import Decoder
from bip.models.lm.tokenizer import Tokenizer
from bip.models.lm.weights import CheckpointWeights


@dataclass(frozen=True, eq=False)
class LanguageModel:
    name: str
    decoder: Decoder = field(repr=False)
    tokenizer: Tokenizer = field(repr=False)


def load_model(
    source: str | Path = DEFAULT_MODEL, *, dtype: DTypeLike | None = None
) -> LanguageModel:
    """Load a hub id or a folder: in float32 on a CPU and bfloat16 elsewhere, unless told."""
    if dtype is None:
        dtype = jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16
    try:
        checkpoint = Checkpoint(source)
        config = DecoderConfig.from_json(checkpoint.settings("config.json", required=True))
        tokenizer = Tokenizer(checkpoint)
        weights = CheckpointWeights(checkpoint.weight_files(), config.family, dtype)
        return LanguageModel(checkpoint.name, Decoder(config, weights), tokenizer)
    except ModelError as error:
        error.args = (f"{source}: {error}",)
        raise
