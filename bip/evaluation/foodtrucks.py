"""The planner against people's judgements of the food-truck scenarios."""

from pathlib import Path
from typing import Any

from bip.fitting.fit import fit
from bip.fitting.result import Fit
from tom_tasks.datasets.foodtrucks import load_foodtrucks


def evaluate_foodtrucks(data: str | Path | None = None, *, seed: int = 0) -> Fit:
    """`bip.fit` on the authors' scenarios and ratings, from the folder `data` or downloaded."""
    scenarios, ratings = load_foodtrucks(Path(data).expanduser() if data else None)
    return fit(scenarios, ratings, method="map", seed=seed)


def foodtrucks_dict(result: Fit) -> dict[str, Any]:
    desire, belief = result.agreement["desire"], result.agreement["initial belief"]
    return {"desire_r": desire.r, "belief_r": belief.r, **result.to_dict()}
