"""Runs that are cut short and resumed, and the report on them."""

import csv
import json
import resource
import subprocess
import sys

import numpy as np
import pytest
from checkpoints import EXAMPLES
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss

import bip
from bip.plots.tables import Table, as_text

ITEMS = EXAMPLES / "everyday.jsonl"


def records(path):
    return [
        {k: v for k, v in json.loads(line).items() if k != "seconds"}
        for line in path.read_text().splitlines()
    ]


@pytest.fixture(scope="module")
def unbroken(tiny, tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "direct.jsonl"
    bip.evaluate(ITEMS, method="direct", model=tiny, out=path)
    return path


@pytest.mark.parametrize("kept", [0, 0.2, 0.55, 0.9999, 1])
def test_a_run_cut_at_any_byte_resumes_to_the_same_records(unbroken, tiny, tmp_path, kept):
    whole, path = unbroken.read_bytes(), tmp_path / "run.jsonl"
    path.write_bytes(whole[: int(kept * len(whole))])
    result = bip.evaluate(ITEMS, method="direct", model=tiny, out=path)
    assert records(path) == records(unbroken)
    assert result.accuracy == np.mean([line["correct"] for line in records(unbroken)[1:]])


def test_a_full_disk_stops_a_run_and_loses_nothing(unbroken, tiny, tiny_folder, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    path = tmp_path / "run.jsonl"
    command = [
        sys.executable,
        "-m",
        "bip",
        "eval",
        ITEMS,
        "--method",
        "direct",
        "--model",
        tiny_folder,
        "--out",
        path,
    ]
    stopped = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert (stopped.returncode, "Traceback" in stopped.stderr, path.stat().st_size) == (
        2,
        False,
        20_000,
    )
    bip.evaluate(ITEMS, method="direct", model=tiny, out=path)
    assert records(path) == records(unbroken)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seed", 1], '"seed"'),
        (["--limit", 5], "other items"),
        (["--temperature", 3], '"temperature"'),
    ],
)
def test_settings_are_never_mixed(run, unbroken, flags, cause):
    before = unbroken.read_bytes()
    status, _, error = run("eval", ITEMS, "--method", "direct", "--out", unbroken, *flags)
    assert (status, cause in error, unbroken.read_bytes()) == (2, True, before)


def test_a_failed_item_counts_as_wrong_and_the_run_goes_on(tiny, tmp_path):
    items = bip.load_items(ITEMS, limit=3)
    items[1] = items[1].model_copy(update={"story": "word " * 3000})
    with pytest.warns(UserWarning, match="1 of the items failed.*longer than the context"):
        result = bip.evaluate(items, method="direct", model=tiny, out=tmp_path / "a.jsonl")
    assert result.methods == {"direct": 2, "failed": 1}
    assert [
        (line["correct"], line["predicted"])
        for line in records(tmp_path / "a.jsonl")[1:]
        if line["error"]
    ] == [(False, None)]


def test_a_model_that_cannot_load_is_no_items_failure():
    with pytest.raises(bip.ModelError, match="neither a folder"):
        bip.evaluate(ITEMS, method="direct", model="./missing")


def written(path, correct, story=str, group=lambda _: "g"):
    lines = [
        {
            "index": i,
            "id": f"{group(i)}/{i // 2}.{i % 2 * (group(i) == 'g')}",
            "group": group(i),
            "story": story(i),
            "answer": "a",
        }
        | {
            "predicted": "ba"[c],
            "correct": c,
            "probabilities": {"a": (0.25, 0.75)[c], "b": (0.75, 0.25)[c]},
            "method": "m",
        }
        for i, c in enumerate(correct)
    ]
    path.write_text(
        "\n".join(map(json.dumps, [{"format": "bip-run", "version": 1, "n": len(lines)}, *lines]))
    )
    return path


def test_intervals_widen_where_items_share_a_story(tmp_path):
    correct = [block % 4 != 0 for block in range(40) for _ in range(10)]
    alone, shared = bip.report(
        [
            written(tmp_path / "a.jsonl", correct),
            written(tmp_path / "b.jsonl", correct, lambda i: str(i // 10)),
        ]
    ).runs
    assert alone["interval"] == pytest.approx(
        binomtest(300, 400).proportion_ci(method="wilson"), abs=0.01
    )
    assert np.diff(shared["interval"]) / np.diff(alone["interval"]) == pytest.approx(
        10**0.5, rel=0.15
    )
    assert alone["brier"] == pytest.approx(
        2 * brier_score_loss([1] * 400, [(0.25, 0.75)[c] for c in correct], pos_label=1)
    )
    assert alone["calibration_error"] == pytest.approx(0)


def test_pairs_and_comparisons(tmp_path):
    def group(index):
        return f"x_{('true', 'false')[index % 2]}_belief"

    first = written(tmp_path / "a.jsonl", [True, False, True, True] * 25, group=group)
    result = bip.report([first, written(tmp_path / "b.jsonl", [True] * 100, group=group)])
    assert result.runs[0]["pairs"]["x_true+false_belief"]["accuracy"] == 0.5
    (comparison,) = result.comparisons
    assert (comparison["n"], comparison["difference"], comparison["p"] < 0.01) == (100, 0.25, True)


def test_every_output_of_the_command(unbroken, tmp_path):
    outputs = {
        flag: tmp_path / f"a.{ending}"
        for flag, ending in (("--plot", "svg"), ("--markdown", "md"), ("--csv", "csv"))
    }
    command = [
        sys.executable,
        "-m",
        "bip",
        "report",
        unbroken,
        "--json",
        *(part for pair in outputs.items() for part in pair),
    ]
    (figures,) = json.loads(subprocess.check_output(command))["runs"]
    with outputs["--csv"].open(encoding="utf-8-sig") as file:
        assert float(list(csv.DictReader(file))[-1]["accuracy"]) == figures["accuracy"]
    assert (
        f"| direct | all | 120 | {100 * figures['accuracy']:.1f} ("
        in outputs["--markdown"].read_text()
    )
    assert "<svg" in outputs["--plot"].read_text()
    assert figures["tokens"] > 20


def test_a_table_wider_than_the_screen_keeps_its_labels(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    header = ["domain", *(f"tuned model {n}" for n in range(5))]
    lines = as_text([Table(header, [["negotiation", *["100.0"] * 5]], range(1, 6))]).splitlines()
    assert lines[0].split() == " ".join(header).split()
    assert lines[2].split() == ["negotiation", *["100.0"] * 5]
