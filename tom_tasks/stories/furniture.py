"""The rooms of containers that a scenario names without saying where they stand."""

from collections.abc import Collection, Iterable

from tom_tasks.errors import InputError, quoted
from tom_tasks.minds.formulas import BLANK, Formula, Term, parts, term
from tom_tasks.stories.legend import Legend
from tom_tasks.stories.staging import SCENE

_OF_AGENTS = ("believe", "know", "want", "intend", "feel", "trust", "enter", "leave", "move")


def implied_layout(
    facts: Collection[Formula], events: Iterable[Formula], legend: Legend
) -> list[Formula]:
    """With one room, they are in it; with none, so is everyone. With several, the user must say."""
    agents = dict.fromkeys(legend.cast.names)
    terms = _terms([*facts, *events])
    agents |= dict.fromkeys(str(t.args[0]) for t in terms if t.name in _OF_AGENTS)
    placed = _places(terms, "at")
    visited = [place for who, place in (*placed, *_places(terms, "enter")) if who in agents]
    named = dict.fromkeys(place for _, place in _places(_terms(facts), "at"))
    rooms = {*legend.rooms, *visited, *filter(legend.is_room, named)}
    settled = {*rooms, *agents, *(thing for thing, _ in placed)}
    loose = [place for place in named if place not in settled]
    if loose and len(rooms) > 1:
        hint = 'list it under "rooms": as a room, or in one'
        raise InputError(f"it is not said which room {quoted(loose[0])} is in", hint)
    if loose and not rooms:
        rooms, loose = {SCENE}, [*loose, *agents]
    return [term("common", term("at", name, room)) for name in loose for room in rooms]


def _terms(formulas: Iterable[Formula]) -> list[Term]:
    return [part for formula in formulas for part in parts(formula) if isinstance(part, Term)]


def _places(terms: Iterable[Term], name: str) -> list[tuple[str, str]]:
    pairs = (t.args for t in terms if t.name == name and len(t.args) == 2)
    return [(str(thing), str(place)) for thing, place in pairs if place != BLANK]
