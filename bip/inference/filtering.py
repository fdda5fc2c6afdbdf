"""The forward-backward recursions over minds, in log space, on NumPy's arrays or JAX's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float

from bip.models.choice import log_mix, log_sum

Table = Float[Any, "goal belief"]


class Drift(NamedTuple):
    """The priors, from which an agent draws again with probability `switch` at each step."""

    log_goal_prior: Float[Any, "goal 1"]
    log_belief_prior: Float[Any, "1 belief"]
    switch: Any
    belief_follows_goal: bool

    @property
    def log_prior(self) -> Table:
        return self.log_goal_prior + self.log_belief_prior

    def forward(self, log_joint: Table) -> Table:
        """From the mind at one step to that at the next."""
        log_fresh, axis = self._redrawn
        return log_mix(log_joint, log_fresh + log_sum(log_joint, axis), self.switch)

    def backward(self, log_future: Table) -> Table:
        """From P(evidence | the next step's mind) to the same given this step's."""
        log_fresh, axis = self._redrawn
        return log_mix(log_future, log_sum(log_fresh + log_future, axis), self.switch)

    @property
    def _redrawn(self) -> tuple[Table, int | None]:
        return (self.log_prior, None) if self.belief_follows_goal else (self.log_goal_prior, 0)


def make_drift(
    goal_prior: np.ndarray, belief_prior: np.ndarray, switch: float, belief_follows_goal: bool
) -> Drift:
    with np.errstate(divide="ignore"):
        return Drift(
            np.log(goal_prior)[:, None], np.log(belief_prior)[None], switch, belief_follows_goal
        )


def filter_minds(drift: Drift, log_evidence: Sequence[Table]) -> list[Table]:
    """log P(the mind at t, evidence up to t). The evidence at 0 bears on the prior."""
    log_joints = [drift.log_prior + log_evidence[0]]
    for log_likelihood in log_evidence[1:]:
        log_joints.append(drift.forward(log_joints[-1]) + log_likelihood)
    return log_joints


def smooth_minds(
    drift: Drift, log_evidence: Sequence[Table], filtered: Sequence[Table]
) -> list[Table]:
    """log P(the mind at t, all the evidence)."""
    log_futures = [np.zeros_like(filtered[0])]
    for log_likelihood in log_evidence[:0:-1]:
        log_futures.append(drift.backward(log_futures[-1] + log_likelihood))
    return [past + future for past, future in zip(filtered, log_futures[::-1], strict=True)]
