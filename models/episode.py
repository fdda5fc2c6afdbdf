"""An agent in a world, as one NumPyro model: it simulates episodes, and it explains them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from jaxtyping import Array, Float

from bip.models.worlds.world import Situation, Step, World

LogPolicy = Callable[[Situation], Float[np.ndarray, "action goal belief"]]


class Agent(NamedTuple):
    """With probability `switch`, it draws its goal again before an action."""

    world: World
    log_policy: LogPolicy
    goal_prior: Float[np.ndarray, " goal"]
    belief_prior: Float[np.ndarray, " belief"]
    switch: float


def episode_model(
    agent: Agent, length: int, observed: Sequence[Step] = ()
) -> list[tuple[Step, Array, Array]]:
    """Each step with the goal and the initial belief behind it, up to `length` or the end.

    Steps past those `observed` are sampled. Beliefs follow from the initial one and the
    situation, so they need no sites of their own.
    """
    world, situation = agent.world, agent.world.start
    goal = numpyro.sample("goal", dist.Categorical(jnp.asarray(agent.goal_prior)))
    belief = numpyro.sample("belief", dist.Categorical(jnp.asarray(agent.belief_prior)))
    history = []
    for time in range(1, length + 1):
        if not world.legal(situation).any():
            break
        if agent.switch:
            again = numpyro.sample(f"reconsiders_{time}", dist.Bernoulli(agent.switch))
            goal = _redrawn(f"goal_{time}", goal, again, agent.goal_prior)
            if world.minds.belief_follows_goal:
                belief = _redrawn(f"belief_{time}", belief, again, agent.belief_prior)
        _, action, outcome, _ = observed[time - 1] if time <= len(observed) else (None,) * 4
        chances = jnp.asarray(np.exp(np.moveaxis(agent.log_policy(situation), 0, -1)))[goal, belief]
        action = _drawn(f"action_{time}", chances, action)
        outcomes = world.outcomes(situation, action)
        if len(outcomes) > 1:
            outcome = _drawn(f"outcome_{time}", jnp.array([o.chance for o in outcomes]), outcome)
        name, situation = world.action_name(situation, action), outcomes[outcome or 0].situation
        history.append((Step(name, action, outcome or 0, situation), goal, belief))
    return history


def _drawn(site: str, chances: Array, observed: int | None) -> int:
    drawn = numpyro.sample(site, dist.Categorical(chances), obs=observed)
    return int(drawn) if observed is None else observed


def _redrawn(site: str, value: Array, again: Array, prior: np.ndarray) -> Array:
    kept, fresh = jnp.broadcast_arrays(jax.nn.one_hot(value, len(prior)), jnp.asarray(prior))
    again, kept, fresh = jnp.broadcast_arrays(jnp.asarray(again)[..., None], kept, fresh)
    return numpyro.sample(site, dist.Categorical(jnp.where(again, fresh, kept)))
