"""Reality and every nested view of it, as one record of changes and whom each reached.

No view is stored. To read one, go back through the changes of a key to the last that reached the
whole chain of agents. That is inertia, and it costs the same at any order.
"""

import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from tom_tasks.minds.facts import Chain, Value, Withdrawn, assignments, joined, key_and_value, owner
from tom_tasks.minds.formulas import BLANK, Formula, Term, term
from tom_tasks.minds.rules import Rules

AWAY = "away"  # where an agent is after leaving: in no room, and with no one
NOW = sys.maxsize

Audience = Callable[[Chain], bool]
"""Whether something registers in a view."""


class Change(NamedTuple):
    time: int  # the event's number, from 1; the start is 0
    inside: Chain
    value: Value | Withdrawn
    audience: Audience | None  # None is reality alone


class State:
    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules or Rules()
        self.log: list[Term] = []
        self.agents: dict[str, None] = {}  # in order of appearance
        self.things: dict[str, None] = {}  # whatever has been anywhere, in any view
        self.unusual: set[str] = set()  # agents that anyone has taken to spy or be distracted
        self._real: dict[Formula, list[Change]] = {}
        self._believed: dict[Formula, list[Change]] = {}
        self._parent: State | None = None
        self._viewpoint: Chain = ()
        self._forked_at = 0

    def imagine(self, *viewpoint: str, before: int = NOW) -> "State":
        """A world of its own, whose reality is a view of this one. Events there stay there."""
        child = State(self.rules)
        child.log, child.unusual = self.log[: before - 1], set(self.unusual)
        child.agents, child.things = dict(self.agents), dict(self.things)
        child._parent, child._viewpoint = self, viewpoint
        child._forked_at = len(child.log) + 1
        return child

    def assume(self, formula: Formula) -> None:
        """Make a formula hold, with no one the wiser; common(F) does so in every view."""
        if isinstance(formula, Term) and formula.name == "common":
            return self.record(formula.args[0], lambda _: True)
        for inside, key, value in assignments(formula):
            self.change(key, value, None, inside)

    def record(self, formula: Formula, audience: Audience) -> None:
        """Make a formula hold in the views that the audience takes in."""
        for inside, key, value in assignments(formula):
            self.change(key, value, audience, inside)

    def change(
        self, key: Formula, value: Value | Withdrawn, audience: Audience | None, inside: Chain = ()
    ) -> None:
        if inside:
            self.agents |= dict.fromkeys(inside)
            inside = inside[:-1] if inside[-1] == owner(key) else inside
        change = Change(len(self.log), inside, value, audience)
        if not inside and (audience is None or audience(())):
            self._real.setdefault(key, []).append(change)
        if inside or audience:
            self._believed.setdefault(key, []).append(change)
        if isinstance(key, Term) and key.name == "at":
            self.things[str(key.args[0])] = None
        elif isinstance(key, Term) and (agent := owner(key)):
            self.agents[str(agent)] = None
            if key.name in ("watching", "camera", "distracted"):
                self.unusual.add(str(agent))

    def changes(self, chain: Chain, key: Formula, before: int = NOW) -> Iterator[Change]:
        """Those that reached a view, newest first."""
        if chain and chain[-1] == owner(key):
            chain = chain[:-1]
        recorded = (self._believed if chain else self._real).get(key, ())
        end = bisect_left(recorded, before, key=attrgetter("time")) if before < NOW else None
        for index in reversed(range(len(recorded) if end is None else end)):
            if not chain or _reaches(recorded[index], chain):
                yield recorded[index]
        if self._parent:
            outer = joined(self._viewpoint, chain)
            yield from self._parent.changes(outer, key, min(before, self._forked_at))

    def value(self, chain: Chain, key: Formula, before: int = NOW) -> Value | None:
        """None is ignorance."""
        if not chain and before == NOW and not self._parent:  # most of all lookups
            if key not in self._real:
                return None
            if not isinstance(latest := self._real[key][-1].value, Withdrawn):
                return latest
        withdrawn = []
        for change in self.changes(chain, key, before):
            if not isinstance(change.value, Withdrawn):
                return None if change.value in withdrawn else change.value
            withdrawn.append(change.value.value)
        return None

    def truth(self, formula: Formula, chain: Chain = ()) -> bool | None:
        """None where the view does not say. In reality, what was never made true is false."""
        match formula:
            case Term("not", (content,)):
                return None if (truth := self.truth(content, chain)) is None else not truth
            case Term("believe", (str(agent), content)):
                return self.truth(content, joined(chain, (agent,))) is True
            case Term("know", (str(agent), Term(_, (*_, "?")) as content)):
                key = key_and_value(content)[0]
                own = self.value(joined(chain, (agent,)), key)
                return own is not None and own == self.value(chain, key)
            case Term("know", (agent, content)):
                believed = self.truth(term("believe", agent, content), chain)
                return believed and self.truth(content, chain)
        key, claimed = key_and_value(formula)
        if (value := self.value(chain, key)) is not None:
            return claimed in (value, BLANK)
        if isinstance(key, Term) and key.name == "trust":
            return self.rules.trust != "no one"
        is_closed = joined(self.viewpoint, chain) in ((), (owner(key),))
        is_ruled_out = any(c.value == Withdrawn(claimed, True) for c in self.changes(chain, key))
        return False if is_closed or is_ruled_out else None

    def times_reaching(self, chain: Chain) -> set[int]:
        """The events that registered in a view."""
        changes = (change for recorded in self._believed.values() for change in recorded)
        return {change.time for change in changes if _reaches(change, chain)}

    def holds(self, formula: Formula) -> bool:
        return self.truth(formula) is True

    def known_keys(self, name: str | None = None) -> list[Term]:
        """Of one relation or of all, in any view, in order of appearance."""
        every = self._real | self._believed
        own = [key for key in every if isinstance(key, Term) and name in (None, key.name)]
        return list(dict.fromkeys([*(self._parent.known_keys(name) if self._parent else ()), *own]))

    @property
    def viewpoint(self) -> Chain:
        """Whose imagining this is."""
        return joined(self._parent.viewpoint, self._viewpoint) if self._parent else ()

    def place_of(self, thing: str) -> str | None:
        place = self.value((), Term("at", (thing,)))
        return None if place is None else str(place)

    def surroundings(self, thing: str) -> list[str]:
        """What it is in, what that is in, and so on."""
        places: list[str] = []
        while (place := self.place_of(places[-1] if places else thing)) not in (None, *places):
            places.append(str(place))
        return places

    def room_of(self, thing: str) -> str | None:
        places = self.surroundings(thing)
        return places[-1] if places and places[-1] != AWAY else None


def _reaches(change: Change, chain: Chain) -> bool:
    outer = len(chain) - len(change.inside)
    if outer < 0 or chain[outer:] != change.inside:
        return False
    return change.audience(chain[:outer]) if change.audience else not outer
