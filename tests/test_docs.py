"""The manual's examples run as they are printed."""

import re
from functools import partial
from pathlib import Path

import pytest
import typer

import bip
from bip.cli import app
from bip.training.examples import read_examples

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


def executed(*pages):
    names = {}
    exec("\n".join(block for page in pages for block in blocks(page, "python")), names)
    return names


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, tiny, monkeypatch):
    monkeypatch.setattr(bip, "load_model", lambda *_: tiny)
    monkeypatch.chdir(ROOT)
    assert sum(executed(page)["posterior"].beliefs.values()) == pytest.approx(1)


def test_world_examples(save):
    names = executed("docs/worlds.md", "docs/fitting.md")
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
    (item,) = bip.load_items(save("a.jsonl", blocks("docs/evaluation.md", "json")[0]))
    assert item.answer == "rain"
    objective, examples = read_examples(save("b.jsonl", blocks("docs/training.md", "json")[0]))
    assert objective == "policy"
    assert "It came broken." in examples[0].pair[1]


def test_domain_example(save, tmp_path):
    domain = save("ward.yaml", blocks("docs/generation.md", "yaml")[0])
    assert list(bip.generate(tmp_path / "a.jsonl", count=8, domains=domain).domains) == ["ward"]


def test_simulator_examples(save, monkeypatch):
    marble, teasing = (bip.simulate(save("a.yaml", t)) for t in blocks("docs/simulator.md", "yaml"))
    assert [reply.answer for reply in marble.answers] == ["basket", "basket"]
    assert teasing.answers[0].answer == "embarrassed"
    monkeypatch.chdir(ROOT)
    assert executed("docs/simulator.md")["reply"].answer == "hall"


def test_story_examples(smol, monkeypatch):
    monkeypatch.setattr(bip, "ask", partial(bip.ask, model=smol))
    names = executed("docs/stories.md")
    assert (names["answer"].answer, names["corrected"].answer) == ("tin", "drawer")


def test_assistant_examples():
    names = executed("docs/assistant.md")
    assert names["message"].text == "The salmon is in the fridge."
    assert min(names[found].facts["fridge"] for found in ("direct", "relayed")) > 0.7


@pytest.mark.parametrize("page", PAGES)
def test_commands_have_the_flags_that_are_printed(page):
    commands = typer.main.get_command(app).commands
    for text in blocks(page, "(?:sh|yaml)"):
        for name, rest in re.findall(r"\bbip ([a-z]+)(.*)", text.replace("\\\n", " ")):
            flags = {flag for option in commands[name].params for flag in option.opts}
            assert set(re.findall(r" (--[a-z-]+)", rest)) <= flags


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
