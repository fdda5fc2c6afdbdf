"""Several processes under jax.distributed. With one, each of these does next to nothing."""

import json
from typing import Any

import jax
import numpy as np
from jax.experimental import multihost_utils


def place() -> tuple[int, int]:
    """This process's number, and how many there are."""
    if not jax.distributed.is_initialized():
        return 0, 1
    return jax.process_index(), jax.process_count()


def wait_for_all() -> None:
    if place()[1] > 1:
        multihost_utils.sync_global_devices("bip")


def gather(own: list[Any]) -> list[Any]:
    """Every process's values, which JSON must be able to hold, in the order of the processes."""
    data = np.frombuffer(json.dumps(own).encode(), np.uint8)
    sizes = multihost_utils.process_allgather(np.array(len(data), np.int32))
    padded = multihost_utils.process_allgather(np.pad(data, (0, int(sizes.max()) - len(data))))
    texts = (row[:size].tobytes() for row, size in zip(padded, sizes, strict=True))
    return [value for text in texts for value in json.loads(text)]


def total(tree: Any) -> Any:
    """The sum over the processes, which each of them adds up in the same order."""
    if place()[1] == 1:
        return tree
    stacked = multihost_utils.process_allgather(jax.tree.map(np.asarray, tree))
    return jax.tree.map(lambda rows: rows.sum(axis=0), stacked)
