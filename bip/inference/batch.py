"""Many searches of one household, followed and filtered in a single jitted call."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from bip.inference.filtering import Drift
from bip.models.choice import Choice, Scores, log_policy, log_sum
from bip.models.errors import ModelError, plain_name
from bip.models.worlds import search
from bip.models.worlds.household import Household
from bip.models.worlds.world import Episode, StepError, steps_of

_EPISODES_AT_ONCE = 50  # so that a step's arrays stay in a CPU's cache


class Batch(NamedTuple):
    """Filtered posteriors, from step 0. After an episode's end, its last one repeats."""

    goals: Float[np.ndarray, "episode step goal"]
    beliefs: Float[np.ndarray, "episode step belief"]
    log_evidence: Float[np.ndarray, " episode"]


def filter_searches(
    world: Household, episodes: Sequence[Sequence[str]], choice: Choice, drift: Drift
) -> Batch:
    numbers = {plain_name(name): i for i, name in enumerate(world.actions)}
    numbers |= {name: i for i, name in enumerate(world.actions)}
    actions = np.full((len(episodes), max(map(len, episodes), default=0)), -1, np.int32)
    for index, episode in enumerate(episodes):
        plain = [numbers.get(action, -1) for action in episode]
        actions[index, : len(episode)] = _checked(world, episodes, index) if -1 in plain else plain
    arrays = jax.device_put((world.plan, world.start, drift.log_goal_prior, drift.log_belief_prior))
    goals, beliefs, log_chances = map(np.asarray, _filter(*arrays, actions, choice, drift.switch))
    for index, time in np.argwhere(~np.isfinite(log_chances))[:1].tolist():
        _checked(world, episodes, index)
        error = StepError(time + 1, episodes[index][time], "no hypothesis allows it")
        raise ModelError(f"episode {index + 1}, {error}")
    return Batch(goals, beliefs, log_chances.sum(axis=1, dtype=float))


def _checked(world: Household, episodes: Sequence[Sequence[str]], index: int) -> list[int]:
    """The slow way, which knows every spelling and can say what is wrong."""
    try:
        return [step.action for step in steps_of(Episode(world, episodes[index]))]
    except ModelError as error:
        error.args = (f"episode {index + 1}, {error}",)
        raise


@partial(jax.jit, static_argnames=("choice", "switch"))
def _filter(
    plan: search.Plan,
    start: search.State,
    log_goal_prior: Array,
    log_belief_prior: Array,
    actions: Int[Array, "episode time"],
    choice: Choice,
    switch: float,
) -> tuple[Array, Array, Array]:
    drift = Drift(log_goal_prior, log_belief_prior, switch, belief_follows_goal=True)

    def marginals(log_posterior: Array) -> tuple[Array, Array]:
        return jnp.exp(log_posterior).sum(axis=1), jnp.exp(log_posterior).sum(axis=0)

    def step(carry: tuple[search.State, Array], action: Array) -> tuple[tuple, tuple]:
        state, before = carry
        values, kinds = search.values(plan, state)
        log_likelihood = log_policy(Scores(search.legal(plan, state), values), choice, action)
        log_joint = drift.forward(before) + log_likelihood[kinds]
        log_chance = log_sum(log_joint)
        after = jnp.where(action < 0, before, log_joint - log_chance)
        results = *marginals(after), jnp.where(action < 0, 0.0, log_chance[0, 0])
        return (search.advance(plan, state, jnp.maximum(action, 0)), after), results

    def episode(own: Array) -> tuple[Array, Array, Array]:
        _, (goals, beliefs, log_chances) = jax.lax.scan(step, (start, drift.log_prior), own)
        first = marginals(drift.log_prior)
        return jnp.vstack([first[0], goals]), jnp.vstack([first[1], beliefs]), log_chances

    return jax.lax.map(episode, actions, batch_size=_EPISODES_AT_ONCE)
