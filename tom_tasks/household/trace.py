"""What an agent is said to do, as visits to rooms and places."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tom_tasks.household import judgements
from tom_tasks.household.judgements import Score
from tom_tasks.household.layout import Layout, Place
from tom_tasks.household.phrases import INSIDE, Phrase, chunks, forms_of, words_of

_VERBS = {
    "open": forms_of("open check search inspect examine try"),
    "close": forms_of("close shut seal"),
    "take": forms_of("take grab pick fetch retrieve remove collect get") | {"took", "got"},
    "repeat": forms_of("repeat") | {"same", "likewise", "followed"},
    "go": forms_of(
        "go walk head move proceed approach enter reach visit return run hurry advance stride"
        " navigate continue start begin stand pass"
    )
    | words_of("went ran strode began stood"),
    "leave": forms_of("leave exit") | {"left"},
    "notice": forms_of("see notice find spot ignore") | {"saw", "found"},
    "change": forms_of("put place drop hide store give bring carry swap")
    | {"hid", "gave", "brought"},
}
_KIND_OF = {word: kind for kind, words in _VERBS.items() for word in words}
_POSSESSIVES = words_of("his her their its each")
_TOWARDS = words_of("to towards toward for at by near past")
_ABOUT_TO = (
    r"\b(?:(?:about|prepar\w+|ready|going|poised|intend\w*) to|on the (?:verge|point) of)"
    r"\s+(?=open|look|check)"
)
_OPENS_AND = r"\bopen\w*,? (?:and )?(?:then |\w+ly )?(?=clos|shut)"
_REWORDINGS = (
    (r"\b(?:lift|rais)\w+ the lid\b", "opens the lid"),
    (r"\b(?:puts? it back|lets? the lid \w+|replace[sd] the lid)\b", "closes it"),
    (r"\b(?:sets? off|ma[kd]es? straight|reach\w+) for\b", "goes to"),
    (r"\bleaving it (?:shut|closed|unopened)\b", "without opening it"),
    (r"\bthe (?:closed|shut|open) (?=\w)", "the "),
)
# Nouns that name nothing in the home.
_IDIOMS = (
    r"\b(?:his|her|their) way\b|\b(?:on )?to the next(?: one)?\b|\bthe (?:door|lid) of\b"
    r"|\b(?:takes?|took|has|had) (?:an?|another) (?:\w+ )?(?=look|peek)"
    r"|\b(?:after|without|with) an? (?:\w+ )?(?:look|glance|peek)(?: inside)?|\bthe doors?\b"
    r"|\b(?:takes?|took|picks?|picked|carrying) nothing(?: up)?|\bempty-handed|\bhold of\b"
    r"|\b(?:ran|runs) (?:his|her|their) eyes?|(?<=\w) door\b|(?<=\w)(?<!the)(?<!and) first(?=\.)"
    r"|\bthe (?=same)|(?<=same )\w+ (?=with)|\b(?:this|the) (?:action|process|step)s?\b"
)


@dataclass
class Visit:
    room: str
    place: Place | None = None
    opened: bool = False
    closed: bool = False
    taken: list[str] = field(default_factory=list)


class _Deed(NamedTuple):
    kind: str  # a key of _VERBS, "not" for what is denied, or "?" with an unknown `verb`
    targets: list[Phrase]
    verb: str = ""


class Trace:
    def __init__(self, layout: Layout, score: Score) -> None:
        self._layout, self._score = layout, score
        self.start: str | None = None
        self.visits: list[Visit] = []
        self.is_pending = False  # whether the last container is only about to be opened
        self.has_walked = False  # whether a verb of searching has led to some place
        self._latest: list[Visit] = []  # what "it" or "each" refers to

    def add(self, sentence: str) -> str:
        """Returns what was understood, or nothing if some of it was not."""
        said = sentence.lower()
        for pattern, plain in _REWORDINGS:
            said = re.sub(pattern, plain, said)
        text = re.sub(_ABOUT_TO, "to ", said)
        deeds, is_read = _deeds(re.sub(_IDIOMS, " ", text), self._layout), True
        touched, start = [], self.start
        of_each = bool(re.search(r"\b(each|them|both|all)\b", text))
        for deed in deeds:
            visits = self._do(deed, of_each)
            is_read &= visits is not None
            touched += visits or []
        if touched:
            self.has_walked |= any(deed.verb in _KIND_OF for deed in deeds)
            self.is_pending = text != said and self.visits[-1].opened and not self.visits[-1].closed
        told = [self._told(visit) for visit in {id(visit): visit for visit in touched}.values()]
        told = [f"start in {self.start}"] * (start != self.start) + told
        is_idle = bool(deeds) and all(deed.kind in ("not", "notice", "leave") for deed in deeds)
        return ("; ".join(told) or "no action" * is_idle) * is_read

    def actions(self) -> list[str]:
        """In a household's own terms, with the steps that prose leaves out."""
        actions, room, at, ajar = [], self.start, None, set()
        for visit in self.visits:
            place = visit.place
            if visit.room != room:
                actions.append(f"go to {visit.room}")
                room, at = visit.room, None
            if place is None:
                continue
            name, opens = self._layout.name(place), self._layout.is_container(place)
            actions += [f"go to {name}"] * (place is not at)
            if opens and (visit.opened or visit.closed or visit.taken) and place not in ajar:
                actions.append(f"open {name}")
                ajar.add(place)
            actions += [f"take {thing}" for thing in visit.taken]
            if opens and visit.closed:
                actions.append(f"close {name}")
                ajar.remove(place)
            at = place
        return actions

    @property
    def room(self) -> str:
        return self.visits[-1].room if self.visits else self.start or self._layout.rooms[0]

    def _do(self, deed: _Deed, of_each: bool) -> list[Visit] | None:
        if deed.kind in ("not", "notice", "change"):
            return None if deed.kind == "change" else []
        if deed.kind == "take":
            return self._take(deed.targets)
        pattern = next((visit for visit in reversed(self.visits) if visit.opened), Visit(""))
        visits = []
        for target in deed.targets:
            if (reached := self._reach(target, deed)) is None:
                return None
            visits += reached
        self._latest = [visit for visit in visits if visit.place] or self._latest
        if not deed.targets and deed.kind != "go":
            visits = self._latest if of_each else self._latest[-1:]
        for visit in visits:
            kind = deed.kind
            if kind == "?" and visit.place and self._layout.is_container(visit.place):
                kind = judgements.meaning(self._score, deed.verb, visit.place.noun)
            if visit.place and re.match("open|clos|shut", deed.verb):
                visit.place.is_container = True
            visit.opened |= kind in ("open", "close") or (kind == "repeat" and pattern.opened)
            visit.closed |= kind == "close" or (kind == "repeat" and pattern.closed)
        return visits

    def _reach(self, target: Phrase, deed: _Deed) -> list[Visit] | None:
        if room := self._layout.room_named(target.noun):
            if self.start is None and deed.verb in ("in", "leave"):
                self.start = room
                return []
            return [] if deed.kind == "leave" else [self._visit(Visit(room))]
        places = self._layout.find(target, self.room)
        if not places and (thing := self._layout.object_named(target.noun)):
            in_view = [p for p in self._holding(thing) if not self._layout.is_container(p)]
            return [self._visit(Visit(p.room, p)) for p in in_view[:1] if p.room == self.room]
        if not (places := places or self._layout.guess(target, self.room)):
            return None
        if deed.kind == "leave":
            return []
        recent = {
            visit.place: visit for visit in self._latest if deed.kind != "go" and not visit.closed
        }
        return [recent.get(place) or self._visit(Visit(place.room, place)) for place in places]

    def _take(self, targets: list[Phrase]) -> list[Visit] | None:
        things = [self._layout.object_named(target.noun) for target in targets]
        sources = [
            p
            for t, thing in zip(targets, things, strict=True)
            if not thing
            for p in self._layout.find(t, self.room)
        ]
        last = self.visits[-1].place if self.visits else None
        if not any(things):  # "takes it"
            things = [*dict.fromkeys(last.contents)] if last and not targets else []
            if len(things) != 1:
                return None
        visits = []
        for thing in filter(None, things):
            holding = self._holding(thing)
            at_hand = sorted(
                (p for p in holding if p.room == self.room), key=lambda p: p is not last
            )
            near = [place for place in sources if place in holding] if sources else at_hand
            if not near:
                return None
            is_there = near[0] is last and not self.visits[-1].closed
            visits.append(
                self.visits[-1] if is_there else self._visit(Visit(near[0].room, near[0]))
            )
            visits[-1].taken.append(thing)
            self._latest, last = visits[-1:], near[0]
        return visits

    def _holding(self, thing: str) -> list[Place]:
        def left(place: Place) -> int:
            gone = sum(visit.taken.count(thing) for visit in self.visits if visit.place is place)
            return place.contents.count(thing) - gone

        return [place for place in self._layout.places if left(place)]

    def _visit(self, visit: Visit) -> Visit:
        if self.start is None:  # somewhere else, if the agent has to walk to the room
            others = [room for room in self._layout.rooms if room != visit.room and not visit.place]
            self.start = next(iter(others), visit.room)
        self.visits.append(visit)
        return visit

    def _told(self, visit: Visit) -> str:
        deeds = (
            ["open"] * visit.opened + [f"take {t}" for t in visit.taken] + ["close"] * visit.closed
        )
        return ", ".join(
            [f"go to {self._layout.name(visit.place) if visit.place else visit.room}", *deeds]
        )


def _deeds(text: str, layout: Layout) -> list[_Deed]:
    deeds: list[_Deed] = []
    # To close a thing is to have opened it, so "opens and closes" needs only its second verb.
    found = chunks(re.sub(_OPENS_AND, "", text), frozenset(_KIND_OF))
    is_denied = False
    for index, chunk in enumerate(found):
        before, after = found[index - 1] if index else "", found[index + 1 : index + 2]
        if isinstance(chunk, str):
            if chunk in _KIND_OF:
                kind = _KIND_OF[chunk]
                deeds.append(
                    _Deed("not" if is_denied else kind, [], "leave" if kind == "leave" else chunk)
                )
            is_denied = chunk in ("not", "without", "never") or (
                is_denied and chunk not in (",", "and", "but")
            )
        elif chunk == Phrase(chunk.noun) and not (
            layout.object_named(chunk.noun)
            or layout.room_named(chunk.noun)
            or layout.find(chunk, "")
        ):
            takes_object = after and (
                after[0] == "it" or getattr(after[0], "determiner", "his") not in _POSSESSIVES
            )
            if takes_object and index and before not in ("the", "of"):
                deeds.append(_Deed("not" if is_denied else "?", [], chunk.noun.split()[-1]))
        elif chunk.determiner not in _POSSESSIVES or layout.room_named(chunk.noun):
            _aim(deeds, chunk, before, found[index - 2] if index > 1 else "", layout)
    return deeds


def _aim(
    deeds: list[_Deed], target: Phrase, before: object, earlier: object, layout: Layout
) -> None:
    """Give a phrase to the deed that governs it, which its preposition may start."""
    room, last = layout.room_named(target.noun), deeds[-1] if deeds else _Deed("", [])
    if room and before in ("in", "of") and last.targets and earlier is last.targets[-1]:
        if not layout.object_named(last.targets[-1].noun):  # "the cabinet in the hall"
            noun = last.targets[-1].noun.removeprefix(f"{room} ")
            last.targets[-1] = last.targets[-1]._replace(noun=f"{room} {noun}")
    elif last.kind in ("not", "change") and (not last.targets or before in _TOWARDS | INSIDE):
        last.targets.append(target)
    elif room and before in ("in", "from"):
        deeds.append(
            _Deed("go", [target], "in") if before == "in" else _Deed("leave", [target], "leave")
        )
    elif last.kind == "take" and before not in _TOWARDS | INSIDE:
        last.targets.append(target)
    elif before in INSIDE | {"through"} and not room and last.kind != "notice":
        deeds.append(_Deed("open", [target]))
    elif before == "with" and last.kind != "repeat":
        deeds.append(_Deed("repeat", [target]))
    elif (
        not deeds
        or (
            before in _TOWARDS
            and not (last.kind == "go" and last.targets)
            and (last.kind, before) != ("repeat", "by")
        )
        or (room and last.kind not in ("go", "leave"))
    ):
        deeds.append(_Deed("go", [target]))
    else:
        last.targets.append(target)
