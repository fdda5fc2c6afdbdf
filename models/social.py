"""Social goals: an agent's reward is its partner's, as it believes that to be, times a weight."""

import numpy as np
from jaxtyping import Float

STANCES = {"help": 1.0, "hinder": -1.0, "indifferent": 0.0}


def social_log_policy(
    benefits: Float[np.ndarray, "belief action"], rationality: float
) -> Float[np.ndarray, "stance belief action"]:
    """log pi(action | stance, belief), from what each action is worth to the partner."""
    values = (
        min(rationality, 50.0) * np.array(list(STANCES.values()))[:, None, None] * benefits[None]
    )
    return values - np.logaddexp.reduce(values, axis=-1, keepdims=True)
