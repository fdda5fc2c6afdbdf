"""Small worlds that several test files use."""

import bip

ROOMS = {
    "hall": {"surfaces": {"shelf": ["keys"]}},
    "kitchen": {
        "containers": {"fridge": ["salmon"], "microwave": [], "cupboard": ["crisps"]},
        "surfaces": {"table": ["apple"]},
    },
}
SEARCH = ["go to kitchen", "go to microwave", "open microwave", "close microwave", "go to fridge"]
SIDES = ("left", "right")
ACCURACY = 0.85


def kitchen(**settings):
    return bip.Household(ROOMS, start="hall", **settings)


def tiger_reward(state, action, facts, goal):
    if action == "listen":
        return -1
    return (-20, 10)[(action == f"open {facts['tiger']}") == (goal == "meet it")]


def tiger(**settings):
    """Kaelbling's tiger problem, with an agent that may wish to meet the tiger."""

    def hear(state, facts):
        if state != "listening":
            return None
        return {side: ACCURACY if side == facts["tiger"] else 1 - ACCURACY for side in SIDES}

    return bip.POMDP(
        start="waiting",
        actions=["listen", "open left", "open right"],
        goals={"avoid it": 3, "meet it": 1},
        hidden={"tiger": SIDES},
        facts={"tiger": "left"},
        transition=lambda state, action, facts: (
            None if state == "done" else "listening" if action == "listen" else "done"
        ),
        observe=hear,
        reward=tiger_reward,
        **{"discount": 0.95} | settings,
    )
