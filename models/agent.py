"""An agent whose goal, belief and other latent states hold for a whole episode."""

from collections.abc import Callable, Mapping

import equinox as eqx
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist
from jaxtyping import Array, ArrayLike, Float

from bip.models.errors import ModelError

__all__ = ["ActionLikelihood", "agent_model"]


class ActionLikelihood(eqx.Module):
    """log pi(action | mind) of each observed action, scored once for every hypothesis."""

    latents: tuple[str, ...] = eqx.field(static=True)
    table: Float[Array, "time *latent"]

    def log_probs(self, **mind: ArrayLike) -> Float[Array, "*batch time"]:
        """Takes the index of each latent's value, such as `goal=0, belief=1`."""
        if set(mind) != set(self.latents):
            raise ModelError(
                f"the likelihood takes {', '.join(self.latents)}, not {', '.join(mind)}"
            )
        return jnp.moveaxis(self.table, 0, -1)[tuple(mind[name] for name in self.latents)]

    def observe(self, **mind: ArrayLike) -> None:
        """Condition the calling NumPyro model on the actions."""
        numpyro.factor("actions", self.log_probs(**mind).sum(axis=-1))


Priors = Mapping[str, Float[Array, " value"]]
AgentModel = Callable[[Priors, ActionLikelihood], None]


def agent_model(priors: Priors, likelihood: ActionLikelihood) -> None:
    """Independent priors over the latents, and the policy as the likelihood."""
    mind = {
        name: numpyro.sample(name, dist.Categorical(priors[name])) for name in likelihood.latents
    }
    likelihood.observe(**mind)
