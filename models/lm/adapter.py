"""A LoRA adapter in PEFT's layout, added to the weights as they load."""

import hashlib
import math
import re
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from bip.models.errors import ModelError
from bip.models.lm.checkpoint import Checkpoint

_FACTOR = re.compile(r"base_model\.model\.(?:model\.|transformer\.)?(.+)\.lora_([AB])\.weight")
_UNSUPPORTED = ("use_dora", "rank_pattern", "alpha_pattern", "alora_invocation_tokens")
_PLAIN_LORA = "use a plain LoRA adapter, saved by PEFT as safetensors"


def _weights_file(folder: str | Path) -> Path:
    weights = Path(folder).expanduser() / "adapter_model.safetensors"
    if not (weights.is_file() and weights.with_name("adapter_config.json").is_file()):
        message = (
            f"the adapter {folder} is not a folder with adapter_config.json and {weights.name}"
        )
        raise ModelError(message, _PLAIN_LORA)
    return weights


def adapter_digest(folder: str | Path) -> str:
    return hashlib.sha256(_weights_file(folder).read_bytes()).hexdigest()


class Adapter:
    def __init__(self, folder: str | Path) -> None:
        self._name = f"the adapter {folder}"
        weights = _weights_file(folder)
        settings = Checkpoint(folder).settings("adapter_config.json")
        if settings.get("peft_type") != "LORA" or any(map(settings.get, _UNSUPPORTED)):
            raise ModelError(f"{self._name} is of an unsupported kind", _PLAIN_LORA)
        rank = settings.get("r", 8)
        divisor = math.sqrt(rank) if settings.get("use_rslora") else rank
        self._scale = settings.get("lora_alpha", 8) / divisor
        try:
            tensors = load_file(weights)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{self._name} cannot be read: {error}", _PLAIN_LORA) from None
        self._factors: dict[str, dict[str, np.ndarray]] = {}
        for key, tensor in tensors.items():
            if not (named := _FACTOR.fullmatch(key)):
                raise ModelError(f'{self._name} has the unsupported tensor "{key}"', _PLAIN_LORA)
            self._factors.setdefault(f"{named[1]}.weight", {})[named[2]] = tensor.astype(np.float32)

    def take(self, key: str, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray] | None:
        """A, and B with the scale in it, for a weight of that shape: [out, in]."""
        factors = self._factors.get(key, {})
        if len(factors) < 2 or (len(factors["B"]), factors["A"].shape[1]) != shape:
            return None
        del self._factors[key]
        return factors["A"], self._scale * factors["B"]

    def apply(self, key: str, weight: np.ndarray) -> np.ndarray:
        factors = self.take(key, weight.shape)
        return weight.astype(np.float32) + factors[1] @ factors[0] if factors else weight

    def require_applied(self) -> None:
        if self._factors:
            raise ModelError(
                f'{self._name} does not fit this model at "{next(iter(self._factors))}"',
                "give the model that the adapter was trained on",
            )
