"""Value iteration over the beliefs that an agent can reach.

A belief is an initial one times the likelihood of all that was seen. A node holds that likelihood,
so one graph serves every goal and initial belief.
"""

import warnings
from collections.abc import Callable, Hashable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from bip.models.errors import ModelError

_MOST_NODES = 20_000
_MOST_VALUES = 2**25  # nodes x actions x minds
_MOST_SWEEPS = 20_000
_NEGLIGIBLE = 1e-6  # a likelihood under which a world is dropped, so that noise ends too


class Node(NamedTuple):
    state: Hashable
    likelihood: tuple[float, ...]  # of each possible world; the highest is 1

    def rounded(self) -> "Node":
        kept = (float(f"{x:.5g}") if x > _NEGLIGIBLE else 0.0 for x in self.likelihood)
        return Node(self.state, tuple(kept))

    def after(self, state: Hashable, chances: Float[np.ndarray, " world"]) -> "Node":
        product = np.array(self.likelihood) * chances
        return Node(state, tuple((product / product.max()).tolist()))


class Effect(NamedTuple):
    """Of one action in one state, in each possible world."""

    allowed: Bool[np.ndarray, " world"]
    rewards: Float[np.ndarray, "world goal"]
    chances: dict[tuple[Hashable, Hashable], Float[np.ndarray, " world"]]  # by state, observation

    def is_legal(self, node: Node) -> bool:
        """An agent can only choose what it knows that it can do."""
        return bool(self.allowed[np.array(node.likelihood) > 0].all())


class _Edge(NamedTuple):
    rewards: Float[np.ndarray, "world goal"]
    branches: list[tuple[int, Float[np.ndarray, " world"]]]


class BeliefGraph:
    def __init__(
        self,
        effects: Callable[[Hashable], list[Effect]],
        beliefs: Float[np.ndarray, "belief world"],
        discount: float,
        horizon: int | None,
    ) -> None:
        self._effects, self._beliefs = effects, beliefs
        self._discount, self._horizon = discount, horizon
        self._solved: dict[Node, Float[np.ndarray, "action goal belief"]] = {}

    def values(self, node: Node) -> Float[np.ndarray, "action goal belief"]:
        root = node.rounded()
        if root not in self._solved:
            nodes, edges, horizon = self._explore(root)
            values, settled = _iterate(*self._tabulate(nodes, edges), self._discount, horizon or 0)
            if not settled:
                raise ModelError("the agent's values grow without end", "use a discount under 1")
            # Under a horizon, only the root has looked that far ahead.
            self._solved.update(
                zip(nodes[:1] if horizon else nodes, np.asarray(values), strict=False)
            )
        return self._solved[root]

    def _explore(self, root: Node) -> tuple[list[Node], list[dict[int, _Edge]], int | None]:
        """Breadth first, in whole layers. There is no horizon if that reaches every node."""
        effects = self._effects(root.state)
        per_node = len(effects) * effects[0].rewards.shape[1] * len(self._beliefs)
        budget = min(_MOST_NODES, _MOST_VALUES // per_node)
        numbers, depth = {root: 0}, 0
        edges: list[dict[int, _Edge]] = []
        while len(edges) < len(numbers) and depth != self._horizon:
            if depth and len(numbers) > budget:
                message = "this world is too large to solve, so the planner's horizon is limited"
                warnings.warn(message, stacklevel=1)
                return list(numbers)[: len(edges)], edges, depth
            edges += [self._edges(node, numbers) for node in list(numbers)[len(edges) :]]
            depth += 1
        return list(numbers)[: len(edges)], edges, self._horizon

    def _edges(self, node: Node, numbers: dict[Node, int]) -> dict[int, _Edge]:
        edges = {}
        for action, effect in enumerate(self._effects(node.state)):
            if effect.is_legal(node):
                branches = [
                    (
                        numbers.setdefault(node.after(state, chances).rounded(), len(numbers)),
                        chances,
                    )
                    for (state, _), chances in effect.chances.items()
                    if chances @ node.likelihood > 0
                ]
                edges[action] = _Edge(effect.rewards, branches)
        return edges

    def _tabulate(self, nodes: list[Node], edges: list[dict[int, _Edge]]) -> tuple[np.ndarray, ...]:
        effects = self._effects(nodes[0].state)
        # Padded, so that graphs of like size compile once. A spare node stands for the horizon.
        step = 2 ** max(len(nodes).bit_length() - 2, 3)
        shape = ((len(nodes) // step + 1) * step, len(effects))
        widest = max((len(edge.branches) for row in edges for edge in row.values()), default=1)
        legal, children = np.zeros(shape, bool), np.zeros((*shape, widest), np.int32)
        chances = np.zeros((*children.shape, len(self._beliefs)), np.float32)
        rewards = np.zeros((*shape, effects[0].rewards.shape[1], len(self._beliefs)), np.float32)
        for number, (node, row) in enumerate(zip(nodes, edges, strict=True)):
            beliefs = self._beliefs * node.likelihood
            beliefs /= beliefs.sum(axis=1, keepdims=True)
            for action, edge in row.items():
                legal[number, action], rewards[number, action] = True, (beliefs @ edge.rewards).T
                for branch, (child, by_world) in enumerate(edge.branches):
                    children[number, action, branch] = min(child, len(nodes))
                    chances[number, action, branch] = beliefs @ by_world
        return legal, rewards, children, chances


@jax.jit
def _iterate(
    legal: Bool[Array, "node action"],
    rewards: Float[Array, "node action goal belief"],
    children: Int[Array, "node action branch"],
    chances: Float[Array, "node action branch belief"],
    discount: float,
    horizon: int,
) -> tuple[Float[Array, "node action goal belief"], Bool[Array, ""]]:
    """Action values with `horizon` steps to go, or with 0 the fixed point; and if it was found."""
    # Beliefs before goals: a chance then multiplies a contiguous run.
    rewards = rewards.swapaxes(2, 3)

    def action_value(values: Array, action: int) -> Array:
        ahead = sum(
            chances[:, action, branch, :, None] * values[children[:, action, branch]]
            for branch in range(children.shape[2])
        )
        return rewards[:, action] + discount * ahead

    def sweep(carry: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        values, _, count = carry
        best = jnp.full_like(values, -jnp.inf)
        for action in range(legal.shape[1]):
            allowed = legal[:, action, None, None]
            best = jnp.maximum(best, jnp.where(allowed, action_value(values, action), -jnp.inf))
        best = jnp.where(legal.any(axis=1)[:, None, None], best, 0.0)
        return best, jnp.abs(best - values).max() <= 1e-6 * jnp.abs(best).max(), count + 1

    def goes_on(carry: tuple[Array, Array, Array]) -> Array:
        _, settled, count = carry
        return jnp.where(horizon > 0, count < horizon - 1, ~settled & (count < _MOST_SWEEPS))

    start = jnp.zeros_like(rewards[:, 0]), jnp.array(False), jnp.array(0)
    values, settled, _ = jax.lax.while_loop(goes_on, sweep, start)
    by_action = jnp.stack([action_value(values, a) for a in range(legal.shape[1])], axis=1)
    return by_action.swapaxes(2, 3), settled | (horizon > 0)
