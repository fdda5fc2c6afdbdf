"""The manual's examples run as they are printed."""

import re
from pathlib import Path

import pytest

import bip

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, tiny, monkeypatch):
    monkeypatch.setattr(bip, "load_model", lambda *_: tiny)
    monkeypatch.chdir(ROOT)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert sum(names["posterior"].beliefs.values()) == pytest.approx(1)


def test_world_examples(save):
    names = {}
    exec("\n".join(blocks("docs/worlds.md", "python") + blocks("docs/fitting.md", "python")), names)
    assert names["posterior"].given(names["no_salmon"], step=2).goals["crisps"] > 0.9
    assert names["result"].parameters.rationality == pytest.approx(1, abs=0.5)
    for text in blocks("docs/worlds.md", "yaml"):
        assert bip.infer(save("world.yaml", text)).log_evidence < 0


def test_sampling_example(tiny, monkeypatch):
    monkeypatch.setattr(bip, "load_model", lambda *_: tiny)
    names = {}
    exec(blocks("docs/sampling.md", "python")[0], names)
    assert names["best"].steps[-1].temperature == pytest.approx(0.3)


def test_file_examples(save):
    (scenario,) = bip.load_scenarios(save("a.yaml", blocks("docs/scenarios.md", "yaml")[0]))
    assert list(scenario.goals.values()) == [1, 2]
    assert (
        bip.load_items(save("a.jsonl", blocks("docs/questions.md", "json")[0]))[0].answer == "rain"
    )
