"""Abduction against sums written out in full, and an assistant that knows when to speak."""

from itertools import product

import numpy as np
import pytest
from worlds import kitchen

import bip
from bip.models.worlds.minds import CONFIDENT
from tom_tasks.minds.formulas import parse
from tom_tasks.minds.state import State

SIDES = ("left", "right")
RATIONALITY, RELIABILITY = 1.5, 0.7


def doors():
    return bip.POMDP(
        start="outside",
        actions=list(SIDES),
        goals=["cake"],
        hidden={"cake": SIDES},
        facts={"cake": "left"},
        transition=lambda state, action, facts: action if state == "outside" else None,
        reward=lambda state, action, facts, goal: float(action == facts["cake"]),
    )


def goes_left(credence):
    return 1 / (1 + np.exp(-RATIONALITY * (2 * credence - 1)))


def first_goes_left(is_left):
    sure = (1 + CONFIDENT) / 2
    guessing = np.mean([goes_left(c) for c in (0.5, sure, 1 - sure)])
    return RELIABILITY * goes_left(sure if is_left else 1 - sure) + (1 - RELIABILITY) * guessing


def abduced(agents):
    return bip.abduce(
        doors(),
        ["left"],
        about="cake",
        agents=agents,
        reliability=RELIABILITY,
        policy=bip.Planner(RATIONALITY),
    )


def test_direct_abduction():
    expected = first_goes_left(True) / (first_goes_left(True) + first_goes_left(False))
    assert abduced("Bo").facts["left"] == pytest.approx(expected, abs=1e-3)


def test_abduction_through_an_intermediary():
    direct, likelihood = abduced("Bo").facts["left"], dict.fromkeys((True, False), 0.0)
    for is_left, saw_left in product((True, False), repeat=2):
        seen = first_goes_left(is_left) if saw_left else 1 - first_goes_left(is_left)
        likelihood[is_left] += seen * goes_left(direct if saw_left else 1 - direct)
    relayed = abduced(["Cy", "Bo"]).facts["left"]
    assert relayed == pytest.approx(likelihood[True] / sum(likelihood.values()), abs=1e-3)
    assert 0.5 < relayed < direct


def test_a_conclusion_enters_the_simulator_as_the_observers_belief():
    found = bip.abduce(
        kitchen(goals=["salmon"]),
        ["go to kitchen", "go to fridge"],
        about="salmon",
        agents="Bo",
        reliability=0.95,
    )
    state = State()
    found.convince(state, "Ann", threshold=0.6)
    assert state.holds(parse("believe(Ann, believe(Bo, at(salmon, fridge)))"))
    assert not state.holds(parse("believe(Bo, at(salmon, fridge))"))


def messages(actions, **settings):
    assistant, said = bip.Assistant(kitchen(goals=["salmon"]), **settings), []
    for action in actions:
        assistant.observe(action)
        said.append(assistant.message())
    return assistant, said


def test_the_assistant_is_silent_while_all_goes_well():
    assert messages(["go to kitchen", "go to fridge", "open"])[1] == [None] * 3


def test_it_corrects_a_false_belief_once_if_the_risk_is_past_its_threshold():
    wrong = ["go to kitchen", "go to cupboard"]
    assistant, (_, message) = messages(wrong, threshold=0.25)
    assert (message.text, message.reason) == ("The salmon is in the fridge.", "false belief")
    assert assistant.partner.belief("salmon")["fridge"] == pytest.approx(1)
    assert assistant.message() is None
    assert messages(wrong, threshold=min(message.risk + 0.01, 1))[1] == [None] * 2


def test_it_breaks_a_deadlock():
    said = messages(["go to kitchen", None, None, None])[1]
    assert [message and message.reason for message in said] == [None, None, None, "deadlock"]


def test_it_acts_only_once_it_is_sure_of_the_goal():
    assert bip.Assistant(kitchen()).act() is None
    assistant = bip.Assistant(kitchen(), given=["salmon"])
    assert list(iter(assistant.act, None))[-1] == "give salmon"
