"""The JSON API, on a real server."""

import subprocess
import sys
import time

import httpx
import numpy as np
import pytest
from serving import served

import bip
from bip.web import builder, trainer
from bip.web.jobs import MAX_WAITING
from tom_tasks.stories.reading import read_story

STORY = "Ann and Bo are in the hall. The key is in the box. Bo leaves. Ann moves it to the tin."
LONG_JOB = {"prompt": "Go.", "max_new_tokens": 256, "blocks": 16, "steps": 16}


@pytest.fixture(scope="module")
def api(tiny_folder):
    with (
        served(tiny_folder) as url,
        httpx.Client(base_url=f"{url}/api", trust_env=False, timeout=60) as client,
    ):
        yield client


def until(api, job, has_come):
    deadline = time.monotonic() + 240
    while not has_come(state := api.get(f"/jobs/{job['id']}").json()):
        assert time.monotonic() < deadline
        assert state["status"] in ("waiting", "running"), state
        time.sleep(0.1)
    return state


def test_a_scene_marks_false_beliefs_at_both_depths(api):
    hall, outside = api.post("/story", json={"story": STORY}).json()["frames"][-1]["rooms"]
    (ann,), (bo,) = hall["people"], outside["people"]
    assert hall["places"] == {"box": [], "tin": ["key"]}
    old = {"text": "the key is in the box"}
    assert bo["thoughts"] == bo["about_others"][0]["thoughts"] == [old | {"is_false": True}]
    assert ann["about_others"][0]["thoughts"] == [old | {"is_false": False}]


def test_jobs_give_what_the_functions_do(api, tiny):
    scenario = {
        "goals": ["He wants tea."],
        "beliefs": ["It is hot.", "It is cold."],
        "actions": ["He sits.", "He waits."],
    }
    job = until(api, api.post("/jobs/infer", json=scenario).json(), lambda state: state["result"])
    np.testing.assert_allclose(
        job["result"]["log_likelihood"],
        bip.action_likelihood(scenario, model=tiny).table,
        atol=1e-3,
    )
    asked = {
        "story": STORY,
        "question": "Where will Bo look for the key?",
        "choices": ["box", "tin"],
    }
    job = until(api, api.post("/jobs/ask", json=asked).json(), lambda state: state["result"])
    assert job["result"] == bip.ask(**asked).to_dict()


def test_the_queue_is_bounded_and_jobs_can_be_cancelled(api):
    running = until(
        api, api.post("/jobs/sample", json=LONG_JOB).json(), lambda state: state["live"]
    )
    assert running["live"]["steps"][0]["temperature"] > 0
    *waiting, refused = (api.post("/jobs/sample", json=LONG_JOB) for _ in range(MAX_WAITING + 1))
    assert (refused.status_code, "busy" in refused.json()["error"]) == (429, True)
    for job in (*(response.json() for response in waiting), running):
        assert api.delete(f"/jobs/{job['id']}").json()["status"] == "cancelled"
    until(
        api,
        api.post("/jobs/sample", json={"prompt": "Go.", "max_new_tokens": 4}).json(),
        lambda state: state["result"],
    )


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"json": {"story": STORY}, "headers": {"Host": "example.org"}}, 400, "Host"),
        ({"json": {"story": STORY}, "headers": {"Origin": "http://example.org"}}, 403, "origin"),
        ({"json": {"story": "a" * 100_000}}, 413, "limit"),
        ({"content": [b"a" * 40_000] * 2}, 413, "limit"),
        ({"json": {"story": "Bo leaves. " * 100}}, 422, "60 sentences"),
        ({"json": {"story": STORY, "model": "other"}}, 422, "model"),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422, "JSON"),
        (
            {"content": rb'{"story": "\ud800"}', "headers": {"Content-Type": "application/json"}},
            422,
            "story",
        ),
    ],
)
def test_refusals_name_their_cause(api, sent, status, cause):
    response = api.post("/story", **sent)
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_schemathesis_finds_no_server_error(tmp_path):
    with served("./missing") as url:
        options = [
            "--checks",
            "not_a_server_error",
            "--max-examples",
            "25",
            "--seed",
            "0",
            "--phases",
            "examples,fuzzing",
        ]
        fuzzed = subprocess.run(
            [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert fuzzed.returncode == 0, fuzzed.stdout
    assert "passed" in fuzzed.stdout


@pytest.mark.parametrize("kind", builder.FORMS)
def test_every_drop_down_sentence_is_read_and_found_again(kind):
    slots = {
        "who": "Ann",
        "other": "Bo",
        "room": "garden",
        "thing": "key",
        "place": "box",
        "feeling": "sad",
    }
    text = builder.FORMS[kind].format(**slots)
    assert builder.form_of(text)["kind"] == kind
    assert (
        read_story(
            f"Ann and Bo are in the hall. The key is in the tin. Bo moves it to the box. {text}"
        )
        .sentences[-1]
        .is_read
    )


def test_lessons_have_the_answers_that_they_explain():
    expected = ["Happy", "No", "In the box", "In the bag", "In the box", "No", "In the tin", "Yes"]
    assert [lesson["answer"] for lesson in trainer.lessons()] == expected


@pytest.mark.parametrize("level", range(1, len(trainer.LEVELS) + 1))
def test_exercises_agree_with_their_own_words(level):
    made = [trainer.exercise(level, seed) for seed in range(8)]
    audit = bip.audit(
        bip.Item(
            story=" ".join(e["sentences"]),
            question=e["question"],
            choices=e["choices"],
            answer=e["answer"],
        )
        for e in made
    )
    assert (audit.answered, audit.disputed) == (8, [])
