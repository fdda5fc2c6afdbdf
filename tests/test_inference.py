"""Enumeration against brute force, and against NumPyro's own."""

import itertools
import math

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpyro.contrib import funsor

import bip
from bip.inference.posterior import exact_posterior
from bip.models.agent import ActionLikelihood, agent_model

LABELS = {"goal": ["tea", "coffee"], "belief": ["open", "shut", "gone"]}
PRIORS = {"goal": jnp.array([0.3, 0.7]), "belief": jnp.array([0.5, 0.25, 0.25])}
POLICY = np.random.default_rng(0).uniform(0.05, 1, (3, 2, 3))


def likelihood_of(policy):
    return ActionLikelihood(("goal", "belief"), jnp.log(jnp.asarray(policy)))


def posterior_of(policy, priors=PRIORS, model=agent_model):
    actions = [f"action {time}" for time in range(len(policy))]
    return exact_posterior(model, priors, likelihood_of(policy), LABELS, actions, {})


def brute_force(policy, priors=PRIORS):
    return {
        (LABELS["goal"][g], LABELS["belief"][b]): float(priors["goal"][g] * priors["belief"][b])
        * math.prod(step[g][b] for step in policy)
        for g, b in itertools.product(range(2), range(3))
    }


def normalised(masses):
    return {key: mass / sum(masses.values()) for key, mass in masses.items()}


@given(st.integers(0, 10_000))
def test_posterior_equals_brute_force_with_zeros(seed):
    random = np.random.default_rng(seed)
    policy = POLICY * (random.random(POLICY.shape) > 0.3)
    priors = PRIORS | {"belief": jnp.array(random.permutation([0.0, 0.4, 0.6]))}
    masses = brute_force(policy, priors)
    if not any(masses.values()):
        with pytest.raises(bip.ModelError, match="no hypothesis allows"):
            posterior_of(policy, priors)
        return
    posterior = posterior_of(policy, priors)
    assert posterior.joint() == pytest.approx(normalised(masses), rel=1e-5, abs=0)
    assert posterior.log_evidence == pytest.approx(math.log(sum(masses.values())), abs=1e-5)
    assert "NaN" not in posterior.to_json()


def test_impossible_evidence_names_the_action():
    with pytest.raises(bip.ModelError, match='"action 1" rules out'):
        posterior_of(POLICY * np.array([1, 0, 1])[:, None, None])


def test_scores_hundreds_of_nats_down_do_not_underflow():
    low = ActionLikelihood(("goal", "belief"), likelihood_of(POLICY).table - 300)
    posterior = exact_posterior(agent_model, PRIORS, low, LABELS, ["a", "b", "c"], {})
    assert posterior.joint() == pytest.approx(normalised(brute_force(POLICY)), abs=1e-4)


def test_enumeration_runs_under_jit_and_vmap():
    policies = np.stack([POLICY, POLICY[::-1] ** 2])
    joint = jax.jit(
        jax.vmap(lambda p: bip.enumerate_joint(agent_model, PRIORS, likelihood_of(p))[1])
    )
    for log_joint, policy in zip(joint(policies), policies, strict=True):
        expected = list(brute_force(policy).values())
        np.testing.assert_allclose(np.exp(log_joint).ravel(), expected, rtol=1e-5)


def coupled(priors, likelihood):
    """Samples in another order, and adds a latent on which the goal depends."""
    belief = numpyro.sample("belief", dist.Categorical(priors["belief"]))
    tired = numpyro.sample("tired", dist.Bernoulli(0.2))
    goal = numpyro.sample("goal", dist.Categorical(jnp.array([[0.5, 0.5], [0.1, 0.9]])[tired]))
    likelihood.observe(goal=goal, belief=belief)


def test_a_users_own_model_equals_brute_force():
    masses = {
        (*key, tired): share * mass
        for tired, share, goal in [("0", 0.8, [0.5, 0.5]), ("1", 0.2, [0.1, 0.9])]
        for key, mass in brute_force(POLICY, PRIORS | {"goal": goal}).items()
    }
    assert posterior_of(POLICY, model=coupled).joint() == pytest.approx(
        normalised(masses), rel=1e-5
    )


@pytest.mark.parametrize("model", [agent_model, coupled])
def test_evidence_equals_numpyros_enumeration(model):
    enumerated = funsor.enum(funsor.config_enumerate(model), first_available_dim=-1)
    with jax.numpy_rank_promotion("allow"):
        expected, _ = funsor.log_density(enumerated, (PRIORS, likelihood_of(POLICY)), {}, {})
    assert posterior_of(POLICY, model=model).log_evidence == pytest.approx(
        float(expected), abs=1e-5
    )


def test_a_model_that_cannot_be_enumerated_is_refused():
    def continuous(priors, likelihood):
        numpyro.sample("rationality", dist.Gamma(2.0))

    def partial(priors, likelihood):
        likelihood.observe(goal=numpyro.sample("goal", dist.Categorical(priors["goal"])), belief=0)

    with pytest.raises(bip.ModelError, match='"rationality" is not one finite choice'):
        posterior_of(POLICY, model=continuous)
    with pytest.raises(bip.ModelError, match='must sample "belief"'):
        posterior_of(POLICY, model=partial)
