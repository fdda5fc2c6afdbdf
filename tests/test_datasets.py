"""The loaders, on files in each data set's published layout."""

import json
from collections import Counter

import pytest

import bip


def test_muma(save):
    entry = {
        "description": "b'Al said, \"It\\'s here.\"\\nBea left.",
        "questions": {"1": "Which is LEAST likely?\nA) one\nB) two \nC) three"},
        "answers": {"1": " B) two"},
        "labels": {"1": "belief"},
    }
    path = save("questions.json", json.dumps({"4": entry, "5": entry}))
    (item,) = bip.load_items("muma", data=path, split="test")
    assert (item.id, item.story, item.choices, item.answer) == (
        "5-1",
        'Al said, "It\'s here."\nBea left.',
        ("one", "two", "three"),
        "two",
    )


def test_simpletom_in_its_three_kinds(save):
    kinds = (["Yes", "No"], ["pay", "complain"], ["reasonable", "not reasonable"])
    lines = (
        {
            "story": "s",
            "question": "q",
            "choices": {"text": text, "label": ["A", "B"]},
            "answerKey": "B",
        }
        for text in kinds
    )
    items = bip.load_items(
        "simpletom", data=save("a.jsonl", "\n".join(map(json.dumps, lines))).parent
    )
    assert [(item.group, item.answer) for item in items] == [
        ("mental_state", "No"),
        ("behavior", "complain"),
        ("judgment", "not reasonable"),
    ]


def test_exploretom_gets_its_choices_from_the_story(save):
    story = "Al entered the den. Al moved the pen to the red box, which is also located in the den. Al moved the pen to the tin."
    rows = [
        f'"{story}",Prose.,In which container is the pen now?,tin',
        f'"{story}",,Does Al know?,Yes',
    ]
    items = bip.load_items(
        "exploretom",
        data=save(
            "a.csv", "\n".join(["story_structure,infilled_story,question,expected_answer", *rows])
        ),
    )
    assert [(item.group, item.choices, item.answer) for item in items] == [
        ("structure", ("red box", "tin"), "tin"),
        ("infilled", ("red box", "tin"), "tin"),
        ("structure", ("yes", "no"), "yes"),
    ]


@pytest.mark.parametrize("name", ["tomi", "hitom", "muma", "simpletom", "exploretom"])
def test_another_file_is_refused(save, name):
    with pytest.raises(bip.InputError):
        bip.load_items(name, data=save("a.json", '{"data": [1]}'))


def test_the_published_files(public_data):
    muma = bip.load_items("muma", data=public_data("muma_tom"))
    assert Counter(item.group for item in muma) == dict.fromkeys(
        ("belief", "social_goal", "belief_of_goal"), 300
    )
    assert len(bip.load_items("simpletom", data=public_data("simpletom"), split="dev")) == 100
    fantom = public_data("fantom") / "dev.jsonl"
    sample = bip.load_items(fantom, sample=20)
    assert sample == bip.load_items(fantom, sample=20) != bip.load_items(fantom, limit=20)
