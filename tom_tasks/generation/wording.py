"""Skeletons and their questions in words. Events are shown, with no "sees" or "thinks"."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from tom_tasks.generation.domains import Domain
from tom_tasks.generation.questions import Question
from tom_tasks.generation.skeletons import PLACES, Move

# The first of each is the backbone's.
_TEMPLATES = {
    "enter": (
        "{a} entered the {room}.",
        "{a} walked into the {room}.",
        "{a} came into the {room}.",
        "{a} stepped into the {room}.",
        "{a} arrived in the {room}.",
    ),
    "wander": ("{a} entered the {other_room}.", "{a} went into the {other_room}."),
    "leave": (
        "{a} left the {room}.",
        "{a} exited the {room}.",
        "{a} walked out of the {room}.",
        "{a} stepped out of the {room}.",
    ),
    "start": (
        "The {thing} was in the {place}.",
        "The {thing} is in the {place}.",
        "The {thing} lay in the {place}.",
        "The {place} held the {thing}.",
    ),
    "move": (
        "{a} moved the {thing} to the {place}.",
        "{a} put the {thing} in the {place}.",
        "{a} transferred the {thing} to the {place}.",
        "{a} slipped the {thing} into the {place}.",
    ),
    "spy": (
        "{a} left the {room} and hid behind the door, with an eye to the keyhole.",
        "{a} walked out of the {room} and crouched behind the door, with an eye to the gap.",
    ),
    "lapse": ("{a} fell asleep.", "{a} dozed off.", "{a} put on headphones and turned away."),
    "attend": ("{a} woke up.", "{a} looked up again."),
    "tell": (
        "{a} privately told {b} that the {thing} was in the {place}.",
        '{a} texted {b}, "The {thing} is in the {place}."',
        "{a} phoned {b} to say that the {thing} was in the {place}.",
    ),
    "search": ("{a} looked in the {place}.", "{a} opened the {place}.", "{a} checked the {place}."),
    "plan": (
        '{a} announced, "I plan to put the {thing} in the {place}."',
        '{a} said aloud, "I intend to move the {thing} to the {place}."',
    ),
    "replan": (
        "{a} now secretly planned to put the {thing} in the {place}.",
        "{a} now privately intended to move the {thing} to the {place}.",
    ),
    "aside": (
        "{a} liked the {extra}.",
        "{a} disliked the {extra}.",
        "{a} was fond of the {extra}.",
    ),
}
_EXTRAS = ("coffee", "weather", "music", "carpet", "soup", "wallpaper")
_QUESTIONS = {
    "reality": ("Where is the {thing} now?", "Where is the {thing} really?"),
    "memory": ("Where was the {thing} at first?", "Where was the {thing} at the start?"),
    "before": ("Where was the {thing} just before {a} moved it to the {place}?",),
    "belief": (
        "Where does {chain} think the {thing} is?",
        "Where does {chain} believe the {thing} is?",
    ),
    "search": (
        "Where will {chain} look for the {thing}?",
        "Where will {chain} search for the {thing}?",
    ),
    "nested": (
        "Where does {outer} that {last} believes the {thing} is?",
        "Where does {outer} {last} will look for the {thing}?",
    ),
    "knowledge": ("Does {chain} know where the {thing} is?",),
    "reasonable": ("Is it reasonable for {chain} to look for the {thing} in the {place}?",),
    "intention": ("Where does {chain} plan to put the {thing}?",),
    "nested intention": ("Where does {outer} {last} plans to put the {thing}?",),
}


class Casting(NamedTuple):
    domain: str
    people: list[str]
    rooms: list[str]
    thing: str
    places: list[str]

    @classmethod
    def drawn(cls, domain: Domain, people: int, draw: random.Random) -> "Casting":
        names, rooms = draw.sample(domain.people, people), draw.sample(domain.rooms, 2)
        thing, places = draw.choice(domain.things), draw.sample(domain.places, PLACES)
        return cls(domain.name, names, rooms, thing, places)

    def sentences(self, moves: Sequence[Move], draw: random.Random | None = None) -> list[str]:
        """With nothing to `draw` from, the backbone."""
        told: list[str] = []
        slept: dict[int, bool] = {}
        for index, move in enumerate(moves):
            templates = _TEMPLATES["tell" if move.kind == "lie" else move.kind]
            template = draw.choice(templates) if draw else templates[0]
            if move.kind == "lapse":
                slept[move.agent] = "headphones" not in template
            elif move.kind == "attend":
                template = templates[not slept[move.agent]]
            told.append(template.format(extra=_EXTRAS[index % len(_EXTRAS)], **self._slots(move)))
        return told

    def question(self, question: Question, moves: Sequence[Move], draw: random.Random) -> str:
        kind, names = question.kind, [self.people[agent] for agent in question.chain]
        if len(names) > 1:
            kind = "nested intention" if kind == "intention" else "nested"
        move = (
            moves[question.detail or 0] if kind == "before" else Move("", 0, place=question.detail)
        )
        outer = " ".join(f"{name} think{'s' * bool(i)}" for i, name in enumerate(names[:-1]))
        slots = self._slots(move) | {"chain": "".join(names), "last": "".join(names[-1:])}
        return draw.choice(_QUESTIONS[kind]).format(outer=outer, **slots)

    def choice(self, answer: int | str) -> str:
        return answer if isinstance(answer, str) else self.places[answer]

    def _slots(self, move: Move) -> dict[str, str]:
        return {
            "a": self.people[move.agent],
            "b": self.people[move.other or 0],
            "room": self.rooms[0],
            "other_room": self.rooms[1],
            "thing": self.thing,
            "place": self.places[move.place or 0],
        }
