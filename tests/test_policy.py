"""The likelihood that a scenario gets, against log-probs of text written out by hand."""

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

import bip
from bip.scoring import log_probs

BELIEFS = ["Dana believes it is hot.", "Dana believes it is cold."]
SCENARIO = {"context": "Dana bakes.", "beliefs": BELIEFS, "actions": ["She lights it."]}
FORWARD = "{context} {mind} So {action}"
TURNED = "{context} {action} Clearly, {mind}"


def table(model, prompts, temperature=1.0, **changes):
    policy = bip.Policy(prompts, temperature)
    return np.asarray(bip.action_likelihood(SCENARIO | changes, model=model, policy=policy).table)


def forward(model, action=" she lights it.", context="Dana bakes."):
    return log_probs(model, [(f"{context} {belief} So", action) for belief in BELIEFS])


def turned(model):
    after, before = (
        log_probs(model, [(f"{story} Clearly,", f" {belief}") for belief in BELIEFS])
        for story in ("Dana bakes. She lights it.", "Dana bakes.")
    )
    return log_probs(model, [("Dana bakes.", " She lights it.")]) + after - before


def test_prompts_pool_by_weight_and_temperature(tiny):
    pooled = table(tiny, [bip.Prompt(FORWARD, 3), TURNED], temperature=2)
    np.testing.assert_allclose(pooled[0], (3 * forward(tiny) + turned(tiny)) / 4 / 2, atol=1e-3)


@pytest.mark.parametrize("listed", [["She waits."], ["She waits.", "She lights it."]])
def test_alternatives_normalise_the_policy(tiny, listed):
    expected = log_softmax([forward(tiny), forward(tiny, " she waits.")], axis=0)[0]
    np.testing.assert_allclose(table(tiny, FORWARD, alternatives=listed)[0], expected, atol=1e-3)


def test_the_policy_sees_what_came_before_but_not_what_was_missed_or_is_to_come(tiny):
    steps = [
        {"do": "She waits."},
        {"miss": "The gas is cut."},
        {"observe": "A bell rings."},
        {"do": "She lights it."},
        {"observe": "It burns."},
    ]
    expected = [
        forward(tiny, " she waits."),
        forward(tiny, context="Dana bakes. She waits. A bell rings."),
    ]
    np.testing.assert_allclose(table(tiny, FORWARD, actions=[], steps=steps), expected, atol=1e-3)


def test_each_latent_has_its_own_axis_and_slot(tiny):
    goals, moods = ["Dana wants rye.", "Dana wants buns.", "Dana wants rest."], ["calm", "cross"]
    scored = table(tiny, "{mood} {belief} {goal} {action}", goals=goals, latents={"mood": moods})
    assert scored.shape == (1, 3, 2, 2)
    expected = log_probs(tiny, [(f"Mood: cross. {BELIEFS[0]} {goals[2]}", " She lights it.")])
    assert scored[0, 2, 0, 1] == pytest.approx(expected[0], abs=1e-3)


def test_posterior_evidence_and_prediction_follow_from_the_scores(tiny):
    changes = {"beliefs": {BELIEFS[0]: 1, BELIEFS[1]: 3}, "candidates": ["She sits.", "She runs."]}
    posterior = bip.infer(SCENARIO | changes, model=tiny, policy=bip.Policy(FORWARD, 1), propose=0)
    joint = np.array([0.25, 0.75]) * np.exp(forward(tiny))
    assert list(posterior.beliefs.values()) == pytest.approx(joint / joint.sum(), abs=1e-3)
    assert posterior.log_evidence == pytest.approx(np.log(joint.sum()), abs=1e-3)
    upcoming = [
        forward(tiny, a, "Dana bakes. She lights it.") for a in (" she sits.", " she runs.")
    ]
    predicted = softmax(upcoming, axis=0) @ joint / joint.sum()
    assert list(posterior.next_action().values()) == pytest.approx(predicted, abs=1e-3)


def test_a_batch_equals_its_scenarios_alone(tiny):
    scenarios = [SCENARIO, SCENARIO | {"actions": ["She waits.", "She goes."], "goals": ["a", "b"]}]
    for batched, scenario in zip(bip.infer_many(scenarios, model=tiny), scenarios, strict=True):
        assert batched.joint() == pytest.approx(bip.infer(scenario, model=tiny).joint(), abs=1e-4)


def test_braces_in_a_story_are_not_slots(tiny):
    scored = table(tiny, FORWARD, context="It says {mind} {0}.")
    np.testing.assert_allclose(scored[0], forward(tiny, context="It says {mind} {0}."), atol=1e-3)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{context} {action}", "needs"),
        ("{mind} {action}.", "must end with"),
        ("{belif} {action}", "unknown slot"),
        ("{context} {goal} {action}", "shows none"),
    ],
)
def test_a_prompt_that_cannot_work_is_refused(tiny, template, cause):
    with pytest.raises(bip.ModelError, match=cause):
        table(tiny, template)


def test_a_real_model_reads_a_mind_from_either_action(smol):
    scenario = {
        "context": "Ines is about to walk to work.",
        "beliefs": ["Ines believes it will rain.", "Ines believes it will be sunny."],
    }
    wet, dry = bip.infer_many(
        [
            scenario | {"actions": [f"She takes her {thing}."]}
            for thing in ("umbrella", "sunglasses")
        ],
        model=smol,
        propose=0,
    )
    assert [wet.map()["belief"], dry.map()["belief"]] == scenario["beliefs"]


def test_a_latent_with_one_value_joins_the_context(tiny):
    with_goal = table(tiny, TURNED, goals=["Dana wants rye."])
    in_context = table(tiny, TURNED, context="Dana bakes. Dana wants rye.")
    np.testing.assert_allclose(with_goal[:, 0], in_context, atol=1e-4)


def test_a_comma_after_a_slot_runs_the_sentence_on(tiny):
    pairs = [(f"{belief[:-1]}, so", " she lights it.") for belief in BELIEFS]
    np.testing.assert_allclose(
        table(tiny, "{mind}, so {action}")[0], log_probs(tiny, pairs), atol=1e-3
    )
