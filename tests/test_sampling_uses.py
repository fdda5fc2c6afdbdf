"""What stands on the sampler: `bip sample`, prompt files, reasoning methods and proposals."""

import itertools
import json

import pytest
from checkpoints import EXAMPLES

import bip
from bip.evaluation.grading import grade, pass_at_k, same_final_answer
from bip.sampling import Power, Temperature
from tom_tasks.language.answers import final_answer, named_choice

SMALL = ["--max-new-tokens", 6, "--blocks", 2, "--steps", 2]


def test_the_command_prints_what_the_function_returns(run, tiny, tmp_path):
    flags = ["--raw", "--method", "power", "--alpha", 2, "--samples", 2, "--seed", 4, *SMALL]
    _, result, _ = run("sample", "Bo ran", *flags, "--json", "--plot", tmp_path / "a.svg")
    drawn = bip.sample(
        "Bo ran", Power(2, 2, 2), raw=True, samples=2, seed=4, max_new_tokens=6, model=tiny
    )
    assert result["samples"] == [sample.to_dict() for sample in drawn]
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert "[optimum, 6 tokens" in run("sample", "Bo ran", *SMALL)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either a prompt"),
        (["x", "--method", "aneal"], 'did you mean "anneal"'),
        (["x", "--method", "greedy", "--alpha", 2], "no use for --alpha"),
        (["x", "--alpha", 0], "alpha must be above zero"),
        (["x", "--blocks", 0], "blocks must be above zero"),
        (["--prompts", "a.txt"], "go together"),
        (["--prompts", "a.txt", "--out", "a.jsonl", "--grader", "nowhere:f"], "cannot be imported"),
    ],
)
def test_bad_input_exits_2(run, arguments, cause):
    status, _, err = run("sample", *arguments)
    assert status == 2
    assert cause in err


def test_a_run_that_was_cut_short_resumes_to_the_same_texts(tiny, save, tmp_path):
    prompts = save("prompts.csv", "Prompt;Answer\r\nOne?;1\r\n\r\nTwo, then?;2\r\nThree?;\r\n")
    out = tmp_path / "out.jsonl"

    def go(**changes):
        options = {"samples": 2, "max_new_tokens": 5, "model": tiny} | changes
        summary = bip.run_prompts(prompts, out, Temperature(), **options)
        lines = [json.loads(line) for line in out.read_text().splitlines()[1:]]
        return summary, {line["id"]: [s["tokens"] for s in line["samples"]] for line in lines}

    _, whole = go()
    out.write_bytes(out.read_bytes()[:-40])
    summary, resumed = go(grader=lambda text, answer: answer == "2")
    assert resumed == whole
    assert (summary["n"], summary["resumed"], summary["pass_at_k"]) == (3, 2, {"1": 0.5, "2": 0.5})
    before = out.read_bytes()
    with pytest.raises(bip.InputError, match="with another seed"):
        go(seed=1)
    prompts.write_text("prompt\nUno?")
    with pytest.raises(bip.InputError, match='prompt "1" has changed'):
        go()
    assert out.read_bytes() == before


def test_another_file_is_not_overwritten(run, save):
    notes = save("notes.jsonl", "precious")
    status, _, err = run("sample", "--prompts", save("a.txt", "One?\n"), "--out", notes, *SMALL)
    assert (status, notes.read_text()) == (2, "precious")
    assert "the file exists" in err


def test_pass_at_k_is_the_share_of_subsets_with_a_right_sample():
    for right, k in itertools.product(range(7), range(1, 7)):
        hits = [min(subset) < right for subset in itertools.combinations(range(6), k)]
        assert pass_at_k(6, right, k) == pytest.approx(sum(hits) / len(hits))


def test_the_majority_votes_on_final_answers():
    texts = ["2 + 2 is 5", "So \\boxed{1,200}.", "Answer: **1200.0** dollars, in 3 parts", ""]
    assert grade(texts, "1200", same_final_answer, final_answer) == {
        "majority": "1200",
        "correct": [False, True, True, False],
        "majority_correct": True,
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It may be open.\nAnswer: b) whatever", "It is not open."),
        ("**Answer:** (a)", "Open"),
        ("The answer is that it is not open", "It is not open."),
        ("A door. I cannot say.", None),
    ],
)
def test_reading_a_written_choice(text, expected):
    assert named_choice(text, ["Open", "It is not open."]) == expected


@pytest.mark.parametrize("method", ["cot", "power-low", "power-high", "anneal", "smc", "vote"])
def test_each_method_keeps_its_reasoning_in_the_run(run, tmp_path, method):
    out, flags = tmp_path / "run.jsonl", ["--method", method, "--particles", 2, *SMALL]
    run("eval", EXAMPLES / "everyday.jsonl", "--limit", 1, "--out", out, *flags)
    line = json.loads(out.read_text().splitlines()[1])
    assert (line["method"], len(line["reasoning"])) == (method, 2 if method == "vote" else 1)
    assert sum(line["probabilities"].values()) == pytest.approx(1)


def test_generated_text_that_names_no_choice_is_wrong(tiny):
    items = bip.load_items(EXAMPLES / "everyday.jsonl", limit=2)
    reasoning = bip.Reasoning(max_new_tokens=6, read="generated")
    evaluation = bip.evaluate(items, method="direct", model=tiny, reasoning=reasoning)
    assert ([answer.answer for answer in evaluation.answers], evaluation.accuracy) == (
        [None] * 2,
        0,
    )


def test_missing_beliefs_are_proposed_weighed_and_marked(smol):
    scenario = {"goals": ["Ines wants to stay dry."], "actions": ["Ines takes her umbrella."]}
    posterior = bip.infer(scenario, model=smol, propose=2)
    assert len(posterior.beliefs) == 2
    assert posterior.to_dict()["proposed"] == {"beliefs": list(posterior.beliefs)}
    assert "belief (proposed)" in str(posterior)
    listed = bip.infer(scenario | {"beliefs": list(posterior.beliefs)}, model=smol)
    assert listed.beliefs == pytest.approx(posterior.beliefs)
    assert listed.proposed == ()


def test_with_no_hypotheses_and_no_proposals_there_is_nothing_to_infer(tiny):
    with pytest.raises(bip.InputError, match="nothing to infer"):
        bip.infer({"actions": ["Bo sits."]}, model=tiny, propose=0)
