"""The decoder's parameters, read one at a time from safetensors files."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike
from jaxtyping import Array
from safetensors import SafetensorError, safe_open

from bip.models.errors import ModelError
from bip.models.lm.adapter import Adapter

# Each of our modules, and the checkpoint's modules that are stacked to make it.
_LLAMA = {
    "embedding": ["embed_tokens"],
    "norm": ["norm"],
    "head": ["lm_head"],
    "attention_norm": ["input_layernorm"],
    "attention.qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "attention.out": ["self_attn.o_proj"],
    "attention.q_norm": ["self_attn.q_norm"],
    "attention.k_norm": ["self_attn.k_norm"],
    "mlp_norm": ["post_attention_layernorm"],
    "mlp.up": ["mlp.gate_proj", "mlp.up_proj"],
    "mlp.down": ["mlp.down_proj"],
}
_PHI3 = _LLAMA | {"attention.qkv": ["self_attn.qkv_proj"], "mlp.up": ["mlp.gate_up_proj"]}
_GPT2 = {
    "embedding": ["wte"],
    "positions": ["wpe"],
    "norm": ["ln_f"],
    "head": ["lm_head"],
    "attention_norm": ["ln_1"],
    "attention.qkv": ["attn.c_attn"],
    "attention.out": ["attn.c_proj"],
    "mlp_norm": ["ln_2"],
    "mlp.up": ["mlp.c_fc"],
    "mlp.down": ["mlp.c_proj"],
}
_FETCH_AGAIN = "download or save the checkpoint again"


def stored_names(family: str, module: str) -> list[str]:
    """The checkpoint's modules that one of the decoder's is stacked from."""
    modules = {"gpt2": _GPT2, "phi3": _PHI3}.get(family, _LLAMA)
    if not module.startswith("blocks."):
        return modules[module]
    _, layer, inner = module.split(".", 2)
    return [f"{'h' if family == 'gpt2' else 'layers'}.{layer}.{name}" for name in modules[inner]]


class CheckpointWeights:
    """The `Weights` of a checkpoint, fused and laid out as the decoder keeps them."""

    def __init__(
        self, files: Sequence[Path], family: str, dtype: DTypeLike, adapter: Adapter | None
    ) -> None:
        self._adapter = adapter
        self._family = family
        self._dtype = dtype
        self._places: dict[str, tuple[Path, str]] = {}
        for file in files:
            try:
                with safe_open(file, framework="numpy") as tensors:
                    keys = tensors.keys()
            except (OSError, SafetensorError) as error:
                raise ModelError(f"{file.name} cannot be read: {error}", _FETCH_AGAIN) from None
            self._places |= {re.sub(r"^(model|transformer)\.", "", k): (file, k) for k in keys}

    def __call__(self, name: str, shape: tuple[int, ...]) -> Array:
        module, _, leaf = name.rpartition(".")
        keys = [f"{stored}.{leaf}" for stored in stored_names(self._family, module)]
        parts = [self._read(key) for key in keys]
        if self._family == "gpt2" and name.startswith(
            "blocks"
        ):  # GPT-2's projections are stored [in, out]
            parts = [part.T for part in parts]
        if self._adapter:
            parts = list(map(self._adapter.apply, keys, parts))
        fused = _fuse(parts, self._dtype)
        if fused.shape != shape:
            raise ModelError(
                f"{' + '.join(keys)} has shape {fused.shape}, but config.json implies {shape}",
                "use the config.json that was saved with these weights",
            )
        return fused

    def _read(self, key: str) -> np.ndarray:
        if key not in self._places:
            raise ModelError(f'the weights have no tensor "{key}"', _FETCH_AGAIN)
        file, stored_key = self._places[key]
        # Opened anew each time: an open file keeps every page that was read in resident memory.
        with safe_open(file, framework="numpy") as tensors:
            return tensors.get_tensor(stored_key)


@partial(jax.jit, static_argnames="dtype")
def _fuse(parts: list[np.ndarray], dtype: DTypeLike) -> Array:
    return jnp.concatenate([part.astype(dtype) for part in parts])
