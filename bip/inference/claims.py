"""How probable claims about an agent are under each of its possible minds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import require_known
from bip.models.worlds.minds import Claim, Thinks, thinks
from bip.models.worlds.world import Situation, World


class Condition(NamedTuple):
    """A claim at one step, as what it allows: minds, or the initial beliefs about one object."""

    step: int
    allowed: Float[np.ndarray, "#goal #belief"] | Bool[np.ndarray, " belief"]
    about: str | None = None


def condition(world: World, situation: Situation, step: int, claim: Claim) -> Condition:
    minds = world.minds
    if isinstance(claim, Thinks):
        about = require_known(claim.about, minds.factors, "object")
        values = minds.factors[about].values
        value = values.index(require_known(claim.value, values, f'value of "{about}"'))
        return Condition(step, thinks(world.credences(situation, about), value, claim.holds), about)
    name = require_known(claim, [*minds.goals, *minds.beliefs], "goal or initial belief")
    if name in minds.goals:
        return Condition(step, minds.goals[name][:, None])
    return Condition(step, 1.0 * (np.array(minds.beliefs) == name)[None])


def allowed_beliefs(conditions: Iterable[Condition], about: str, count: int) -> np.ndarray:
    allowed = [c.allowed for c in conditions if c.about == about]
    return np.logical_and.reduce([np.ones(count, bool), *allowed])


def chances(
    world: World, belief_prior: np.ndarray, conditions: Sequence[Condition]
) -> list[tuple[int, Float[np.ndarray, "#goal #belief"]]]:
    """Factors, each with its step, whose product is P(conditions | mind)."""
    factors = [(c.step, c.allowed) for c in conditions if c.about is None]
    for about in dict.fromkeys(c.about for c in conditions if c.about):
        allowed = allowed_beliefs(conditions, about, len(belief_prior))
        # A mind that does not fix its belief about the object has one from the prior.
        fixes_it = world.minds.factors[about].is_held
        step = max(c.step for c in conditions if c.about == about)
        factors.append((step, np.where(fixes_it[:, None], allowed[None], belief_prior @ allowed)))
    return factors


def expected_credences(
    world: World,
    situation: Situation,
    about: str,
    joint: Float[np.ndarray, "goal belief"],
    belief_prior: np.ndarray,
    conditions: Sequence[Condition],
) -> Float[np.ndarray, " value"]:
    fixes_it = world.minds.factors[about].is_held
    free = belief_prior * allowed_beliefs(conditions, about, len(belief_prior))
    weights = fixes_it @ joint + joint[~fixes_it].sum() * free / (free.sum() or 1)
    return weights @ world.credences(situation, about)
