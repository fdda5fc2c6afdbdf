"""What each method shows the model, and what it makes of the scores."""

import pytest
from scipy.special import softmax

import bip
from bip.reasoning.inverse import plan_inverse
from bip.scoring import log_probs
from tom_tasks.datasets import Problem
from tom_tasks.language.questions import read_question

STORY = (
    "Ana is baking. Ana wants a hot oven. Suddenly it goes cold. Nobody mentions it."
    " Ana slides the tray in."
)
QUESTION = "What does Ana think?"
CHOICES = ["The oven is hot.", "The oven is cold."]


def test_inverse_is_infer_on_the_story_as_read(tiny):
    answer = bip.ask(STORY, QUESTION, CHOICES, model=tiny)
    roles = [sentence.role for sentence in answer.reading]
    assert roles == ["background", "background", "contested", "contested", "action"]
    scenario = {
        "context": "Ana is baking. Ana wants a hot oven.",
        "beliefs": ["Ana thinks the oven is hot.", "Ana thinks the oven is cold."],
        "actions": ["Ana slides the tray in."],
    }
    expected = bip.infer(scenario, model=tiny, propose=0).beliefs.values()
    assert list(answer.probabilities.values()) == pytest.approx(list(expected))


def test_possibilities_that_a_story_lays_out_stay_in_view(tiny):
    story = "A ewe is lost. The quarry is uphill. The wood is by the river. Morag heads downhill."
    answer = bip.ask(story, "Where does Morag think it is?", ["the quarry", "the wood"], model=tiny)
    assert [sentence.role for sentence in answer.reading] == [*["background"] * 3, "action"]


def test_direct_is_the_softmax_of_the_answers(tiny):
    pairs = [(f"{STORY}\nQuestion: {QUESTION}\nAnswer:", f" {choice}") for choice in CHOICES]
    answer = bip.ask(STORY, QUESTION, CHOICES, method="direct", model=tiny)
    assert list(answer.probabilities.values()) == pytest.approx(softmax(log_probs(tiny, pairs)))


@pytest.mark.parametrize("method", ["inverse", "direct"])
def test_the_order_of_the_choices_changes_nothing(tiny, method):
    first, second = (
        bip.ask(STORY, QUESTION, choices, method=method, model=tiny).probabilities
        for choices in (CHOICES, CHOICES[::-1])
    )
    assert first == pytest.approx(second, abs=1e-5)


@pytest.mark.parametrize(("ending", "shown"), [("does not notice", False), ("sees this", True)])
def test_an_event_is_shown_only_if_the_agent_perceived_it(ending, shown):
    story = f"Ana is baking. The gas runs out. Ana {ending}."
    plan = plan_inverse(
        Problem(story=story, question=QUESTION, choices=CHOICES),
        read_question(QUESTION, CHOICES),
        bip.Policy(),
    )
    assert {"gas" in context for context, _ in plan.pairs} == {shown}


def test_a_question_about_the_world_is_answered_directly(tiny):
    assert bip.ask(STORY, "What was put in?", ["a tray", "a dish"], model=tiny).method == "direct"


@pytest.mark.parametrize(
    ("story", "question", "choices"),
    [
        ("run", "why", ["a", "b"]),
        ("小明拿起了雨伞。他出门了。", "他在想什么？", ["要下雨", "天晴"]),
        ('"..."', "Does (Bo think?", ["Yes", "yes"]),
        ("Bo wants tea.", "What does Bo want?", ["tea", "Tea."]),
        ("Bo sits. Bo stands.", "What does Bo think?", [".", "?"]),
    ],
)
def test_odd_prose_still_gets_a_distribution(tiny, story, question, choices):
    answer = bip.ask(story, question, choices, method="inverse", model=tiny)
    assert list(answer.probabilities) == choices
    assert sum(answer.probabilities.values()) == pytest.approx(1)


def test_rules_that_no_method_uses_are_reported(tiny):
    with pytest.warns(UserWarning, match="no method uses these rules: gravity"):
        bip.ask(STORY, QUESTION, CHOICES, rules=["gravity", "trust: everyone"], model=tiny)


def test_a_real_model_tells_a_minimal_pair_apart(smol):
    choices = ["that it will rain", "that it will be sunny"]
    answers = [
        bip.ask(
            f"Ines was leaving home. She took her {thing}.",
            "What did she expect?",
            choices,
            model=smol,
        )
        for thing in ("umbrella", "sunglasses")
    ]
    assert [answer.answer for answer in answers] == choices
