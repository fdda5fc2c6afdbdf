"""The commands, as scripts see them."""

import csv
import json
import subprocess
import sys

import pytest
from checkpoints import EXAMPLES
from scipy.stats import binomtest

import bip

ASK = ["ask", "--story", "Bo is at home. He takes a coat.", "--question", "What does Bo think?"]
CHOICES = ["--choice", "It is cold.", "--choice", "It is warm."]
ITEMS = EXAMPLES / "everyday.jsonl"


def test_help_does_not_import_the_heavy_libraries():
    script = "import sys, bip.cli; print({'jax', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("name", ["bakery.yaml", "support_chat.yaml"])
def test_infer_prints_what_the_function_returns(run, tiny, tmp_path, name):
    status, result, _ = run("infer", EXAMPLES / name, "--json", "--plot", tmp_path / "a.svg")
    posterior = bip.infer(EXAMPLES / name, model=tiny)
    assert status == 0
    assert (result["goals"], result["beliefs"]) == (posterior.goals, posterior.beliefs)
    assert result["log_evidence"] == posterior.log_evidence
    assert "<svg" in (tmp_path / "a.svg").read_text()


def test_a_batch_gives_a_row_for_each_scenario_and_hypothesis(run, save, tmp_path):
    study = save("a.csv", "id,goals,beliefs,actions\n=x,é|b,c|@d,He sits.\ny,,e|f|g,He runs.")
    _, result, _ = run("infer", study, "--json", "--propose", 0, "--out", tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["scenario"], row["goal"], row["belief"]) for row in rows] == [
        *(("'=x", goal, belief) for goal in "éb" for belief in ("c", "'@d")),
        *(("y", "", belief) for belief in "efg"),
    ]
    assert [float(row["probability"]) for row in rows[4:]] == pytest.approx(
        list(result["scenarios"][1]["beliefs"].values())
    )
    assert "kitchen" in run("infer", EXAMPLES / "study.csv")[1]


@pytest.mark.parametrize(("method", "used"), [("auto", "inverse"), ("direct", "direct")])
def test_ask(run, method, used):
    _, result, _ = run(*ASK, *CHOICES, "--method", method, "--json")
    assert result["method"] == used
    assert list(result["probabilities"]) == CHOICES[1::2]
    assert sum(result["probabilities"].values()) == pytest.approx(1)
    assert result["probabilities"][result["answer"]] >= 0.5


def test_eval_agrees_with_its_run_file_and_with_scipy(run, tmp_path):
    out = tmp_path / "run.jsonl"
    _, result, progress = run("eval", ITEMS, "--limit", 12, "--out", out, "--seed", 3, "--json")
    header, *lines = map(json.loads, out.read_text().splitlines())
    right = sum(line["predicted"] == line["answer"] for line in lines)
    assert (result["n"], result["accuracy"]) == (12, right / 12)
    assert result["interval"] == pytest.approx(binomtest(right, 12).proportion_ci(method="wilson"))
    assert sum(group["n"] for group in result["groups"].values()) == 12
    assert (header["format"], header["version"], header["seed"]) == ("bip-run", 1, 3)
    assert "100%" in progress


def test_an_error_has_a_place_a_cause_and_a_hint(run, save):
    path = save("bakery.yaml", "context: x\nbelifs: [a]")
    expected = f'error: {path}, line 2: unknown key "belifs"\nhint: did you mean "beliefs"?\n'
    assert run("infer", path, "--json") == (2, "", expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["infer", "missing.yaml"], "no such file"),
        (["infer", EXAMPLES / "bakery.yaml", "--plot", "a.txt"], "cannot be written"),
        (["infer", EXAMPLES / "bakery.yaml", "--plot", "missing/a.png"], "folder is missing"),
        (["infer", EXAMPLES / "bakery.yaml", "--temperature", 0], "above zero"),
        (["infer", EXAMPLES / "bakery.yaml", "--model", "./missing"], "neither a folder"),
        (["infer", EXAMPLES / "study.csv", "--plot", "a.png"], "one scenario"),
        ([*ASK, *CHOICES[:2]], "at least two choices"),
        ([*ASK, *CHOICES, "--method", "invers"], 'did you mean "inverse"'),
        (["eval", "bigton"], 'did you mean "bigtom"'),
        (["eval", ITEMS, "--only", "x"], "belief, goal"),
    ],
)
def test_bad_input_exits_2(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_refused_run_loses_nothing(run, save):
    item = {"id": "epic", "story": "word " * 3000, "question": "?", "choices": [1, 2], "answer": 1}
    items, earlier = save("a.jsonl", json.dumps(item)), save("run.jsonl", "earlier")
    assert "this is not a run" in run("eval", items, "--out", earlier)[2]
    assert "this is the input file" in run("eval", items, "--out", items)[2]
    assert (earlier.read_text(), json.loads(items.read_text())) == ("earlier", item)
