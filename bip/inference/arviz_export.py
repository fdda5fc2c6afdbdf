"""Draws from an exact joint, in ArviZ's container."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jaxtyping import Float

_CHAINS = 4  # ArviZ's diagnostics want several


def to_arviz(
    latents: Mapping[str, Sequence[str]], joint: Float[np.ndarray, "*latent"], draws: int, seed: int
) -> Any:
    try:
        import arviz
    except ImportError as error:
        error.add_note("hint: install bip with its extra: bip-tom[arviz]")
        raise
    shape = (_CHAINS, -(-draws // _CHAINS))
    drawn = np.random.default_rng(seed).choice(joint.size, shape, p=joint.ravel())
    one_hot = {
        name: (indices[..., None] == np.arange(len(latents[name]))).astype(float)
        for name, indices in zip(latents, np.unravel_index(drawn, joint.shape), strict=True)
    }
    # ArviZ 0.x, the last for Python 3.11, takes the posterior itself; 1.x takes the groups.
    data = one_hot if arviz.__version__.startswith("0.") else {"posterior": one_hot}
    return arviz.from_dict(
        data,
        coords={f"{name}_value": list(values) for name, values in latents.items()},
        dims={name: [f"{name}_value"] for name in latents},
    )
