"""A decoder on several devices: a copy on each, or its weights split among them."""

import math
import os
import weakref
from collections.abc import Sequence
from pathlib import Path

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from bip.models.lm.decoder import Decoder
from bip.models.lm.layers import Weights

_MOST_MEMORY = 0.7  # of one device, for weights: the rest is for caches and activations
_COPIES: "weakref.WeakKeyDictionary[Decoder, list[Decoder]]" = weakref.WeakKeyDictionary()


def must_split(files: Sequence[Path]) -> bool:
    """BIP_SPLIT_WEIGHTS=1 or 0 overrides the estimate, which takes the files' size for the need."""
    devices = jax.local_devices()
    if len(devices) == 1:
        return False
    if (chosen := os.environ.get("BIP_SPLIT_WEIGHTS")) is not None:
        return chosen == "1"
    limit = (devices[0].memory_stats() or {}).get("bytes_limit", math.inf)
    return sum(file.stat().st_size for file in files) > _MOST_MEMORY * limit


def split(weights: Weights) -> Weights:
    """Each matrix by its output rows, as it is read; XLA derives the communication."""
    mesh = Mesh(np.array(jax.local_devices()), ("rows",))

    def placed(name: str, shape: tuple[int, ...]) -> jax.Array:
        divides = len(shape) == 2 and shape[0] % mesh.size == 0
        spec = PartitionSpec("rows") if divides else PartitionSpec()
        return jax.device_put(weights(name, shape), NamedSharding(mesh, spec))

    return placed


def copies(decoder: Decoder) -> list[Decoder]:
    """One for each of this process's devices; or just itself, if it spans them."""
    devices = jax.local_devices()
    if len(devices) == 1 or len(decoder.unembedding.devices()) > 1:
        return [decoder]
    if decoder not in _COPIES:
        others = [device for device in devices if device != device_of(decoder)]
        _COPIES[decoder] = [jax.device_put(decoder, device) for device in others]
    return [decoder, *_COPIES[decoder]]


def device_of(decoder: Decoder) -> jax.Device:
    return min(decoder.unembedding.devices(), key=lambda device: device.id)
