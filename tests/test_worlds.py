"""Planners against expectimax that is written out here, and the worlds' own rules."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import ACCURACY, SEARCH, SIDES, kitchen, tiger, tiger_reward

import bip
from bip.models.worlds.gridworld import in_sight

LEFT_CREDENCES = {"tiger: unsure": 0.5, "tiger: left": 0.95, "tiger: right": 0.05}
ACTIONS = ["listen", "open left", "open right"]


def heard(left, side):
    likelihood = ACCURACY if side == "left" else 1 - ACCURACY
    chance = left * likelihood + (1 - left) * (1 - likelihood)
    return chance, left * likelihood / chance


def expectimax(left, goal, horizon):
    def reward(action):
        rewards = [tiger_reward(None, action, {"tiger": side}, goal) for side in SIDES]
        return left * rewards[0] + (1 - left) * rewards[1]

    values = [reward(action) for action in ACTIONS]
    for side in SIDES if horizon > 1 else ():
        chance, after = heard(left, side)
        values[0] += 0.95 * chance * max(expectimax(after, goal, horizon - 1))
    return np.array(values)


@pytest.mark.parametrize(("horizon", "depth"), [(1, 1), (3, 3), (None, 13)])
def test_the_posterior_matches_brute_force(horizon, depth):
    moves = [("listen", "left"), ("listen", "right"), ("listen", "left"), "open right"]
    joint = {}
    for (goal, prior), (belief, left) in product(
        {"avoid it": 0.75, "meet it": 0.25}.items(), LEFT_CREDENCES.items()
    ):
        joint[goal, belief] = prior / 3
        for move in moves:
            action, side = (move, None) if isinstance(move, str) else move
            weights = np.exp(0.7 * expectimax(left, goal, depth))
            joint[goal, belief] *= 0.9 * weights[ACTIONS.index(action)] / weights.sum() + 0.1 / 3
            left = heard(left, side)[1] if side else left
    posterior = bip.infer(
        bip.Episode(tiger(horizon=horizon), moves),
        policy=bip.Planner(0.7),
        parameters=bip.Parameters(lapse=0.1),
    )
    evidence = sum(joint.values())
    assert posterior.joint() == pytest.approx({k: p / evidence for k, p in joint.items()}, abs=1e-3)
    assert posterior.log_evidence == pytest.approx(np.log(evidence), abs=2e-3)


def test_the_planner_pays_for_information_only_when_unsure():
    best = {
        belief: bip.rollout(
            tiger(), goal="avoid it", belief=belief, steps=1, policy=bip.Planner("inf")
        ).episode.actions[0]
        for belief in ("tiger: unsure", "tiger: left")
    }
    assert best["tiger: unsure"][0] == "listen"
    assert best["tiger: left"] == "open right"


@given(st.lists(st.integers(1, 50), min_size=4, max_size=4, unique=True))
def test_the_index_rule_searches_in_the_cheapest_order(weights):
    chances = dict(zip("abcd", weights, strict=True))
    world = bip.Household(
        {"room": {"containers": {place: [] for place in chances}}},
        goals=["pen"],
        beliefs={"own": chances},
    )
    actions = bip.rollout(world, policy=bip.Planner("inf")).episode.actions
    cheapest = min(
        permutations(chances), key=lambda order: sum(i * chances[p] for i, p in enumerate(order))
    )
    assert tuple(action[-1] for action in actions if action.startswith("open")) == cheapest


def test_an_object_that_was_passed_over_is_not_the_goal():
    goals = bip.infer(bip.Episode(kitchen(), SEARCH)).goals
    assert goals["keys"] + goals["apple"] < 1e-3
    assert goals["salmon"] == pytest.approx(goals["crisps"])
    after = bip.infer(bip.Episode(kitchen(), [*SEARCH, "open fridge", "close fridge"])).goals
    assert after["crisps"] > 0.99


def test_walls_block_sight_both_ways():
    walls = np.array([[c == "#" for c in row] for row in (".....", "..#..", ".....")])
    assert not in_sight(walls, (1, 0), (1, 4))
    assert not in_sight(walls, (0, 0), (2, 4))
    assert in_sight(walls, (0, 0), (0, 4))
    assert in_sight(walls, (1, 0), (0, 1))
    for a, b in product(map(tuple, np.argwhere(~walls)), repeat=2):
        assert in_sight(walls, a, b) == in_sight(walls, b, a)


def test_looking_round_the_wall_and_turning_back_shows_a_wish_for_what_was_not_there():
    (episode,) = bip.load_scenarios(bip.__path__[0] + "/examples/food_trucks.yaml")
    posterior = bip.infer(episode)
    assert sorted(posterior.desires, key=posterior.desires.get) == ["Lebanese", "Korean", "Mexican"]
    assert posterior.belief("B", 0)["Mexican"] > 0.5
    assert posterior.belief("B")["Lebanese"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: bip.Episode(kitchen(), ["go to kitchen", "open fridge"]), 'step 2, "open fridge"'),
        (lambda: bip.Episode(kitchen(), ["stop", "go to shelf"]), "step 2.*already ended"),
        (lambda: bip.Episode(tiger(), ["listen"]), "step 1.*random"),
        (lambda: bip.Episode(tiger(), [("listen", "above")]), "step 1.*cannot lead"),
        (lambda: bip.Gridworld("@.\n.A."), "row 2"),
        (lambda: bip.Gridworld("..A"), "no start"),
        (lambda: tiger(discount=0), "discount"),
        (lambda: bip.Household({"hall": {"containers": {"hall": []}}}), "named"),
    ],
)
def test_faults_are_named(build, cause):
    with pytest.raises(bip.ModelError, match=cause):
        build()


def test_endless_rewards_are_refused():
    world = bip.POMDP(
        start=0,
        actions=["earn", "rest"],
        goals=["wealth"],
        transition=lambda *_: 0,
        reward=lambda state, action, facts, goal: action == "earn",
        discount=1,
    )
    with pytest.raises(bip.ModelError, match="without end"):
        bip.infer(bip.Episode(world, ["earn"]))
