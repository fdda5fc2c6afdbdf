"""Rooms, places and objects, told apart by what holds what."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tom_tasks.household import judgements
from tom_tasks.household.containment import Relation
from tom_tasks.household.judgements import Score
from tom_tasks.household.phrases import ORDINALS, Phrase, may_name, noun_key, singular, words_of

_WHOLES = words_of("apartment house flat home building cottage bungalow cabin villa place")
_ONE_ROOM = "room"
_MOST_ALIKE = 50


@dataclass(eq=False)
class Place:
    room: str
    noun: str
    ordinal: int | None = None
    is_container: bool | None = None
    contents: list[str] = field(default_factory=list)


class Layout:
    def __init__(self, relations: Sequence[Relation], score: Score) -> None:
        self._score = score
        self._whole, self.rooms = _levels(relations, score)
        self.places: list[Place] = []
        self._objects: dict[str, str] = {}
        self._room, self._numbered = next(iter(self.rooms), ""), ""

    def add(self, relation: Relation) -> str:
        """Returns what was understood."""
        things = ", ".join(thing.noun for thing in relation.contents) or "nothing"
        understood = []
        for holder in relation.holders:
            if holder.noun == self._whole:
                understood.append(f"rooms: {things}")
            elif room := self.room_named(holder.noun):
                self._room = room
                for thing in relation.contents:
                    self._furnish(room, thing)
                understood.append(f"{room}: {things}")
            else:
                for place in self._held_by(holder):
                    if relation.is_enclosed is not None:
                        place.is_container = relation.is_enclosed
                    for thing in relation.contents:
                        place.contents += [self._object(thing)] * min(thing.number, _MOST_ALIKE)
                    understood.append(f"{self._numbered_noun(place)}: {things}")
        return "; ".join(understood)

    @property
    def has_rooms(self) -> bool:
        return self.rooms != [_ONE_ROOM] or self._whole is not None

    def room_named(self, noun: str) -> str | None:
        exact = [room for room in self.rooms if noun_key(room) == noun_key(noun)]
        shortened = [room for room in self.rooms if room.endswith(f" {noun}") and noun != _ONE_ROOM]
        return next(iter(exact or shortened), None)

    def object_named(self, noun: str) -> str | None:
        alike = [
            name
            for name in self._objects.values()
            if may_name(noun, name) and " of " not in name + noun
        ]
        return self._objects.get(noun_key(noun)) or (alike[0] if len(alike) == 1 else None)

    def find(self, phrase: Phrase, room: str) -> list[Place]:
        """The places that a phrase names: those in its own room, if there are any."""
        noun = phrase.noun or self._numbered
        named_room, bare = self._qualified(noun)
        pool = [place for place in self.places if named_room in (None, place.room)]
        alike = [p for p in pool if may_name(bare, p.noun)]
        if phrase.ordinal is not None and any(p.ordinal is not None for p in alike):
            alike = [place for place in alike if place.ordinal is not None]
        alike = [place for place in alike if place.room == room] or alike
        exact = [
            p for p in alike if noun_key(self._qualified(p.noun)[1]) == noun_key(bare)
        ] or alike
        exact = [p for p in exact if (p.room, p.noun) == (exact[0].room, exact[0].noun)]
        if phrase.ordinal is not None:
            self._numbered = noun
            return exact[phrase.ordinal :][:1]
        return exact if singular(noun) != noun else exact[:1]

    def guess(self, phrase: Phrase, room: str) -> list[Place]:
        """As `find`, but an unknown noun is taken for the likeliest synonym."""
        if (found := self.find(phrase, room)) or not phrase.noun or not self.places:
            return found
        named_room, bare = self._qualified(phrase.noun)
        nouns = [place.noun for place in self.places if named_room in (None, place.room)]
        if not nouns or any(may_name(bare, noun) for noun in nouns):
            return []
        synonym = judgements.synonym(self._score, bare, nouns)
        return self.find(phrase._replace(noun=synonym), named_room or room) if synonym else []

    def is_container(self, place: Place) -> bool:
        if place.is_container is None:
            alike = (p.is_container for p in self.places if may_name(p.noun, place.noun))
            told = next((kind for kind in alike if kind is not None), None)
            return judgements.is_container(self._score, place.noun) if told is None else told
        return place.is_container

    def name(self, place: Place) -> str:
        elsewhere = any(p.room != place.room and may_name(p.noun, place.noun) for p in self.places)
        is_bare = elsewhere and self._qualified(place.noun)[0] is None and " " not in place.noun
        is_twin = any(p.room != place.room and p.noun == place.noun for p in self.places)
        return self._numbered_noun(place, f"{place.room} " if is_bare or is_twin else "")

    def as_rooms(self) -> dict[str, Any]:
        """In the form of a household scenario."""
        rooms: dict[str, Any] = {room: {} for room in self.rooms}
        for place in self.places:
            kind = "containers" if self.is_container(place) else "surfaces"
            rooms[place.room].setdefault(kind, {})[self.name(place)] = place.contents
        return rooms

    def _numbered_noun(self, place: Place, room: str = "") -> str:
        if place.ordinal is None:
            return room + place.noun
        if place.ordinal < len(ORDINALS):
            return f"{ORDINALS[place.ordinal]} {room}{place.noun}"
        return f"{room}{place.noun} {place.ordinal + 1}"

    def _qualified(self, noun: str) -> tuple[str | None, str]:
        room = next((room for room in self.rooms if noun.startswith(f"{room} ")), None)
        return room, noun.removeprefix(f"{room} ")

    def _furnish(self, room: str, phrase: Phrase) -> list[Place]:
        noun = (
            singular(phrase.noun)
            if phrase.number > 1 or phrase.ordinal is not None
            else phrase.noun
        )
        twins = [p for p in self.places if p.room == room and noun_key(p.noun) == noun_key(noun)]
        wanted = max(
            phrase.number, (phrase.ordinal or 0) + 1, len(twins) + (phrase.determiner == "another")
        )
        added = [Place(room, noun) for _ in range(min(wanted, _MOST_ALIKE) - len(twins))]
        self.places += added
        for ordinal, place in enumerate([*twins, *added]):
            place.ordinal = ordinal if wanted > 1 or phrase.ordinal is not None else place.ordinal
        return [*twins, *added]

    def _held_by(self, holder: Phrase) -> list[Place]:
        found = self.find(holder, self._room)
        if found and (holder.is_definite or found[0].room == self._room):
            return found
        holder = holder._replace(noun=holder.noun or self._numbered)
        # Something listed among a place's objects turns out to hold things itself.
        for place in self.places:
            if place.room == self._room and holder.noun in place.contents[-_MOST_ALIKE:]:
                place.contents.remove(holder.noun)
        room = self._qualified(holder.noun)[0] or self._room
        return self._furnish(room, holder)[holder.ordinal or 0 :][:1] if holder.noun else []

    def _object(self, phrase: Phrase) -> str:
        name = singular(phrase.noun) if phrase.number > 1 else phrase.noun
        return self._objects.setdefault(noun_key(name), name)


def _levels(relations: Sequence[Relation], score: Score) -> tuple[str | None, list[str]]:
    """The noun for the whole home, if there is one, and the rooms."""
    inside: dict[str, list[str]] = {}
    for holders, contents, _ in relations:
        for holder in holders:
            inside.setdefault(holder.noun, []).extend(thing.noun for thing in contents)
    inside.pop("", None)

    def depth(noun: str, limit: int = 3) -> int:
        below = [thing for holder in inside if may_name(holder, noun) for thing in inside[holder]]
        return 1 + max(depth(thing, limit - 1) for thing in set(below)) if below and limit else 0

    first = next(iter(inside), None)
    is_whole = first and (
        any(judgements.is_room(score, part) or depth(part) > 1 for part in inside[first])
        if first.split()[-1] in _WHOLES
        else depth(first) == 3 and not judgements.is_room(score, first)
    )
    whole = first if is_whole else None
    rooms = Counter(singular(room) for room in inside.get(whole or "", ()))
    held = {thing for things in inside.values() for thing in things}
    laid_on = {
        h.noun for relation in relations if relation.is_enclosed is False for h in relation.holders
    }
    for noun in inside:
        is_root = noun != whole and not any(may_name(noun, thing) for thing in held)
        is_qualified = any(noun.startswith(f"{room} ") for room in rooms)
        may_be_room = is_root and not is_qualified and noun not in laid_on
        if may_be_room and (depth(noun) > 1 or (not whole and judgements.is_room(score, noun))):
            rooms[noun] += 1
    return whole, list(rooms) or [_ONE_ROOM]
