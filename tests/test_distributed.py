"""The same results on several simulated devices, and on two processes over loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from safetensors.numpy import load_file

import bip

pytestmark = pytest.mark.slow
TRAINING = ["--steps", 2, "--rank", 4, "--accumulate", 4, "--validation", 0]


@pytest.fixture(scope="module")
def alone(tiny_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    bip.generate(folder / "items.jsonl", count=288)
    bip.evaluate(
        folder / "items.jsonl", method="direct", model=tiny_folder, out=folder / "run.jsonl"
    )
    bip.train(
        folder / "items.jsonl",
        folder / "adapter",
        bip.Training(4, steps=2, accumulate=4, validation=0),
        model=tiny_folder,
    )
    return folder


@pytest.fixture
def start(alone, tiny_folder):
    started = []

    def command(name, *arguments, prelude="", **environment):
        script = f"{prelude}\nimport bip.cli; bip.cli.main()"
        line = [
            sys.executable,
            "-c",
            script,
            name,
            alone / "items.jsonl",
            "--model",
            tiny_folder,
            "--json",
            *arguments,
        ]
        started.append(
            subprocess.Popen(
                list(map(str, line)), env=os.environ | environment, stdout=subprocess.PIPE
            )
        )
        return started[-1]

    yield command
    for process in started:
        process.kill()
        process.communicate()


def pair_of(start, *arguments, prelude=""):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        shared = ["--coordinator", f"127.0.0.1:{probe.getsockname()[1]}", "--processes", 2]
    return [start(*arguments, *shared, "--process-id", i, prelude=prelude * i) for i in (0, 1)]


def assert_same_run(path, alone):
    ours, theirs = (
        [json.loads(line) for line in p.read_text().splitlines()[1:]]
        for p in (path, alone / "run.jsonl")
    )
    assert [line["id"] for line in ours] == [line["id"] for line in theirs]
    np.testing.assert_allclose(
        *([list(line["probabilities"].values()) for line in run] for run in (ours, theirs)),
        atol=1e-4,
    )


def assert_same_adapter(folder, alone):
    ours, theirs = (load_file(f / "adapter_model.safetensors") for f in (folder, alone / "adapter"))
    for name, tensor in theirs.items():
        np.testing.assert_allclose(ours[name], tensor, atol=2e-5)


@pytest.mark.parametrize("split_weights", ["0", "1"])
def test_evaluation_on_four_devices(start, alone, tiny_folder, tmp_path, split_weights):
    check = f"""
import bip
from bip.models.lm.sharding import copies
decoders = copies(bip.load_model({str(tiny_folder)!r}).decoder)
assert len({{d for each in decoders for d in each.unembedding.devices()}}) == 4
assert decoders[0].unembedding.addressable_shards[0].data.shape[0] == {1024 // 4 ** int(split_weights)}
"""
    process = start(
        "eval",
        "--method",
        "direct",
        "--out",
        tmp_path / "a.jsonl",
        prelude=check,
        JAX_NUM_CPU_DEVICES="4",
        BIP_SPLIT_WEIGHTS=split_weights,
    )
    assert process.wait() == 0
    assert_same_run(tmp_path / "a.jsonl", alone)


def test_training_on_four_devices(start, alone, tmp_path):
    assert start("train", "--out", tmp_path, *TRAINING, JAX_NUM_CPU_DEVICES="4").wait() == 0
    assert_same_adapter(tmp_path, alone)


def test_training_on_two_processes(start, alone, tmp_path):
    assert [p.wait(240) for p in pair_of(start, "train", "--out", tmp_path, *TRAINING)] == [0, 0]
    assert_same_adapter(tmp_path, alone)


def test_a_killed_worker_loses_and_repeats_no_item(start, alone, tmp_path):
    out = tmp_path / "a.jsonl"
    arguments = ["eval", "--method", "direct", "--out", out]
    dies = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"  # once it has written a batch
    first, second = pair_of(start, *arguments, prelude=dies)
    assert second.wait(240) == -9
    time.sleep(0.5)
    first.kill()
    kept = (tmp_path / "a.jsonl.part1").read_text().splitlines()[1:]
    first, second = pair_of(start, *arguments)
    assert (first.wait(240), second.wait(240)) == (0, 0)
    assert json.loads(first.stdout.read())["n"] == 288
    assert_same_run(out, alone)
    assert len(kept) == 48
    assert set(kept) <= set(
        out.read_text().splitlines()
    )  # with their timings: they were not redone
    assert list(tmp_path.iterdir()) == [out]


def test_fused_attention_gives_the_same_scores(start, alone, tmp_path):
    assert (
        start(
            "eval", "--method", "direct", "--out", tmp_path / "a.jsonl", BIP_ATTENTION="fused"
        ).wait()
        == 0
    )
    assert_same_run(tmp_path / "a.jsonl", alone)
