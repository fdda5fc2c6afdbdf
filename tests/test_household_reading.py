"""Prose about a search, read into a household and answered from its posterior."""

import json

import numpy as np
import pytest

import bip
from tom_tasks.datasets import Problem
from tom_tasks.datasets.foodtrucks import load_foodtrucks
from tom_tasks.household.reading import read_household

BARGE = (
    "The barge has a galley and a cabin. The galley has a locker with a whisk in it and a counter"
    " with a lemon on it. In the cabin, a trunk holds two blankets. "
)
WALK = "Ines is in the cabin. She heads to the galley, opens the locker and shuts it again."
GOAL = "What is Ines more likely looking for?"


def read(story, question=GOAL, choices=("the lemon", "a blanket")):
    problem = Problem(story=story, question=question, choices=choices)
    return read_household(problem, lambda _, options: [-9.0] * len(options))


def test_no_room_or_object_needs_to_be_known():
    assert read(BARGE + WALK).scenario == {
        "world": "household",
        "rooms": {
            "galley": {"containers": {"locker": ["whisk"]}, "surfaces": {"counter": ["lemon"]}},
            "cabin": {"containers": {"trunk": ["blanket", "blanket"]}},
        },
        "start": "cabin",
        "actions": ["go to galley", "go to locker", "open locker", "close locker"],
    }


@pytest.mark.parametrize(
    ("deeds", "actions"),
    [
        ("walked past the locker without opening it", ["go to locker"]),
        ("goes to the counter but picks nothing up", ["go to counter"]),
        (
            "lifts the lid of the locker and puts it back",
            ["go to locker", "open locker", "close locker"],
        ),
        ("grabs the whisk from the locker", ["go to locker", "open locker", "take whisk"]),
        ("is about to open the trunk", ["go to cabin", "go to trunk", "open trunk"]),
    ],
)
def test_wordings_of_deeds(deeds, actions):
    assert read(f"{BARGE}Ines is in the galley. She {deeds}.").scenario["actions"] == actions


@pytest.mark.parametrize(
    ("question", "choices", "answer"),
    [
        (GOAL, ["the lemon", "a blanket"], "a blanket"),
        ("Which is Ines least likely to want?", ["the whisk", "a blanket"], "the whisk"),
        ("Does Ines think the whisk might be in the locker?", ["no", "yes"], "yes"),
        (
            "If Ines wants a blanket, where will she go next?",
            ["the counter", "the cabin"],
            "the cabin",
        ),
    ],
)
def test_answers_come_from_the_posterior(smol, question, choices, answer):
    result = bip.ask(BARGE + WALK, question, choices, model=smol)
    assert (result.answer, result.method) == (answer, "inverse")
    assert bip.infer(result.scenario).actions == result.posterior.actions


def test_an_unread_sentence_is_reported(smol):
    with pytest.warns(UserWarning, match="not read.*Gulls"):
        answer = bip.ask(f"{BARGE}Gulls cry. {WALK}", GOAL, ["lemon", "blanket"], model=smol)
    assert [s.text for s in answer.reading if s.role == "unread"] == ["Gulls cry."]


def test_other_stories_are_left_to_other_readers(bigtom_folder):
    moved = f"{BARGE}{WALK} Then Olu moves the lemon to the trunk."
    assert read(moved, "Where does Ines think the lemon is?", ("the counter", "the trunk")) is None
    for item in bip.load_items("bigtom", data=bigtom_folder, split="dev", only="0_*_false_belief"):
        assert read(item.story, item.question, item.choices) is None


def test_mmtom_loads_with_its_published_answers(public_data):
    folder = public_data("mmtom_qa")
    lines = (folder / "questions.json").read_text(encoding="utf-8").splitlines()
    items = bip.load_items("mmtom", data=folder)
    for item, row in zip(items, map(json.loads, lines), strict=True):
        assert f"({row['answer']}) {item.answer}" in row["question"]
        assert item.group == ("belief" if row["question_type"] < 2 else "goal")


def test_foodtrucks_load_with_their_published_means(public_data):
    folder = public_data("baker2017")
    published = {str(d["id"]): d for d in json.loads((folder / "exp1_derived.json").read_text())}
    scenarios, ratings = load_foodtrucks(folder)
    assert [s["id"] for s in scenarios] == [k for k, d in published.items() if not d["excluded"]]
    for name in (scenario["id"] for scenario in scenarios):
        rows = [row for row in ratings if row["scenario"] == name]
        asked = dict.fromkeys(row["hypothesis"] for row in rows)
        means = [np.mean([r["rating"] for r in rows if r["hypothesis"] == h]) for h in asked]
        trial = published[name]
        assert means == pytest.approx(trial["desire_mean_KLM"] + trial["belief_mean_LMN"])


def test_the_unfitted_planner_follows_peoples_ratings(public_data):
    result = bip.fit(*load_foodtrucks(public_data("baker2017")), free=[])
    assert result.agreement["desire"].r > 0.8
    assert result.agreement["initial belief"].r > 0.7
