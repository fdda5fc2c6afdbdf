"""The forward-backward posterior, its queries, and the policies behind it."""

import json
from collections import Counter
from itertools import product

import jax
import numpy as np
import numpyro
import pytest
from numpyro import handlers
from numpyro.contrib.funsor import config_enumerate, enum
from numpyro.contrib.funsor import log_density as enumerated_log_density
from scipy.stats import chisquare
from worlds import SEARCH, kitchen, tiger

import bip
from bip.models.episode import episode_model
from bip.policies.worlds import render
from bip.scoring import log_probs

LISTENS = [("listen", "left"), ("listen", "left"), "open left"]


def enumerated(posterior, **fixed):
    """log P(actions, fixed sites), with NumPyro summing over every other latent."""
    steps = posterior._steps

    def model():
        with handlers.block(hide_fn=lambda site: site.get("name", "").startswith("outcome")):
            handlers.condition(episode_model, fixed)(posterior._agent, len(steps), steps)

    with jax.numpy_rank_promotion("allow"), numpyro.validation_enabled(False):
        return float(enumerated_log_density(enum(config_enumerate(model), -1), (), {}, {})[0])


@pytest.mark.parametrize("switch", [0.0, 0.2])
@pytest.mark.parametrize(("world", "actions"), [(tiger(), LISTENS), (kitchen(), SEARCH[:2])])
def test_forward_backward_matches_numpyro(world, actions, switch):
    parameters = bip.Parameters(rationality=0.4, lapse=0.05, switch=switch)
    posterior = bip.infer(bip.Episode(world, actions), parameters=parameters)
    evidence = enumerated(posterior)
    assert posterior.log_evidence == pytest.approx(evidence, abs=1e-4)
    site = "goal_1" if switch else "goal"
    first = np.exp(enumerated(posterior, **{site: np.array(0)}) - evidence)
    assert next(iter(posterior.goal(1).values())) == pytest.approx(first, abs=1e-4)


def test_posteriors_of_simulated_agents_are_calibrated():
    world, parameters = kitchen(), bip.Parameters(rationality=1.0, lapse=0.1, switch=0.1)
    rng, ranks = np.random.default_rng(0), []
    for seed in range(300):
        episode, goals, _ = bip.rollout(world, steps=4, parameters=parameters, seed=seed)
        posterior = bip.infer(episode, parameters=parameters).goals
        truth = posterior[goals[-1]]
        below = sum(p for p in posterior.values() if p < truth - 1e-9)
        tied = sum(p for p in posterior.values() if abs(p - truth) <= 1e-9)
        ranks.append(below + tied * rng.random())  # uniform, if the posterior is right
    assert chisquare(np.histogram(ranks, 5, (0, 1))[0]).pvalue > 1e-3


def test_the_next_action_is_what_simulated_agents_do():
    world, policy = kitchen(), bip.Planner(0.5)
    expected = bip.infer(bip.Episode(world), policy=policy).next_action()
    seen = Counter(
        bip.rollout(world, steps=1, policy=policy, seed=seed).episode.actions[0]
        for seed in range(400)
    )
    counts = [seen[action] for action in expected]
    assert chisquare(counts, [400 * p for p in expected.values()]).pvalue > 1e-3


def test_online_updates_and_filtering_equal_shorter_episodes():
    parameters = bip.Parameters(switch=0.1)
    whole = bip.infer(bip.Episode(kitchen(), SEARCH), parameters=parameters)
    online = bip.infer(bip.Episode(kitchen()), parameters=parameters)
    for step, action in enumerate(SEARCH, start=1):
        chance, before = online.next_action()[action], online.log_evidence
        online = online.update(action)
        assert online.goals == pytest.approx(whole.goal(step, smoothed=False))
        assert online.log_evidence - before == pytest.approx(np.log(chance))


def test_a_goal_may_switch():
    actions = ["go to shelf", "take keys", "go to kitchen", "go to table", "take apple"]
    posterior = bip.infer(bip.Episode(kitchen(), actions), parameters=bip.Parameters(switch=0.1))
    assert posterior.goal(2)["keys"] > 0.99
    assert posterior.goal(5)["apple"] > 0.99


def test_queries_follow_from_the_joint():
    posterior = bip.infer(bip.Episode(tiger(), LISTENS), policy=bip.Planner(0.2))
    joint = posterior.joint()
    # Two growls from the left overturn a credence of 0.05 only to 0.63.
    thinks_left = bip.Thinks("tiger", "left")
    at_first = posterior.given(thinks_left, step=0)
    own = {goal: joint[goal, "tiger: left"] for goal in posterior.goals}
    assert at_first.goals == pytest.approx({g: p / sum(own.values()) for g, p in own.items()})
    assert posterior.probability("meet it", thinks_left, step=0) == pytest.approx(own["meet it"])
    assert posterior.probability(thinks_left) == pytest.approx(1)
    credences = {"tiger: unsure": 0.5, "tiger: left": 0.95, "tiger: right": 0.05}
    avoiding = posterior.given("avoid it")
    expected = sum(credences[name] * p for name, p in avoiding.beliefs.items())
    assert avoiding.belief("tiger", 0)["left"] == pytest.approx(expected)
    odds = posterior.odds_by_step("meet it", "avoid it")
    assert odds[0] == pytest.approx(1 / 3)
    assert odds[-1] == pytest.approx(posterior.goals["meet it"] / posterior.goals["avoid it"])


def test_walking_to_where_she_expects_no_salmon_rules_salmon_out():
    posterior = bip.infer(bip.Episode(kitchen(goals=["salmon", "crisps"]), SEARCH[:2]))
    assert posterior.goals["salmon"] == pytest.approx(0.5)
    assert posterior.given(bip.Thinks("salmon", "microwave", False)).goals["salmon"] < 0.01
    with pytest.raises(bip.ModelError, match="probability zero"):
        posterior.given(bip.Thinks("apple", "fridge"))  # she has seen it on the table


def test_a_trace_that_no_mind_allows_names_its_step():
    actions, exact = ["go to kitchen", "go to hall"], bip.Planner("inf")
    world = kitchen(goals=["salmon", "apple"])
    with pytest.raises(bip.ModelError, match=r'step 2, "go to hall": no hypothesis'):
        bip.infer(bip.Episode(world, actions), policy=exact)
    with pytest.raises(bip.ModelError, match="episode 2, step 2"):
        bip.infer_batch(world, [actions[:1], actions], policy=exact)
    with pytest.raises(bip.ModelError, match="episode 1, step 1"):
        bip.infer_batch(world, [["open"]])
    sharp = bip.infer(bip.Episode(world, actions * 200), policy=bip.Planner(500))
    assert sum(json.loads(sharp.to_json())["goals"].values()) == pytest.approx(1)


@pytest.mark.parametrize("switch", [0.0, 0.1])
def test_the_jitted_batch_equals_single_episodes(switch):
    world, parameters = kitchen(), bip.Parameters(rationality=1.0, lapse=0.2, switch=switch)
    episodes = [bip.rollout(world, steps=9, parameters=parameters, seed=s)[0] for s in range(6)]
    batch = bip.infer_batch(world, [e.actions for e in episodes], parameters=parameters)
    for index, single in enumerate(bip.infer_many(episodes, parameters=parameters)):
        assert batch.goals[index, -1] == pytest.approx(list(single.goals.values()), abs=1e-4)
        assert batch.beliefs[index, -1] == pytest.approx(list(single.beliefs.values()), abs=1e-4)
        assert batch.log_evidence[index] == pytest.approx(single.log_evidence, abs=1e-3)


def test_the_language_policy_is_normalised_over_the_legal_actions(tiny):
    world = tiger()
    words = world.words(world.start)
    expected = np.zeros(len(words.actions))
    for goal, belief in product(range(2), range(3)):
        context = f"{words.state} {words.goals[goal]} {words.beliefs[goal][belief]} So"
        scores = log_probs(tiny, [(context, f" {text}") for text in words.actions.values()])
        expected += (0.75, 0.25)[goal] / 3 * jax.nn.softmax(scores / 2.0)
    language = bip.Policy(temperature=2.0)
    alone, planned, mixed = (
        list(bip.infer(bip.Episode(world), policy=policy, model=tiny).next_action().values())
        for policy in (language, bip.Planner(), bip.Mixture(language=language, share=0.3))
    )
    assert alone == pytest.approx(np.asarray(expected), abs=1e-4)
    assert mixed == pytest.approx(0.3 * np.array(alone) + 0.7 * np.array(planned), abs=1e-5)


def test_the_prompt_holds_only_what_the_agent_has_seen():
    swapped = {"kitchen": {"containers": {"fridge": [], "microwave": ["salmon"]}}}
    true = {"kitchen": {"containers": {"fridge": ["salmon"], "microwave": []}}}
    first, second = (render(w, w.start)[0] for w in map(bip.Household, (true, swapped)))
    assert first == second
