"""Worlds as files, and `bip infer` on them."""

from pathlib import Path

import pytest
from worlds import SEARCH, kitchen

import bip

EXAMPLES = Path(bip.__file__).parent / "examples"
KITCHEN = (EXAMPLES / "kitchen.yaml").read_text(encoding="utf-8")
BANK = (EXAMPLES / "bank_account.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["kitchen", "food_trucks", "bank_account"])
def test_examples_need_no_language_model(run, tmp_path, name):
    plot = tmp_path / "course.png"
    status, result, _ = run(
        "infer", EXAMPLES / f"{name}.yaml", "--json", "--plot", plot, "--model", "nowhere/none"
    )
    assert status == 0
    assert sum(result["goals"].values()) == pytest.approx(1)
    assert result["steps"][-1]["goals"] == pytest.approx(result["goals"])
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_moving_funds_unchecked_shows_a_belief_that_they_are_there():
    posterior = bip.infer(EXAMPLES / "bank_account.yaml")
    assert posterior.goals["fund his savings"] > 0.99
    assert posterior.belief("balance", 0)["funded"] > 0.85


def test_a_table_of_episodes_shares_a_worlds_file(save):
    save("home.yaml", KITCHEN)
    table = (
        "\ufeffID;World;Start;Actions\r\na;home.yaml;;{}\r\nb;home.yaml;kitchen;Go to the Table\r\n"
    )
    first, second = bip.infer_many(save("runs.csv", table.format(" | ".join(SEARCH))))
    world = kitchen(goals=["salmon", "crisps", "apple", "keys"])
    assert first.goals == pytest.approx(bip.infer(bip.Episode(world, SEARCH)).goals, abs=1e-3)
    assert second.goals["apple"] > 0.99


def test_what_is_given_conditions_the_posterior(save):
    given = bip.infer(save("a.yaml", f"{KITCHEN}given: {{thinks_not: {{salmon: fridge}}}}\n"))
    plain = bip.infer(EXAMPLES / "kitchen.yaml")
    assert given.goals == pytest.approx(plain.given(bip.Thinks("salmon", "fridge", False)).goals)
    assert given.goals["crisps"] > 0.9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (KITCHEN.replace("open microwave", "open fridge"), 'line 16: step 3, "open fridge"'),
        (KITCHEN.replace("household", "houshold"), 'line 1: unknown world "houshold"'),
        (KITCHEN.replace("world: household\n", ""), "does not name its world"),
        (KITCHEN.replace("containers", "contaners"), 'line 6: unknown key "contaners"'),
        (KITCHEN.replace("start: hall", "start: attic"), 'unknown room or place "attic"'),
        (KITCHEN + "given: {goal: tea}", 'line 19: unknown goal or initial belief "tea"'),
        (BANK.replace("at: logged out", "at: loged out"), 'unknown state "loged out"'),
        (BANK.replace("facts: {balance: funded}\n", ""), 'no value for "balance"'),
    ],
)
def test_faults_name_their_place(run, save, text, cause):
    status, out, err = run("infer", save("world.yaml", text))
    assert (status, out) == (2, "")
    assert cause in err


def test_flags_outrank_a_parameter_file(run, tmp_path):
    stored = tmp_path / "fit.json"
    bip.Parameters(rationality=0.0, goal_weights={"apple": 7}).save(stored)
    arguments = "infer", EXAMPLES / "kitchen.yaml", "--json", "--parameters", stored
    assert run(*arguments)[1]["goals"]["apple"] == pytest.approx(0.7)
    assert run(*arguments, "--rationality", 3)[1]["goals"]["apple"] < 0.01
