"""Item files, and selecting from them."""

import json
from collections import Counter

import pytest
from checkpoints import EXAMPLES

import bip

ITEM = {
    "story": "Bo ran, fast.",
    "question": "Why?",
    "choices": ["It's late", "1.10"],
    "answer": "1.10",
}
HEADER = "story,question,choices,answer\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps(ITEM).replace('"1.10"', "1.10")),
        ("a.json", json.dumps([ITEM | {"group": None}], indent=2)),
        ("a.csv", HEADER + '"Bo ran, fast.",Why?,It\'s late | 1.10,1.10'),
        ("a.csv", HEADER + '"Bo ran, fast.",Why?,"[""It\'s late"", 1.10]",B'),
        ("a.csv", HEADER + '"Bo ran, fast.",Why?,"[""It\'s late"", \'1.10\']",1.10'),
        (
            "a.csv",
            "\ufeffAnswer;Story;Question;Choice A;Choice B\r\n1.10;Bo ran, fast.;Why?;It's late;1.10\r\n",
        ),
    ],
)
def test_every_form_reads_the_same(save, name, content):
    assert bip.load_items(save(name, content)) == [bip.Item(**ITEM, id="1")]


def test_an_answer_matches_its_choice_whatever_the_quotes_and_case():
    assert bip.Item(**ITEM | {"answer": "it’s late."}).answer == "It's late"


def test_quoted_speech_in_an_unquoted_cell_does_not_lose_its_quotes(save):
    text = 'story\tquestion\tchoices\tanswer\n"Run!" said Bo.\tWhy?\tfear|joy\tjoy'
    with pytest.raises(bip.InputError, match="line 2: a quoted cell does not end properly"):
        bip.load_items(save("a.tsv", text))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": "1"}, 'the answer "1" is not one of the choices'),
        ({"answer": None}, '"answer" is missing'),
        ({"story": " "}, "a text is empty"),
        ({"choices": ["1.10"]}, "at least two choices"),
        ({"choices": ["1.10", "1.10"]}, "listed twice"),
        ({"choices": "1.10"}, '"choices" must be a list'),
        ({"anwser": "x"}, 'unknown key "anwser"'),
    ],
)
def test_a_bad_item_names_its_line(save, change, message):
    path = save("a.jsonl", f"{json.dumps(ITEM)}\n\n{json.dumps(ITEM | change)}\n")
    with pytest.raises(bip.InputError, match=f"a.jsonl, line 3: .*{message}"):
        bip.load_items(path)


def test_a_solver_sees_only_the_problem():
    item = bip.Item(**ITEM, id="x", group="y", rules=["trust"])
    assert set(dict(item.problem)) == {"story", "question", "choices", "rules"}
    assert item.problem.rules == {"trust": True}


def test_selection():
    path = EXAMPLES / "everyday.jsonl"
    assert Counter(item.group for item in bip.load_items(path, only="g*", limit=7)) == {"goal": 7}
    for options, message in [
        ({"only": "x*"}, "no group matches"),
        ({"split": "dev"}, "has no dev split"),
        ({"split": "train"}, "unknown split"),
        ({"limit": 0}, "selects no items"),
    ]:
        with pytest.raises(bip.InputError, match=message):
            bip.load_items(path, **options)
