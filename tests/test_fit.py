"""Fits recover what made their data."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from worlds import ROOMS, kitchen

import bip
from bip.fitting.agreement import agreement
from bip.fitting.ratings import Cell

WORLD = kitchen()


def simulated(count, seed=0, **parameters):
    fixed = bip.Parameters(**parameters)
    return [bip.rollout(WORLD, steps=6, parameters=fixed, seed=seed + i)[0] for i in range(count)]


@pytest.fixture(scope="module")
def episodes():
    return simulated(60, rationality=0.8)


@pytest.mark.parametrize("method", ["nuts", "svi"])
@pytest.mark.slow
def test_a_known_rationality_is_recovered(episodes, method):
    result = bip.fit(episodes, free=["rationality"], method=method, folds=2)
    low, high = result.estimates["rationality"][1]
    assert 0.6 < low < 0.8 < high < 1.1
    assert result.held_out["fitted"] > result.held_out["before fitting"]
    assert result.held_out["fitted"] > result.held_out["at random"]


def test_the_likelihood_is_that_of_infer(episodes):
    result = bip.fit(episodes[:8], free=["lapse", "priors", "switch"], method="map", folds=0)
    total = sum(p.log_evidence for p in bip.infer_many(episodes[:8], parameters=result.parameters))
    actions = sum(len(episode.actions) for episode in episodes[:8])
    assert result.held_out["fitted"] == pytest.approx(total / actions, abs=1e-4)


def test_agents_get_rationalities_of_their_own(episodes):
    careless = [replace(e, agent="Bo") for e in simulated(25, seed=500, rationality=0.2)]
    careful = [replace(e, agent="Al") for e in episodes]
    fitted = bip.fit(careful + careless, free=["rationality"], method="map", folds=0).parameters
    assert fitted.agents["Al"].rationality == pytest.approx(0.8, abs=0.15)
    assert fitted.agents["Bo"].rationality == pytest.approx(0.2, abs=0.1)
    own, same = (
        bip.infer(careless[0], parameters=p).goals
        for p in (fitted, bip.Parameters(rationality=fitted.agents["Bo"].rationality))
    )
    assert own == pytest.approx(same)


def test_ratings_in_a_table_are_fitted_saved_and_drawn(episodes, run, save, tmp_path):
    rng, rows, scenarios = np.random.default_rng(0), ["Scenario;Hypothesis;Rater;Rating"], []
    for index, episode in enumerate(episodes[:20]):
        actions = episode.actions[:2]
        scenarios.append(
            {"id": f"s{index}", "world": "household", "rooms": ROOMS, "actions": actions}
        )
        goals = bip.infer(bip.Episode(WORLD, actions), policy=bip.Planner(0.3)).goals
        rows += [
            f"s{index};{goal};{rater};{1 + 6 * p + rng.normal(0, 0.2):.2f}".replace(".", ",")
            for goal, p in goals.items()
            for rater in "abcd"
        ]
    rows.append("s0;keys;e;NA")
    out, plot = tmp_path / "fit.json", tmp_path / "scatter.png"
    status, result, err = run(
        *("fit", save("ratings.csv", "\r\n".join(rows)), "--out", out, "--plot", plot, "--json"),
        *("--scenarios", save("all.json", json.dumps(scenarios))),
        *("--free", "rationality", "--method", "map", "--folds", 3),
    )
    assert status == 0
    assert "1 of 321 rows have no rating" in err
    assert result["parameters"]["rationality"] == pytest.approx(0.3, abs=0.03)
    goal = result["agreement"]["goal"]
    assert goal["interval"][0] < goal["r"] < goal["interval"][1]
    assert goal["r"] == pytest.approx(goal["noise_ceiling"], abs=0.005)
    assert plot.stat().st_size
    loaded, direct = (
        bip.infer(episodes[0], parameters=p).goals
        for p in (out, bip.Parameters(rationality=result["parameters"]["rationality"]))
    )
    assert loaded == pytest.approx(direct)


def test_the_likelihood_temperature_of_prose_is_recovered(tiny):
    deeds = ["She runs.", "She sits.", "She eats.", "She reads.", "She sings.", "She hides."]
    goals = ["Ana wants to rest.", "Ana wants to play."]
    scenarios = [{"id": deed, "goals": goals, "actions": [deed] * 2} for deed in deeds]
    truth = bip.infer_many(scenarios, model=tiny, policy=bip.Policy(temperature=0.5), propose=0)
    ratings = [
        {"scenario": deed, "hypothesis": goal, "rating": p}
        for deed, posterior in zip(deeds, truth, strict=True)
        for goal, p in posterior.goals.items()
    ]
    result = bip.fit(scenarios, ratings, free=["temperature"], method="map", folds=0, model=tiny)
    assert result.parameters.temperature == pytest.approx(0.5, rel=0.2)
    assert result.agreement["goal"].noise_ceiling is None


def test_the_noise_ceiling_is_what_the_truth_reaches():
    rng = np.random.default_rng(1)
    truth, biases = rng.normal(size=600), rng.normal(size=4)
    cells = [
        Cell(
            str(i),
            "goal",
            "",
            0,
            None,
            [(str(r), t + b + rng.normal(0, 1.5)) for r, b in enumerate(biases)],
        )
        for i, t in enumerate(truth)
    ]
    found = agreement(cells, truth, seed=0)
    assert found.r == pytest.approx(np.corrcoef(truth, found.rated)[0, 1])
    assert found.noise_ceiling == pytest.approx(1 / np.sqrt(1 + 1.5**2 / 4), abs=0.03)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("kitchen.yaml,salmonn,3", 'line 2: unknown goal|line 2: unknown hypothesis "salmonn"'),
        ("kitchen.yaml,salmon,high", 'line 2: "high" is not a number'),
        ("first,salmon,3", 'line 2: the scenario "first" is not a file'),
    ],
)
def test_faulty_ratings_name_their_line(save, row, cause):
    save("kitchen.yaml", (Path(bip.__file__).parent / "examples/kitchen.yaml").read_bytes())
    with pytest.raises(bip.InputError, match=cause):
        bip.fit(ratings=save("ratings.csv", f"scenario,hypothesis,rating\n{row}\n"))


def test_a_parameter_that_does_nothing_is_refused(episodes):
    with pytest.raises(bip.InputError, match='"temperature" cannot be fitted'):
        bip.fit(episodes, free=["temperature"])
