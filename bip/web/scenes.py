"""A moment of a story as a picture needs it: rooms, things, and what is in each head."""

from collections.abc import Iterable
from typing import Any

from tom_tasks.errors import InputError
from tom_tasks.language.rendering import clause, sentence
from tom_tasks.minds.facts import Chain, Value, owner
from tom_tasks.minds.formulas import Formula, Term, negated, term
from tom_tasks.minds.state import AWAY, State

MAX_CHARACTERS, MAX_FACTS = 6, 12
_UNSEEN = ("at", "hidden", "done", "asked", "asleep", "discussed")


def frames(state: State, times: Iterable[int]) -> list[dict[str, Any]]:
    """After each of these events; 0 is the start."""
    scenery = _Scenery(state)
    drawn: dict[int, dict[str, Any]] = {}
    return [drawn.get(time) or drawn.setdefault(time, scenery.frame(time + 1)) for time in times]


class _Scenery:
    def __init__(self, state: State) -> None:
        self._state, self._agents = state, list(state.agents)
        located = [key for key in state.known_keys("at") if key.args[0] not in state.agents]
        held = {change.value for key in located for change in state.changes((), key)}
        self._places = [key for key in located if key.args[0] in held]
        others = [k for k in state.known_keys() if k.name not in _UNSEEN and not owner(k)]
        self._things = [key for key in located if key not in self._places]
        self._facts = [*self._things, *others]
        self._attitudes = [k for name in ("want", "intend", "feel") for k in state.known_keys(name)]
        if len(self._agents) > MAX_CHARACTERS or len(self._facts + self._attitudes) > 2 * MAX_FACTS:
            message = f"a scene can show {MAX_CHARACTERS} characters and {2 * MAX_FACTS} facts"
            raise InputError(message, "shorten the story, or use `bip simulate`")

    def frame(self, before: int) -> dict[str, Any]:
        def real(key: Formula) -> Any:
            return self._state.value((), key, before)

        rooms: dict[str, dict[str, Any]] = {}

        def room(name: str) -> dict[str, Any]:
            return rooms.setdefault(name, {"name": name, "places": {}, "people": []})

        where = {key.args[0]: real(key) for key in (*self._places, *self._things)}
        for key in (key for key in self._places if where[key.args[0]]):
            room(where[key.args[0]])["places"][key.args[0]] = []
        carried: dict[str, list[Formula]] = {agent: [] for agent in self._agents}
        for thing, place in ((key.args[0], where[key.args[0]]) for key in self._things):
            if place in carried:
                carried[place].append(thing)
            elif place:
                room(where.get(place) or place)["places"].setdefault(place, []).append(thing)
        for agent in self._agents:
            is_lapsed = real(term("distracted", agent)) or real(term("asleep", agent))
            doing = (
                "not looking" if is_lapsed else "peeking" if real(term("watching", agent)) else None
            )
            person = {"name": agent, "doing": doing, "holds": carried[agent]}
            room(real(term("at", agent)) or AWAY)["people"].append(
                person | self._mind(agent, before)
            )
        listed = sorted(rooms.values(), key=lambda each: (each["name"] == AWAY, not each["places"]))
        stated = [(key, real(key)) for key in self._facts if key.name != "at"]
        return {
            "rooms": listed,
            "facts": [sentence(_fact(k, v)) for k, v in stated if v is not None],
        }

    def _mind(self, agent: str, before: int) -> dict[str, Any]:
        own = [key for key in self._attitudes if key.args[0] == agent]
        inner = (
            {"name": other, "thoughts": self._thoughts((agent, other), before)}
            for other in self._agents
            if other != agent
        )
        return {
            "attitudes": [sentence(key) for key in own if self._state.value((), key, before)],
            "thoughts": self._thoughts((agent,), before),
            "about_others": [each for each in inner if each["thoughts"]],
        }

    def _thoughts(self, chain: Chain, before: int) -> list[dict[str, Any]]:
        """One is false if it differs from what it is about: the world, or the other's belief."""
        value = self._state.value
        held = [(key, value(chain, key, before)) for key in self._facts]
        held += [
            (key, True)
            for key in self._attitudes
            if chain[1:] == key.args[:1] and value(chain, key, before)
        ]
        return [
            {
                "text": clause(_fact(key, own)),
                "is_false": own != (value(chain[1:], key, before) or False),
            }
            for key, own in held
            if own is not None
        ]


def _fact(key: Term, value: Value) -> Formula:
    if isinstance(value, bool):
        return key if value else negated(key)
    return Term(key.name, (*key.args, value))
