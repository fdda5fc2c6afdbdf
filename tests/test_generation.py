"""Generated data: its labels, its balance, its splits, and the search for hard scenarios."""

import json
import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

import bip
from bip.generation.planner import first_try
from tom_tasks.generation.domains import Domain, find_domains
from tom_tasks.generation.infilling import retold, with_vocabulary
from tom_tasks.generation.scenarios import Recipe
from tom_tasks.generation.search import Searcher, accuracy

RECIPE = Recipe(find_domains(()), bip.Interest(), "all", first_try, 0)


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    for split, count in (("train", 4000), ("test", 2000)):
        bip.generate(folder / f"{split}.jsonl", count=count, split=split)
    return [bip.load_items(folder / f"{split}.jsonl") for split in ("train", "test")]


@pytest.mark.parametrize("text", ["story", "backbone"])
def test_reading_the_words_back_gives_every_label(splits, text):
    audit = bip.audit(item.model_copy(update={"story": getattr(item, text)}) for item in splits[1])
    assert (audit.answered, audit.disputed) == (2000, [])


def test_questions_name_only_people_of_the_story(splits):
    for item in (*splits[0], *splits[1]):
        assert all(name in item.story for name in re.findall(r" ([A-Z]\w+)", item.question))


def test_it_covers_the_domains_and_kinds_and_shares_no_skeleton(splits):
    train, test = splits
    domains, kinds = zip(*(item.group.split("/") for item in train), strict=True)
    assert len(set(domains)) == 12
    names = {kind.partition("-")[0] for kind in kinds}
    assert names >= {f"{k}{n}" for k in ("belief", "intention") for n in "123"} | {
        "before",
        "search",
        "reasonable",
    }
    truths = Counter(kind.partition("-")[2] for kind in kinds)
    assert truths["true"] == pytest.approx(truths["false"], rel=0.15)
    assert not {item.skeleton for item in train} & {item.skeleton for item in test}
    assert not any(
        word in item.story for item in train for word in (" sees", " saw", " think", " thought")
    )


def test_shortcuts_are_at_chance(splits):
    train, test = splits
    places = [item for item in train if "yes" not in item.choices]
    assert np.mean([item.answer == item.choices[0] for item in train]) == 0.5
    first = [min(i.choices, key=lambda c: i.story.find(f"he {c}")) == i.answer for i in places]
    last = [max(i.choices, key=lambda c: i.story.rfind(f"he {c}")) == i.answer for i in places]
    assert [np.mean(first), np.mean(last)] == pytest.approx([0.5, 0.5], abs=0.01)

    def texts(items):
        return [
            f"{i.story} {i.question} {' '.join(f'choice_{w}' for w in c.split())}"
            for i in items
            for c in i.choices
        ]

    words = CountVectorizer().fit(texts(train))
    labels = [choice == item.answer for item in train for choice in item.choices]
    scores = (
        LogisticRegression(max_iter=500)
        .fit(words.transform(texts(train)), labels)
        .decision_function(words.transform(texts(test)))
    )
    picked = scores.reshape(-1, 2).argmax(axis=1)
    assert np.mean(
        [i.choices[p] == i.answer for i, p in zip(test, picked, strict=True)]
    ) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("kept", [0, 0.31, 0.8, 1])
def test_a_cut_file_resumes_to_the_same_bytes(tmp_path, kept):
    path = tmp_path / "a.jsonl"
    made, whole = bip.generate(path, count=55, seed=4), path.read_bytes()
    path.write_bytes(whole[: int(kept * len(whole))])
    assert bip.generate(path, count=55, seed=4).to_dict() == made.to_dict()
    assert path.read_bytes() == whole
    with pytest.raises(bip.InputError, match="other settings"):
        bip.generate(path, count=55, seed=5)


def test_a_users_domain_and_constraints(run, save, tmp_path):
    domain = save(
        "farm.yaml",
        "name: farm\nrooms: [barn, dairy]\nthings: [the egg]\nplaces: churn, trough, sack",
    )
    out = tmp_path / "farm.jsonl"
    _, result, _ = run(
        "generate",
        "--domain",
        domain,
        "--count",
        30,
        "--action",
        "spy",
        "--characters",
        4,
        "--out",
        out,
        "--json",
    )
    items = bip.load_items(out)
    assert (result["count"], len(items), list(result["domains"])) == (30, 30, ["farm"])
    assert all("egg" in item.story and "behind the door" in item.story for item in items)
    assert not bip.audit(items).disputed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--domain", "gameing"], 'did you mean "gaming"'),
        (["--count", 0], "above zero"),
        (["--order", 9], "from 1 to 3"),
        ([], "exists already"),
    ],
)
def test_bad_settings_overwrite_nothing(run, save, arguments, cause):
    out = save("mine.jsonl", "precious")
    status, _, error = run("generate", "--out", out, *arguments)
    assert (status, cause in error, out.read_text()) == (2, True, "precious")


def test_a_retelling_is_kept_only_if_the_facts_hold():
    scenario = RECIPE.sample(0)
    swap = {" entered ": " sauntered into ", " moved ": " saw and moved ", " left ": " entered "}

    def write(prompts, _):
        plain = [prompt.split("Plain: ")[-1].split("\n")[0] for prompt in prompts]
        return [
            [next((text.replace(a, b) for a, b in swap.items() if a in text), "Nonsense.")]
            for text in plain
        ]

    ((told, kept),) = retold([scenario], write)
    for move, before, after in zip(scenario.moves, scenario.sentences, told.sentences, strict=True):
        assert ("sauntered" in after) if move.kind in ("enter", "wander") else after == before
    assert kept == sum(move.kind in ("enter", "wander") for move in scenario.moves)


def test_the_model_supplies_what_a_domain_lacks():
    lines = [
        ["bridge, galley, the <b>, cut"],
        ["sextant, cut"],
        ["hold, sea chest, old chest, keg, cut"],
    ]
    domain = with_vocabulary(Domain(name="ships"), lambda prompts, _: lines)
    assert (domain.rooms, domain.things, domain.places) == (
        ("bridge", "galley"),
        ("sextant",),
        ("hold", "sea chest", "keg"),
    )


def test_a_star_finds_a_weakness_with_fewer_calls_than_chance():
    def judge(scenarios):
        """Each spy and each lie costs this model a third of its answers."""
        tricks = [sum(move.kind in ("spy", "lie") for move in s.moves) for s in scenarios]
        return [
            [float(i >= 3.4 * n) for i in range(len(s.questions))]
            for s, n in zip(scenarios, tricks, strict=True)
        ]

    guided, blind = (Searcher(RECIPE, bip.Search(), judge) for _ in range(2))
    hard, chanced = list(islice(guided.a_star(), 10)), list(islice(blind.at_random(), 10))
    assert len({json.dumps(scenario.moves) for scenario in hard}) == len(chanced) == 10
    assert all(len(chances) >= 8 and accuracy(chances) < 0.5 for chances in judge(hard))
    assert guided.calls < blind.calls / 2


def test_hard_items_are_ones_that_the_model_fails(run, tiny, tmp_path):
    _, result, _ = run(
        "generate", "--hard", "--scenarios", 2, "--out", tmp_path / "a.jsonl", "--json"
    )
    assert result["scenarios"] == 2
    assert bip.evaluate(tmp_path / "a.jsonl", method="direct", model=tiny).accuracy < 0.5


def test_a_model_that_writes_nonsense_changes_no_sentence_or_label(tiny, tmp_path):
    made = bip.generate(
        tmp_path / "a.jsonl", scenarios=1, domains="gaming", wording="model", model=tiny
    )
    assert (made.scenarios, made.retold) == (1, 0)
    assert not bip.audit(tmp_path / "a.jsonl").disputed


@pytest.mark.slow
def test_the_model_words_stories_without_changing_their_labels(smol, tmp_path):
    made = bip.generate(
        tmp_path / "a.jsonl", scenarios=1, domains="gaming", wording="model", model=smol
    )
    assert 0 < made.retold <= 1
    assert not bip.audit(tmp_path / "a.jsonl").disputed
