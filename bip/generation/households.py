"""Simulated agents who search made-up homes, as episodes labelled with their goals and beliefs."""

import random
from typing import Any

from bip.models.worlds.household import Household, coarse_beliefs
from bip.policies import Planner
from bip.scenarios.episodes import rollout

_ROOMS = {
    "kitchen": (
        ("fridge", "oven", "pantry", "freezer", "cupboard", "bread bin", "microwave", "dishwasher"),
        ("counter", "dining table"),
    ),
    "bedroom": (("wardrobe", "dresser", "nightstand", "cabinet"), ("bed", "desk")),
    "living room": (("sideboard", "toy chest", "cabinet"), ("couch", "side table", "bookshelf")),
    "bathroom": (("hamper", "medicine cabinet"), ("sink", "stool")),
    "garage": (("toolbox", "locker"), ("workbench",)),
}
_THINGS = [
    "banana",
    "mug",
    "novel",
    "phone",
    "key",
    "candle",
    "cookie",
    "scissors",
    "juice",
    "cheese",
    "towel",
    "spoon",
    "wallet",
    "torch",
    "pen",
    "bowl",
    "glass",
    "sandwich",
]
_PLANNER = Planner(rationality=4.0)
_STEPS = 12


def episode(number: int, seed: int) -> dict[str, Any]:
    """As a scenario file holds it."""
    draw = random.Random(f"{seed}/episode/{number}")
    rooms: dict[str, dict[str, dict[str, list[str]]]] = {}
    for room in draw.sample(list(_ROOMS), draw.randint(2, 4)):
        containers, surfaces = (
            draw.sample(names, min(len(names), n))
            for names, n in zip(_ROOMS[room], (3, 1), strict=True)
        )
        rooms[room] = {
            "containers": {c: [] for c in containers},
            "surfaces": {s: [] for s in surfaces},
        }
    spots = [held for room in rooms.values() for kind in room.values() for held in kind.values()]
    goal, *others = draw.sample(_THINGS, 6)
    for thing in (goal, *others):
        draw.choice(spots).append(thing)
    start = draw.choice(list(rooms))
    places = Household(rooms, start=start).places
    named = coarse_beliefs(places, [draw.choice(places)])
    name = draw.choice(list(named))
    beliefs = {name: named[name]}
    world = Household(rooms, start=start, goals=[goal], beliefs=beliefs)
    actions = rollout(
        world, steps=_STEPS, policy=_PLANNER, seed=draw.getrandbits(31)
    ).episode.actions
    scenario = {"id": str(number + 1), "world": "household", "rooms": rooms, "start": start}
    return scenario | {"beliefs": beliefs, "actions": list(actions), "given": {"goal": goal}}
