"""An agent that looks for an object among rooms, containers and surfaces."""

import copy
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Bool, Float

from bip.models.errors import ModelError, plain_name, require_known
from bip.models.worlds import search
from bip.models.worlds.minds import (
    CONFIDENT,
    Beliefs,
    Factor,
    Minds,
    Weighted,
    credence_table,
    named_prior,
    one_hot,
    require_few_minds,
)
from bip.models.worlds.search import State
from bip.models.worlds.world import SUBJECT, Outcome, Words, World

MAX_PLACES = 500
NOWHERE = "nowhere"
_ABSENT = 0.01  # an agent's credence that the object is not in the house at all
_DOUBTED = 0.1  # of the likeliest place's credence
_KINDS = ("containers", "surfaces")

Rooms = Mapping[str, Mapping[str, Mapping[str, Sequence[str]]]]


class _Place(NamedTuple):
    name: str
    room: str
    is_container: bool
    contents: Sequence[str]


class Household(World):
    """`rooms[room]["containers" or "surfaces"][place]` lists the objects there.

    By default any object may be the goal, and the agent either has no idea where it is (half of
    the prior) or expects it in one of the places.
    """

    def __init__(
        self,
        rooms: Rooms,
        *,
        start: str | None = None,
        goals: Weighted | None = None,
        beliefs: Beliefs | None = None,
    ) -> None:
        self._places = _places(rooms)
        names = [place.name for place in self._places]
        self.places = names
        self._spots = [*names, *rooms]
        if repeated := [n for n, k in Counter(map(plain_name, self._spots)).items() if k > 1]:
            raise ModelError(f'two rooms or places are named "{repeated[0]}"', "rename one")
        spelled: dict[str, str] = {}
        contents = [
            [spelled.setdefault(plain_name(o), o) for o in p.contents] for p in self._places
        ]
        weights = named_prior(goals or list(spelled.values()), "goals")
        prior = {spelled.setdefault(plain_name(goal), goal): p for goal, p in weights.items()}
        if len(prior) < len(weights):
            raise ModelError("one of the goals is listed twice")
        self._objects = list(dict.fromkeys([*prior, *spelled.values()]))
        self.actions = (
            *(f"go to {spot}" for spot in self._spots),
            *("open", "close", "stop"),
            *(f"take {name}" for name in self._objects),
        )
        self.minds, guesses = self._minds(prior, beliefs)
        self.plan = search.Plan(
            np.array([self._spots.index(r) for r in (*(p.room for p in self._places), *rooms)]),
            np.array([place.is_container for place in self._places]),
            guesses,
            np.eye(len(prior), len(self._objects), dtype=bool),
        )
        first = require_known(start or next(iter(rooms)), self._spots, "room or place")
        stock = np.array([[held.count(name) for held in contents] for name in self._objects])
        nothing = np.zeros(len(names), bool)
        empty_handed = np.zeros(len(self._objects), bool)
        spot = np.array(self._spots.index(first))
        state = State(spot, stock, nothing, nothing, empty_handed, np.array(False))
        self.start = search.look_around(self.plan, state)

    def _minds(self, goals: dict[str, float], beliefs: Beliefs | None) -> tuple[Minds, np.ndarray]:
        count = len(self._places)
        values = (*self._spots[:count], NOWHERE)
        if beliefs:
            names, guesses = list(beliefs), credence_table(beliefs, values)
            prior = np.full(len(names), 1 / len(names))
        else:
            names = ["no idea where it is", *(f"it is {self._within(p)}" for p in range(count))]
            even = np.append(np.full(count, (1 - _ABSENT) / count), _ABSENT)
            guesses = np.vstack(
                [even, CONFIDENT * np.eye(count, count + 1) + (1 - CONFIDENT) * even]
            )
            prior = np.append(0.5, np.full(count, 0.5 / count))
        require_few_minds(len(goals), len(names))
        factors = {
            name: Factor(values, np.arange(len(goals)) == index)
            for index, name in enumerate(self._objects)
        }
        goal_prior = np.array(list(goals.values()))
        return Minds(goal_prior, prior, one_hot(goals), tuple(names), factors, True), guesses

    def legal(self, situation: State) -> Bool[np.ndarray, " action"]:
        return search.legal(self.plan, situation)

    def outcomes(self, situation: State, action: int) -> list[Outcome]:
        return [Outcome(search.advance(self.plan, situation, np.array(action)))]

    def values(self, situation: State) -> Float[np.ndarray, "action goal belief"]:
        by_kind, kinds = search.values(self.plan, situation)
        return by_kind[:, kinds]

    def credences(self, situation: State, about: str) -> Float[np.ndarray, "belief value"]:
        """An object that has been seen in two places is believed to be in both."""
        index, guessed = (
            self._objects.index(about),
            search.unsearched_credences(self.plan, situation),
        )
        seen = search.sightings(situation)[index]
        known = np.append(seen, search.known_absent(situation)[index])
        if known.any() or situation.held[index]:
            return np.broadcast_to(known.astype(float), guessed.shape)
        return guessed

    def key(self, situation: State) -> Hashable:
        return tuple(part.tobytes() for part in situation if part is not None)

    def truth(self, situation: State, about: str) -> Bool[np.ndarray, " value"]:
        index = self._objects.index(about)
        there = situation.stock[index] > 0
        return np.append(there, not there.any() and not situation.held[index])

    def truth_words(self, situation: State, about: str) -> str:
        places = np.flatnonzero(self.truth(situation, about)[:-1]).tolist()
        return f"The {about} is {' and '.join(map(self._within, places)) or 'not in the house'}."

    def told(self, situation: State, about: str) -> State:
        news = np.array(self._objects) == about
        return situation._replace(told=news if situation.told is None else situation.told | news)

    def initial_credences(self, about: str) -> Float[np.ndarray, "belief value"]:
        return self.plan.guesses

    def supposing(self, about: str, value: str) -> Self:
        other, stock = copy.copy(self), self.start.stock.copy()
        stock[self._objects.index(about)] = [place.name == value for place in self._places]
        other.start = self.start._replace(stock=stock)
        return other

    def believing(self, about: str, credences: Float[np.ndarray, "row value"]) -> Self:
        """A mind here holds a belief about its goal alone, so no others combine with the rows."""
        other = copy.copy(self)
        other.minds = self.minds.with_beliefs(len(credences))
        other.plan = self.plan._replace(guesses=credences)
        return other

    def achieved(self, situation: State) -> Bool[np.ndarray, " goal"]:
        return situation.held[: self.minds.shape[0]]

    def action_name(self, situation: State, action: int) -> str:
        name = self.actions[action]
        return f"{name} {self._spots[situation.spot]}" if name in ("open", "close") else name

    def path(self, situations: Sequence[State]) -> list[str]:
        return [self._spots[situation.spot] for situation in situations]

    def words(self, situation: State) -> Words:
        spot = int(situation.spot)
        state = f"{SUBJECT} is in the {self._spots[self.plan.room_of[spot]]}"
        if spot < len(self._places):
            state += f", at the {'open ' if situation.opened[spot] else ''}{self._spots[spot]}"
        goals = list(self.minds.goals)
        return Words(
            f"{state}.",
            [f"{SUBJECT} wants the {goal}." for goal in goals],
            [self._belief_words(situation, goal) for goal in range(len(goals))],
            _action_words(self.options(situation)),
        )

    def _belief_words(self, situation: State, goal: int) -> list[str]:
        seen = np.flatnonzero(search.sightings(situation)[goal]).tolist()
        if situation.held[goal] or seen:
            known = "is holding it" if situation.held[goal] else "has seen it "
            nearest = int(situation.spot) if situation.spot in seen else next(iter(seen), 0)
            where = "" if situation.held[goal] else self._within(nearest)
            return [f"{SUBJECT} {known}{where}."] * len(self.minds.beliefs)
        if search.known_absent(situation)[goal]:
            return [f"{SUBJECT} knows it is not in the house."] * len(self.minds.beliefs)
        tried = np.flatnonzero(situation.searched & self.plan.is_container)
        unsure = f"{SUBJECT} has no idea where it is"
        if len(tried):
            unsure += f", and has tried the {', the '.join(self._spots[place] for place in tried)}"
        open_ = np.flatnonzero(~situation.searched)

        def words(row: np.ndarray) -> str:
            if row.max() > 0.5:
                return f"{SUBJECT} thinks it is {self._within(int(row.argmax()))}."
            doubted = [place for place in open_.tolist() if row[place] < _DOUBTED * row.max()]
            return (
                f"{SUBJECT} thinks it is not {self._within(doubted[0])}."
                if doubted
                else f"{unsure}."
            )

        return list(map(words, search.unsearched_credences(self.plan, situation)[:, :-1]))

    def _within(self, place: int) -> str:
        return (
            f"{'in' if self._places[place].is_container else 'on'} the {self._places[place].name}"
        )


def coarse_beliefs(places: Sequence[str], named: Sequence[str]) -> dict[str, dict[str, float]]:
    """No idea; and for each named place, that the object is there, and that it is not."""
    even = dict.fromkeys(places, 1.0) | {NOWHERE: _ABSENT * len(places)}
    beliefs = {"no idea where it is": even}
    for place in named:
        beliefs[f"it is at the {place}"] = even | {
            place: round(len(places) * CONFIDENT / (1 - CONFIDENT))
        }
        beliefs[f"it is not at the {place}"] = even | {place: _ABSENT}
    return beliefs


def _places(rooms: Rooms) -> list[_Place]:
    """A name that several rooms use gets its room's in front."""
    places = []
    for room, kinds in rooms.items():
        for kind, listed in kinds.items():
            is_container = require_known(kind, _KINDS, "kind of place") == _KINDS[0]
            for name, contents in listed.items():
                objects = [contents] if isinstance(contents, str) else contents
                places.append(_Place(name, room, is_container, objects))
    if not 0 < len(places) <= MAX_PLACES:
        raise ModelError(f"a household needs from 1 to {MAX_PLACES} containers and surfaces")
    uses = Counter(plain_name(place.name) for place in places)
    return [
        p._replace(name=f"{p.room} {p.name}") if uses[plain_name(p.name)] > 1 else p for p in places
    ]


def _action_words(options: dict[str, int]) -> dict[int, str]:
    """Each cut off once it differs from the others: the rest of a name would only add length."""
    spoken = {}
    for name, action in options.items():
        verb, _, target = name.replace("go to", "goes_to", 1).partition(" ")
        start = f"{SUBJECT} {'goes to' if verb == 'goes_to' else verb + 's'}"
        spoken[action] = (f"{start} the" if target else start, f"{target or 'looking'}.".split())
    shortened = {}
    for action, (start, words) in spoken.items():
        rivals = [other for key, (same, other) in spoken.items() if same == start and key != action]
        keep = next(n for n in range(1, len(words) + 1) if all(r[:n] != words[:n] for r in rivals))
        shortened[action] = " ".join([start, *words[:keep]])
    return shortened
