"""LoRA training against PEFT, and runs that are killed or go wrong."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from checkpoints import VOCAB_SIZE
from safetensors.numpy import load_file

import bip
from bip.models.lm.adapter import Adapter
from bip.models.lm.lora import initial_factors, save_adapter
from bip.packing import Sequenced
from bip.scoring import log_probs, score_sequences
from bip.training.examples import read_examples
from bip.training.gradients import summed_gradient

SETTINGS = bip.Training(rank=4, steps=6, save_every=2, learning_rate=0.01, validation=0.2)


@pytest.fixture(scope="module")
def items(tmp_path_factory):
    path = tmp_path_factory.mktemp("items") / "items.jsonl"
    bip.generate(path, scenarios=10)
    return path


@pytest.fixture(scope="module")
def trained(items, tiny_folder, tmp_path_factory):
    return bip.train(items, tmp_path_factory.mktemp("adapter"), SETTINGS, model=tiny_folder)


def weights(folder):
    return load_file(folder / "adapter_model.safetensors")


@pytest.mark.parametrize(
    ("family", "remat"), [("qwen3", False), ("phi-3.5", True), ("gpt2", False)]
)
def test_gradients_match_peft_and_adapters_pass_both_ways(family, remat, tmp_path):
    peft = pytest.importorskip("peft", reason="needs peft: run `make oracle`")
    from test_parity import oracle_scores, torch, write_checkpoint

    plain, model = write_checkpoint(family, tmp_path), bip.load_model(tmp_path)
    config, random = model.decoder.config, np.random.default_rng(0)
    factors = initial_factors(config, 4, 0, None)
    for pair in factors.values():
        pair["B"] += random.normal(0, 0.1, pair["B"].shape).astype(np.float32)
    save_adapter(tmp_path, factors, config, "base")
    oracle = peft.PeftModel.from_pretrained(plain, tmp_path, is_trainable=True).eval()
    story = random.integers(3, VOCAB_SIZE, 20).tolist()
    batch = [Sequenced([*story, *ending], 21) for ending in ([5, 6, 7], [5, 6, 8], [9, 6], [9, 6])]
    loss, gradient = summed_gradient(factors, model.decoder, [batch], remat)
    expected = 0
    for tokens, start in batch:
        logits = oracle(torch.tensor([tokens])).logits[0, start - 1 : -1]
        expected += torch.nn.functional.cross_entropy(
            logits, torch.tensor(tokens[start:]), reduction="sum"
        )
    expected.backward()
    assert float(loss) == pytest.approx(expected.item(), rel=1e-4)
    theirs = {name: p.grad.numpy() for name, p in oracle.named_parameters() if p.grad is not None}
    assert len(theirs) == 2 * len(gradient)
    for name, wanted in theirs.items():
        key, letter = name.split(".", 3)[3].removesuffix(".default.weight").split(".lora_")
        np.testing.assert_allclose(gradient[key][letter], wanted, atol=2e-3 * abs(wanted).max())
    oracle.save_pretrained(tmp_path / "theirs")
    (ours,) = score_sequences(
        bip.load_model(tmp_path, adapter=tmp_path / "theirs").decoder, batch[:1]
    )
    np.testing.assert_allclose(ours, oracle_scores(oracle, *batch[0]), atol=1e-3)


def test_the_adapter_makes_the_answers_likelier(trained, items, tiny, tiny_folder):
    pairs = [example.pair for example in read_examples(items)[1]]
    tuned = bip.load_model(tiny_folder, adapter=trained.adapter)
    assert log_probs(tuned, pairs).mean() > log_probs(tiny, pairs).mean() + 1
    assert trained.validation[6] < trained.validation[0]
    assert (trained.adapter / "loss.png").stat().st_size


def test_a_killed_run_resumes_to_the_same_weights(trained, items, tiny_folder, tmp_path):
    script = f"""
import os, bip
from bip import Training
def progress(step, _):
    if step == 3:
        os.kill(os.getpid(), 9)
bip.train({str(items)!r}, {str(tmp_path)!r}, {SETTINGS!r}, model={str(tiny_folder)!r}, progress=progress)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    steps = []
    resumed = bip.train(
        items, tmp_path, SETTINGS, model=tiny_folder, progress=lambda step, _: steps.append(step)
    )
    assert (steps, resumed.losses) == ([3, 4, 5, 6], trained.losses)
    np.testing.assert_equal(weights(tmp_path), weights(trained.adapter))


def test_a_further_round_starts_from_the_adapter(trained, tiny):
    factors = initial_factors(tiny.decoder.config, 8, 1, Adapter(trained.adapter))
    stored, key = weights(trained.adapter), "layers.1.mlp.up_proj"
    a, b = (stored[f"base_model.model.model.{key}.lora_{letter}.weight"] for letter in "AB")
    np.testing.assert_allclose(factors[key]["B"] @ factors[key]["A"], b @ a, atol=1e-6)


def test_the_policy_learns_the_very_texts_that_inference_scores(tiny, tmp_path, monkeypatch):
    bip.generate(tmp_path / "a.jsonl", count=2, episodes=True)
    objective, examples = read_examples(tmp_path / "a.jsonl")
    scored = []
    monkeypatch.setattr(
        "bip.plans.log_probs", lambda _, pairs, **__: scored.extend(pairs) or np.zeros(len(pairs))
    )
    episodes = bip.load_scenarios(tmp_path / "a.jsonl")
    bip.infer_many(episodes, model=tiny, policy=bip.Policy())
    assert (objective, len(examples)) == (
        "policy",
        sum(len(episode.actions) for episode in episodes),
    )
    assert {example.pair for example in examples} <= set(scored)


def test_a_chat_log_teaches_the_users_turns(run, save, tmp_path):
    turns = [("user", "My card is gone."), ("assistant", "Oh no."), ("user", "Block it.")]
    log = {
        "goal": "The user wants to stop a thief.",
        "messages": [{"role": r, "content": c} for r, c in turns],
    }
    path = save("chats.jsonl", json.dumps(log))
    assert {e.pair[1] for e in read_examples(path)[1]} == {
        " User: My card is gone.",
        " User: Block it.",
    }
    _, result, _ = run(
        "train", path, "--out", tmp_path / "out", "--steps", 1, "--rank", 4, "--json"
    )
    assert (result["steps"], result["objective"]) == (1, "policy")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no entries"),
        (
            '{"story": "a", "question": "b", "choices": ["c", "d"], "answer": "c"}\n{"story": ',
            "line 2",
        ),
        ('{"goals": ["a", "b"], "actions": ["He sits."]}', "not labelled"),
        ('{"story": "a", "question": "b", "choices": ["c", "d"], "answer": "c"}', 'another "'),
    ],
)
def test_a_bad_file_overwrites_nothing(run, save, trained, content, cause):
    before = weights(trained.adapter)
    status, _, error = run("train", save("bad.jsonl", content), "--out", trained.adapter)
    assert (status, cause in error) == (2, True)
    np.testing.assert_equal(weights(trained.adapter), before)


def test_a_loss_that_is_not_finite_saves_nothing(run, items, tmp_path):
    status, _, error = run(
        "train",
        items,
        "--out",
        tmp_path / "out",
        "--rank",
        4,
        "--steps",
        6,
        "--learning-rate",
        1e30,
    )
    assert (status, "not finite" in error, (tmp_path / "out").exists()) == (2, True, False)
