"""The fit's posterior: its mode, or draws by NUTS or SVI."""

from collections.abc import Callable
from functools import partial

import jax
import numpy as np
from jax.flatten_util import ravel_pytree
from jaxtyping import Array, Float
from numpyro import handlers, optim
from numpyro.infer import MCMC, NUTS, SVI, Trace_ELBO, autoguide, init_to_median, init_to_value
from numpyro.infer.util import constrain_fn, initialize_model, potential_energy
from scipy.optimize import minimize

from bip.fitting.arrays import Arrays
from bip.fitting.model import Setup, Values, fit_model, parameter_prior
from bip.models.errors import ModelError

_MOST_ITERATIONS, _WARMUP, _DRAWS, _SVI_STEPS = 60, 300, 500, 400
Mask = Float[np.ndarray, " view"]


# NumPyro's own samplers promote ranks, which a strict JAX setting would refuse.
@jax.numpy_rank_promotion("allow")
def mode_finder(setup: Setup, arrays: Arrays) -> Callable[[Mask], Values]:
    """The mode on the log and logit scales, as the sites' values. Compiled once for all folds."""
    if not setup.free:
        return lambda _: {}
    prior = partial(parameter_prior, setup, arrays)
    start = initialize_model(
        jax.random.key(0), prior, init_strategy=init_to_median(num_samples=999)
    )
    centre = start.param_info.z
    _, unravel = ravel_pytree(centre)
    # A sharp policy's posteriors are all 0 or 1, which leaves no slope to follow.
    starts = [
        np.asarray(ravel_pytree(centre | {site: centre[site] + shift})[0], float)
        for site in ("rationality", "temperature")
        if site in centre
        for shift in (0.0, -2.0, -1.0, 1.0, 2.0)
    ] or [np.asarray(ravel_pytree(centre)[0], float)]

    @jax.jit
    @jax.value_and_grad
    def energy(point: Array, arrays: Arrays, in_training: Array) -> Array:
        return potential_energy(
            partial(fit_model, setup), (arrays, in_training), {}, unravel(point)
        )

    def find(in_training: Mask) -> Values:
        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient = energy(point.astype(np.float32), arrays, in_training)
            return float(value), np.asarray(gradient, float)

        options = {"maxiter": _MOST_ITERATIONS, "ftol": 1e-5}
        best = min(starts, key=lambda point: objective(point)[0])
        found = minimize(objective, best, jac=True, method="L-BFGS-B", options=options)
        if not np.isfinite(found.fun):
            raise ModelError("no parameters explain these scenarios", "fit the lapse too")
        return constrain_fn(prior, (), {}, unravel(found.x.astype(np.float32)))

    return find


def values_at(setup: Setup, arrays: Arrays, sites: Values) -> Values:
    return handlers.substitute(parameter_prior, sites)(setup, arrays)


@jax.numpy_rank_promotion("allow")
def draw(setup: Setup, arrays: Arrays, mode: Values, method: str, seed: int) -> Values:
    """Draws of the parameters, along a first axis."""
    model, start = partial(fit_model, setup), init_to_value(values=mode)
    arguments = arrays, np.ones(len(arrays.decisions), np.float32)
    first, second = jax.random.split(jax.random.key(seed % 2**32))
    if method == "nuts":
        kernel = NUTS(model, init_strategy=start, max_tree_depth=7)
        chain = MCMC(kernel, num_warmup=_WARMUP, num_samples=_DRAWS, progress_bar=False)
        chain.run(first, *arguments)
        sites = chain.get_samples()
    else:
        guide = autoguide.AutoMultivariateNormal(model, init_loc_fn=start)
        svi = SVI(model, guide, optim.Adam(lambda step: 0.05 * 0.993**step), Trace_ELBO())
        fitted = svi.run(first, _SVI_STEPS, *arguments, progress_bar=False, stable_update=True)
        sites = guide.sample_posterior(second, fitted.params, sample_shape=(_DRAWS,))
    return jax.vmap(partial(values_at, setup, arrays))(sites)
