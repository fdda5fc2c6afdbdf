"""A decoder with its tokenizer, loaded from a hub id or a folder."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jax.typing import DTypeLike

from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.adapter import Adapter, adapter_digest
from bip.models.lm.checkpoint import Checkpoint
from bip.models.lm.config import DecoderConfig
from bip.models.lm.decoder import Decoder
from bip.models.lm.sharding import must_split, split
from bip.models.lm.tokenizer import Tokenizer
from bip.models.lm.weights import CheckpointWeights


@dataclass(frozen=True, eq=False)
class LanguageModel:
    name: str
    revision: str | None
    adapter: str | None
    decoder: Decoder = field(repr=False)
    tokenizer: Tokenizer = field(repr=False)


ModelSource = LanguageModel | str | Path | Callable[[], LanguageModel]


def load_model(
    source: str | Path = DEFAULT_MODEL,
    *,
    adapter: str | Path | None = None,
    dtype: DTypeLike | None = None,
) -> LanguageModel:
    """Load a hub id or a folder: in float32 on a CPU and bfloat16 elsewhere, unless told."""
    dtype = _default_dtype() if dtype is None else dtype
    lora = None if adapter is None else Adapter(adapter)
    try:
        checkpoint = Checkpoint(source)
        config = DecoderConfig.from_json(checkpoint.settings("config.json", required=True))
        tokenizer = Tokenizer(checkpoint)
        files = checkpoint.weight_files()
        weights = CheckpointWeights(files, config.family, dtype, lora)
        decoder = Decoder(config, split(weights) if must_split(files) else weights)
        if lora:
            lora.require_applied()
    except ModelError as error:
        error.args = (f"{source}: {error}",)
        raise
    adapter_name = None if adapter is None else str(adapter)
    return LanguageModel(checkpoint.name, checkpoint.revision, adapter_name, decoder, tokenizer)


def _default_dtype() -> DTypeLike:
    return jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16


@dataclass(frozen=True)
class Deferred:
    """A model that can be named without being loaded."""

    source: str | Path
    adapter: str | Path | None = None

    @functools.cached_property
    def _loaded(self) -> LanguageModel:
        return load_model(self.source, adapter=self.adapter)

    def __call__(self) -> LanguageModel:
        return self._loaded


def identity(source: ModelSource) -> dict[str, Any]:
    """What a result's file says of its model."""
    source = Deferred(source) if isinstance(source, str | Path) else source
    if isinstance(source, Deferred):
        name, adapter, dtype = str(source.source), source.adapter, jnp.dtype(_default_dtype())
        try:
            revision = Checkpoint(name).revision
        except ModelError as error:
            error.args = (f"{name}: {error}",)
            raise
    else:
        model = as_model(source)
        name, revision, adapter = model.name, model.revision, model.adapter
        dtype = model.decoder.unembedding.dtype
    return {
        "model": name,
        "revision": revision,
        "adapter": adapter and str(adapter),
        "adapter_sha256": adapter and adapter_digest(adapter),
        "dtype": str(dtype),
    }


def as_model(source: ModelSource) -> LanguageModel:
    if isinstance(source, LanguageModel):
        return source
    return source() if callable(source) else load_model(source)


def when_needed(source: ModelSource) -> Callable[[], LanguageModel]:
    """Loads at the first call, so that work without a language model downloads none."""
    return functools.cache(lambda: as_model(source))
