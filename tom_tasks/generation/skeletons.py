"""Skeletons: what happens, with numbers for people and places, and no words."""

import hashlib
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tom_tasks.minds.events import apply
from tom_tasks.minds.formulas import Term, term
from tom_tasks.minds.state import State

PLACES = 3
ROOM, OTHER_ROOM, THING = "R0", "R1", "T"
WHERE = term("at", THING)
_TEST_SHARE = 5  # one skeleton in so many is held out

Planner = Callable[[int, int | None], Sequence[float]]
"""Of so many places, the chance of trying each first, for an agent who expects one or none."""


class Move(NamedTuple):
    kind: str
    agent: int
    other: int | None = None
    place: int | None = None


Skeleton = tuple[Move, ...]
# How often each is drawn, where it is possible.
KINDS = {
    "move": 5.0,
    "leave": 5.0,
    "enter": 1.5,
    "spy": 0.8,
    "lapse": 0.8,
    "attend": 1.0,
    "wander": 0.7,
    "tell": 1.5,
    "lie": 1.0,
    "search": 0.4,
    "plan": 1.2,
    "replan": 8.0,
    "aside": 0.6,
}


def person(number: int | None) -> str:
    return f"A{number}"


def place(number: int | None) -> str:
    return f"P{number}"


def events_of(move: Move) -> list[Term]:
    who, where = person(move.agent), place(move.place)
    is_there, plan = term("at", THING, where), term("intend", who, term("move", who, THING, where))
    match move.kind:
        case "enter" | "wander":
            return [term("enter", who, ROOM if move.kind == "enter" else OTHER_ROOM)]
        case "leave" | "attend":
            return [term(move.kind, who)]
        case "start":
            return [term("assume", term("at", where, ROOM)), term("happen", is_there)]
        case "move":
            return [term("move", who, THING, where)]
        case "spy":
            return [term("leave", who), term("watch", who, ROOM)]
        case "lapse":
            return [term("assume", term("common", term("distracted", who)))]
        case "tell" | "lie":
            return [term("tell", who, person(move.other), is_there)]
        case "search":
            return [term("look", who, where)]
        case "plan":
            return [term("assume", plan), term("announce", who, plan)]
        case "replan":
            return [term("assume", plan)]
    return []


class Draft:
    """A skeleton that is being played out, and can be taken further."""

    def __init__(self, people: int, planner: Planner, moves: Skeleton = ()) -> None:
        self.people, self._planner = people, planner
        self.state, self.moves = State(), list[Move]()
        self.starts: list[int] = []  # the number of each move's first event
        self._stance = dict.fromkeys(range(people), "out")
        for move in moves:
            self.play(move)

    @classmethod
    def opening(cls, people: int, planner: Planner, draw: random.Random) -> "Draft":
        present = people - (people > 2 and draw.random() < 0.3)
        moves = (*(Move("enter", agent) for agent in range(present)), Move("start", 0, place=0))
        return cls(people, planner, moves)

    def play(self, move: Move) -> None:
        self.moves.append(move)
        self.starts.append(len(self.state.log) + 1)
        if move.kind in ("move", "search") and not self.state.room_of(place(move.place)):
            apply(self.state, term("assume", term("at", place(move.place), ROOM)))
        for event in events_of(move):
            apply(self.state, event)
        stances = {"enter": "in", "attend": "in", "leave": "out", "wander": "elsewhere"}
        stances |= {"spy": "spying", "lapse": "lapsed"}
        self._stance[move.agent] = stances.get(move.kind, self._stance[move.agent])

    def extend(self, draw: random.Random) -> None:
        possible = self._possible()
        kind = draw.choices(list(possible), [KINDS[kind] for kind in possible])[0]
        self.play(self._completed(kind, draw.choice(possible[kind]), draw))

    def belief(self, *agents: int) -> int | None:
        value = self.state.value(tuple(map(person, agents)), WHERE)
        return None if value is None else int(str(value)[1:])

    def _possible(self) -> dict[str, list[int]]:
        """Who can make each kind of move. None undoes the one just before it."""
        last, stance = self.moves[-1], self._stance
        inside, outside = ([a for a in stance if stance[a] == s] for s in ("in", "out"))
        rested = [
            agent for agent in stance if agent != last.agent or last.kind in ("move", "start")
        ]
        may_go = [a for a in inside if a in rested] if len(inside) > 1 else []
        has_moved = any(move.kind == "move" for move in self.moves)
        away = [agent for agent in stance if stance[agent] in ("out", "elsewhere")]
        talkers = [a for a in inside if away and has_moved and self.belief(a) is not None]
        plans = [move for move in self.moves if move.kind in ("plan", "replan")]
        able = {
            "move": inside if last.kind != "move" else [],
            "leave": may_go or (inside if has_moved else []),
            "enter": [agent for agent in away if agent in rested],
            "spy": may_go,
            "lapse": may_go,
            "attend": [agent for agent in rested if stance[agent] == "lapsed"],
            "wander": outside,
            "tell": talkers,
            "lie": talkers,
            "search": inside if has_moved else [],
            "plan": inside if len(inside) > 1 and not plans else [],
            "replan": [plans[0].agent] if len(plans) == 1 else [],
            "aside": [agent for agent in stance if last.kind != "aside"],
        }
        return {kind: agents for kind, agents in able.items() if agents} or {"aside": [0]}

    def _completed(self, kind: str, agent: int, draw: random.Random) -> Move:
        def other_than(taken: int | None) -> int:
            used = max(move.place or 0 for move in self.moves)
            return draw.choice([p for p in range(min(used + 2, PLACES)) if p != taken])

        if kind in ("tell", "lie"):
            away = [a for a, stance in self._stance.items() if stance in ("out", "elsewhere")]
            believed = self.belief(agent)
            return Move(
                kind, agent, draw.choice(away), other_than(believed) if kind == "lie" else believed
            )
        if kind == "search":
            chances = self._planner(PLACES, self.belief(agent))
            return Move(kind, agent, place=draw.choices(range(PLACES), chances)[0])
        if kind == "replan":
            return Move(
                kind, agent, place=other_than(next(m.place for m in self.moves if m.kind == "plan"))
            )
        return Move(
            kind, agent, place=other_than(self.belief()) if kind in ("move", "plan") else None
        )


def signature(moves: Sequence[Move]) -> str:
    """Alike for skeletons that differ only in names, asides, and the order of their entrances."""
    start = next(index for index, move in enumerate(moves) if move.kind == "start")
    people: dict[int | None, int] = {None: -1}
    places: dict[int | None, int] = {None: -1, 0: 0}
    told = [
        (
            move.kind,
            people.setdefault(move.agent, len(people)),
            move.agent < start,
            people.setdefault(move.other, len(people)),
            places.setdefault(move.place, len(places)),
        )
        for move in moves[start + 1 :]
        if move.kind != "aside"
    ]
    return hashlib.sha256(repr((start, told)).encode()).hexdigest()[:12]


def split_of(skeleton: str) -> str:
    return "train" if int(skeleton, 16) % _TEST_SHARE else "test"
