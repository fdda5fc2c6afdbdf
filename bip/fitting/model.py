"""The NumPyro model of a fit. Goals and beliefs are summed out, and enter it as a factor."""

import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist
from jaxtyping import Array, Float

from bip.fitting.arrays import Arrays, Prior, Rated
from bip.inference.filtering import Drift
from bip.models.choice import Choice, Scores, log_policy

# Each on the log or the logit scale: the prior's centre, and its spread.
_POSITIVE_SPREAD = 1.0
_SHARES = {"language_share": (0.0, 1.5), "lapse": (-3.0, 1.5), "switch": (-3.0, 1.5)}
_WEIGHT_SPREAD, _AGENT_SPREAD = 1.0, 0.5

Values = dict[str, Any]


class Setup(NamedTuple):
    """What is fitted, and the values of all that is not."""

    free: tuple[str, ...]
    choice: Choice
    switch: float
    agents: int
    belief_follows_goal: bool


def parameter_prior(setup: Setup, arrays: Arrays) -> Values:
    """The free parameters, on their own scales."""
    values: Values = {}
    for name in setup.free:
        if name in ("rationality", "temperature"):
            centre = math.log(getattr(setup.choice, name))
            values[name] = numpyro.sample(name, dist.LogNormal(centre, _POSITIVE_SPREAD))
        elif name in _SHARES:
            logit = dist.Normal(*_SHARES[name])
            shares = dist.TransformedDistribution(logit, dist.transforms.SigmoidTransform())
            values[name] = numpyro.sample(name, shares)
        elif name == "priors":
            for site, prior in (("goal_weights", arrays.goals), ("belief_weights", arrays.beliefs)):
                if count := prior.traits.shape[2]:
                    weights = dist.LogNormal(jnp.zeros(count), _WEIGHT_SPREAD).to_event(1)
                    values[site] = numpyro.sample(site, weights)
    if setup.agents > 1 and {"rationality", "temperature"} & set(setup.free):
        values["agent_spread"] = numpyro.sample("agent_spread", dist.HalfNormal(_AGENT_SPREAD))
        offsets = numpyro.sample("agent_offsets", dist.Normal(jnp.zeros(setup.agents)).to_event(1))
        factors = jnp.exp(values["agent_spread"] * offsets)
        if "rationality" in values:
            values["agent_rationality"] = values["rationality"] * factors
        if "temperature" in values:
            values["agent_temperature"] = values["temperature"] / factors
    return values


def fit_model(setup: Setup, arrays: Arrays, in_training: Float[Array, " view"]) -> None:
    log_joints, belief_priors = explain(setup, arrays, parameter_prior(setup, arrays))
    if arrays.rated is None:
        numpyro.factor("actions", in_training @ jax.nn.logsumexp(log_joints, axis=(1, 2)))
        return
    # Ratings are linear in the prediction, with normal noise. Integrating out the line and the
    # noise of each topic leaves only the correlation.
    members = arrays.rated.topics * in_training[arrays.rated.view][None]
    predicted = predict(arrays.rated, log_joints, belief_priors)
    r = jax.vmap(_correlation, (None, None, 0))(predicted, arrays.rated.means, members)
    freedom = jnp.maximum(members.sum(axis=1) - 2, 0)
    numpyro.factor("ratings", -(freedom / 2 * jnp.log1p(-0.9999 * r * jnp.abs(r))).sum())


def explain(
    setup: Setup, arrays: Arrays, values: Values
) -> tuple[Float[Array, "view goal belief"], Float[Array, "view belief"]]:
    """log P(the last mind, the actions, what is given), and the prior over beliefs."""
    choice = setup.choice._replace(**{k: values[k] for k in Choice._fields if k in values})

    def decide(scores: Scores, action: Array, agent: Array) -> Array:
        own = {
            name: jnp.append(values[f"agent_{name}"], values[name])[agent]
            for name in ("rationality", "temperature")
            if f"agent_{name}" in values
        }
        return log_policy(scores, choice._replace(**own), action)

    def follow(log_goals: Array, log_beliefs: Array, decisions: Array) -> Array:
        drift = Drift(log_goals[:, None], log_beliefs[None], switch, setup.belief_follows_goal)

        def step(log_joint: Array, decision: Array) -> tuple[Array, None]:
            later = drift.forward(log_joint) + tables[decision]
            return jnp.where(decision < 0, log_joint, later), None

        return jax.lax.scan(step, drift.log_prior, decisions)[0]

    tables = jax.vmap(decide)(arrays.scores, arrays.actions, arrays.agents)
    log_goals = _log_prior(arrays.goals, values.get("goal_weights"))
    log_beliefs = _log_prior(arrays.beliefs, values.get("belief_weights"))
    switch = values.get("switch", setup.switch)
    if "switch" in values or switch:
        log_joints = jax.vmap(follow)(log_goals, log_beliefs, arrays.decisions)
    else:
        taken = jnp.where(arrays.decisions[..., None, None] < 0, 0.0, tables[arrays.decisions])
        log_joints = log_goals[:, :, None] + log_beliefs[:, None] + taken.sum(axis=1)
    return log_joints + arrays.log_given, jnp.exp(log_beliefs)


def log_likelihoods(setup: Setup, arrays: Arrays, values: Values) -> Float[Array, " view"]:
    """log P(actions | what is given)."""
    unseen = arrays._replace(decisions=jnp.full_like(arrays.decisions[:, :1], -1))
    joint, given = (explain(setup, each, values)[0] for each in (arrays, unseen))
    return jax.nn.logsumexp(joint, axis=(1, 2)) - jax.nn.logsumexp(given, axis=(1, 2))


def predict(rated: Rated, log_joints: Array, belief_priors: Array) -> Float[Array, " cell"]:
    by_goal, by_belief, is_held = rated.readouts
    posteriors = jax.nn.softmax(log_joints, axis=(1, 2))[rated.view]
    held = jnp.einsum("cgb,cb->cg", posteriors, by_belief)
    free = posteriors.sum(axis=2) * (belief_priors[rated.view] * by_belief).sum(axis=1)[:, None]
    return (by_goal * jnp.where(is_held, held, free)).sum(axis=1)


def _log_prior(prior: Prior, weights: Array | None) -> Array:
    fitted = 0.0 if weights is None else prior.traits @ jnp.log(weights)
    return jax.nn.log_softmax(prior.log_base + fitted, axis=1)


def _correlation(first: Array, second: Array, members: Array) -> Array:
    x, y = (members * (v - members @ v / jnp.maximum(members.sum(), 1)) for v in (first, second))
    return x @ y / jnp.sqrt((x @ x + 1e-12) * (y @ y + 1e-12))
