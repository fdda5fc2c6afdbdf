"""What a Posterior reports, on a case small enough to work by hand."""

import json
import math

import jax.numpy as jnp
import pytest

import bip
from bip.inference.posterior import exact_posterior
from bip.models.agent import ActionLikelihood, agent_model

MARKUP = "<b>[red]$\\frac$\x1b[2J"


def posterior_with(beliefs):
    # With the flat prior, the joint is [[0.1, 0.05], [0.0, 0.05]] after both actions.
    policy = jnp.array([[[0.8, 0.4], [0.4, 0.4]], [[0.5, 0.5], [0.0, 0.5]]])
    return exact_posterior(
        agent_model,
        {"goal": jnp.array([0.5, 0.5]), "belief": jnp.array([0.5, 0.5])},
        ActionLikelihood(("goal", "belief"), jnp.log(policy)),
        {"goal": ["tea", "coffee"], "belief": beliefs},
        ["walks", "knocks"],
        {},
    )


@pytest.fixture(scope="module")
def posterior():
    return posterior_with(["open", "shut"])


def test_summaries(posterior):
    assert posterior.goals == pytest.approx({"tea": 0.75, "coffee": 0.25})
    assert posterior.marginal("belief", after=1) == pytest.approx({"open": 0.6, "shut": 0.4})
    assert posterior.map() == {"goal": "tea", "belief": "open"}
    assert posterior.log_evidence == pytest.approx(math.log(0.2))
    assert posterior.entropy() == pytest.approx(1.5 * math.log(2))
    assert posterior.entropy("belief") == pytest.approx(math.log(2))


def test_odds(posterior):
    assert posterior.odds("tea", "coffee") == pytest.approx(3)
    assert posterior.odds({"goal": "tea", "belief": "open"}, "coffee") == pytest.approx(2)
    assert posterior.odds("tea", {"goal": "coffee", "belief": "open"}) == math.inf


def test_conditioning(posterior):
    known = posterior.given(goal="tea")
    assert known.beliefs == pytest.approx({"open": 2 / 3, "shut": 1 / 3})
    assert known.log_evidence == pytest.approx(math.log(0.15 / 0.5))
    assert posterior.given("tea").joint() == known.joint()
    with pytest.raises(bip.ModelError, match="probability zero"):
        posterior.given("coffee", "open")
    with pytest.raises(bip.ModelError, match="not a value of goal"):
        posterior.given(goal="cocoa")


def test_contributions_are_the_steps_from_prior_to_posterior(posterior):
    moves = [move["tea"] for move in posterior.contributions("goal")]
    assert moves == pytest.approx([math.log(0.6 / 0.5), math.log(0.75 / 0.6)], abs=1e-6)


def test_json_is_strict_where_an_action_rules_a_value_out(posterior):
    exported = json.loads(posterior.given("open").to_json())
    assert exported["goals"] == {"tea": 1, "coffee": 0}
    assert exported["contributions"][1]["goal"]["coffee"] is None


def test_arviz_means_are_the_marginals(posterior):
    arviz = pytest.importorskip("arviz")
    means = arviz.summary(posterior.to_arviz(draws=20_000), kind="stats")["mean"]
    assert float(means["goal[tea]"]) == pytest.approx(0.75, abs=0.015)


def test_the_table_shows_prior_posterior_and_evidence(posterior):
    rows = [line.split() for line in str(posterior).splitlines()]
    assert ["tea", "0.500", "0.750", "█" * 9] in rows
    assert ["knocks", "tea", "+0.22"] in rows


def test_users_text_stays_text(tmp_path):
    posterior = posterior_with([MARKUP, "shut"])
    assert "<b>[red]$\\frac$ [2J" in str(posterior)
    assert "&lt;b&gt;" in posterior._repr_html_()
    assert "<b>" not in posterior._repr_html_()
    bars = posterior.plot(tmp_path / "posterior.png").axes
    assert [bar.get_width() for bar in bars[0].patches] == pytest.approx([0.75, 0.25])
    assert bars[2].get_yticklabels()[0].get_text().startswith("<b>[red]$\\frac$")
    assert (tmp_path / "posterior.png").read_bytes().startswith(b"\x89PNG")
