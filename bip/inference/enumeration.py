"""The joint density of a discrete NumPyro model, at every value of its latents."""

import math
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float
from numpyro import handlers
from numpyro.infer.util import log_density

from bip.models.agent import ActionLikelihood, AgentModel, Priors
from bip.models.errors import ModelError

MAX_JOINT_VALUES = 2**20
# NumPyro stores log(0) as the lowest finite float.
_IMPOSSIBLE = -1e37

# Ordered, because jit and vmap sort the keys of a plain dict.
Supports = OrderedDict[str, Array]


def enumerate_joint(
    model: Callable[..., Any], *args: Any
) -> tuple[Supports, Float[Array, "*latent"]]:
    """Each latent's values, and log P(latents, observations) with an axis for each latent.

    Works under jit and vmap. The model is conditioned on one assignment at a time, which stays
    exact where a probability is zero; marginals by grad(log Z) turn NaN there.
    """
    supports = _supports(model, args)
    shape = tuple(len(values) for values in supports.values())
    if math.prod(shape) > MAX_JOINT_VALUES:
        raise ModelError(f"the model's latents have over {MAX_JOINT_VALUES:,} joint values")
    grid = jnp.meshgrid(*supports.values(), indexing="ij")
    assignments = {name: values.ravel() for name, values in zip(supports, grid, strict=True)}
    log_joint = jax.vmap(lambda values: log_density(model, args, {}, values)[0])(assignments)
    return supports, jnp.where(log_joint < _IMPOSSIBLE, -jnp.inf, log_joint).reshape(shape)


@eqx.filter_jit
def enumerate_prefixes(
    model: AgentModel, priors: Priors, likelihood: ActionLikelihood
) -> tuple[Supports, Float[Array, "time+1 *latent"]]:
    """log P(latents, the first t actions), for t from 0 to all of them."""
    table = likelihood.table
    times = jnp.arange(len(table)).reshape(-1, *[1] * (table.ndim - 1))

    def up_to(time: Array) -> tuple[Supports, Array]:
        seen = ActionLikelihood(likelihood.latents, jnp.where(times < time, table, 0.0))
        return enumerate_joint(model, priors, seen)

    supports, log_joints = jax.lax.map(up_to, jnp.arange(len(table) + 1))
    return jax.tree.map(lambda values: values[0], supports), log_joints


def _supports(model: Callable[..., Any], args: tuple[Any, ...]) -> Supports:
    supports = Supports()

    def first_value(site: dict[str, Any]) -> Array | None:
        if site["type"] != "sample" or site["is_observed"]:
            return None
        name, distribution = site["name"], site["fn"]
        if not distribution.has_enumerate_support or distribution.shape():
            raise ModelError(
                f'the latent "{name}" is not one finite choice, so it cannot be enumerated',
                "put it on a grid, or give the result of bip.action_likelihood to NUTS or SVI",
            )
        supports[name] = distribution.enumerate_support()
        return supports[name][0]

    handlers.substitute(model, substitute_fn=first_value)(*args)
    if not supports:
        raise ModelError("the model samples no latent")
    return supports
