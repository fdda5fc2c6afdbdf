"""What can happen, and what each event changes in the world and in minds."""

from collections.abc import Callable, Iterable
from typing import Any

from tom_tasks.errors import InputError, suggest
from tom_tasks.minds.audiences import Scene, occupants, scene_in, speech
from tom_tasks.minds.facts import Withdrawn, assignments, key_and_value
from tom_tasks.minds.formulas import Formula, Term, negated, term
from tom_tasks.minds.state import AWAY, State

MAX_AGENTS, MAX_EVENTS = 100, 100_000


class ImpossibleError(InputError):
    """An event whose precondition fails, or facts that contradict each other."""


def begin(state: State, facts: Iterable[Formula], agents: Iterable[str] = ()) -> None:
    """Set the start. Agents see their own rooms, and stated beliefs outrank what they see."""
    state.agents |= dict.fromkeys(agents)
    listed = list(facts)
    for fact in listed:
        state.assume(fact)
    for room in dict.fromkeys(map(state.room_of, state.agents)):
        _reveal(state, room)
    for fact in listed:
        if any(inside for inside, _, _ in assignments(fact)):
            state.assume(fact)


def first_contradiction(facts: list[Formula]) -> tuple[int, int] | None:
    """The positions of two facts that cannot both hold."""
    made: dict[Any, list[tuple[int, Any]]] = {}
    for index, fact in enumerate(facts):
        plain = fact.args[0] if isinstance(fact, Term) and fact.name == "common" else fact
        for inside, key, value in assignments(plain):
            for earlier, other in made.setdefault((inside, key), []):
                if _clash(value, other) or _clash(other, value):
                    return earlier, index
            made[inside, key].append((index, value))
    return None


def _clash(first: Any, second: Any) -> bool:
    if isinstance(second, Withdrawn):
        return bool(first == second.value)
    return not isinstance(first, Withdrawn) and bool(first != second)


def apply(state: State, event: Formula) -> None:
    """The next event. One that is refused leaves the state as it was."""
    if not isinstance(event, Term) or event.name not in EVENTS:
        name = event.name if isinstance(event, Term) else event
        raise InputError(f'unknown event "{name}"', suggest(name, EVENTS))
    if len(state.log) >= MAX_EVENTS or len(state.agents) > MAX_AGENTS:
        raise InputError(f"the limits are {MAX_AGENTS} agents and {MAX_EVENTS:,} events")
    state.log.append(event)
    try:
        take_effect(state, event)
    except InputError:
        state.log.pop()
        raise


def take_effect(state: State, event: Term) -> None:
    """As a part of the event that was logged last."""
    effect, signature = EVENTS[event.name]
    roles = _roles(event, signature)
    if refusal := obstacle(state, event):
        raise ImpossibleError(f"{event} cannot happen: {refusal}")
    named = [str(arg) for arg, role in zip(event.args, roles, strict=True) if role == "agent"]
    state.agents |= dict.fromkeys(named)
    effect(state, *event.args)


def _roles(event: Term, signature: str) -> list[str]:
    """A role that ends in * may be repeated, or left out."""
    listed = signature.split()
    extra = len(event.args) - len(listed) + 1
    roles = [r.rstrip("*") for r in listed for _ in range(extra if r.endswith("*") else 1)]
    if len(roles) != len(event.args) or any(
        role != "fact" and isinstance(arg, Term)
        for arg, role in zip(event.args, roles, strict=True)
    ):
        hint = f"write it as {event.name}({', '.join(listed).replace('*', '...')})"
        raise InputError(f"{event} has the wrong arguments", hint)
    return roles


def obstacle(state: State, event: Term) -> str | None:
    """Why a well-formed event cannot happen now."""
    actor = str(event.args[0])
    if event.name in _NEED_WAKING and state.value((), Term("asleep", (actor,))):
        return f"{actor} is asleep"
    match event:
        case Term("leave", _) if not state.room_of(actor):
            return f"{actor} is not in a room"
        case Term("move" | "hide", (_, str(thing), str(place))):
            if thing in (place, *state.surroundings(place)):
                return f"{thing} would be inside itself"
            return _out_of_reach(state, actor, thing)
        case Term("look", (_, str(place))):
            return _out_of_reach(state, actor, place)
        case Term("lie", (*_, claim)) if state.truth(claim, (actor,)) is not False:
            return f"{actor} does not believe it to be false"
    return None


def _out_of_reach(state: State, actor: str, thing: str) -> str | None:
    there = state.room_of(thing)
    is_elsewhere = there and there != state.room_of(actor)
    return f"{thing} is in {there}, and {actor} is not" if is_elsewhere else None


def _enter(state: State, agent: str, room: str) -> None:
    if state.room_of(agent) not in (None, room):
        _leave(state, agent)
    if agent in state.unusual:
        _unwatch(state, agent)
    state.change(Term("at", (agent,)), room, None)
    _reveal(state, room, agent)


def _reveal(state: State, room: str | None, newcomer: str | None = None) -> None:
    if room is None:
        return
    scene = scene_in(state, room, actor=newcomer)
    for thing in list(state.things if state.rules.entering == "reveals" else state.agents):
        places = state.surroundings(thing)
        if places[-1:] == [room] and not state.value((), Term("hidden", (thing,))):
            state.change(Term("at", (thing,)), places[0], scene)


def _leave(state: State, agent: str) -> None:
    state.change(Term("at", (agent,)), AWAY, scene_in(state, state.room_of(agent), actor=agent))


def _move(state: State, agent: str, thing: str, place: str) -> None:
    here = state.room_of(agent)
    is_room = place == here or any(state.room_of(other) == place for other in state.things)
    there = place if is_room else state.room_of(place)
    scene = scene_in(state, here, there, actor=agent)
    if here and not there:
        state.change(Term("at", (place,)), here, scene)
    state.change(Term("at", (thing,)), place, scene)


def _hide(state: State, agent: str, thing: str, place: str) -> None:
    _move(state, agent, thing, place)
    state.record(term("hidden", thing), scene_in(state, state.room_of(agent), actor=agent))


def _look(state: State, agent: str, place: str) -> None:
    scene = scene_in(state, state.room_of(agent), actor=agent)
    for thing in [thing for thing in state.things if thing not in state.agents]:
        is_there = state.place_of(thing) == place
        state.change(Term("at", (thing,)), place if is_there else Withdrawn(place, True), scene)


def _change(state: State, agent: str, fact: Formula) -> None:
    state.record(fact, scene_in(state, state.room_of(agent), actor=agent))


def _happen(state: State, fact: Formula) -> None:
    """Seen in the room of what it is about; with no room, by no one."""
    atom = negated(fact) if isinstance(fact, Term) and fact.name == "not" else fact
    about = str(atom.args[0]) if isinstance(atom, Term) else atom
    rooms = [state.room_of(about)]
    if isinstance(atom, Term) and atom.name == "at":
        place = str(key_and_value(atom)[1])
        rooms.append(state.room_of(place) or place)
    state.record(fact, scene_in(state, *rooms))


def _notice(state: State, *args: Any) -> None:
    *agents, fact = args
    scene = Scene(state, agents, ())
    state.record(fact, lambda chain: bool(chain) and scene(chain))


def _tell(state: State, speaker: str, *args: Any) -> None:
    *hearers, claim = args
    scene = Scene(state, [speaker, *hearers], [speaker], is_seen=False)
    state.record(claim, speech(state, speaker, claim, scene))


def _announce(state: State, speaker: str, claim: Formula) -> None:
    state.record(claim, speech(state, speaker, claim, _earshot(state, speaker)))


def _chat(state: State, speaker: str, *args: str) -> None:
    *hearers, topic = args
    private = Scene(state, [speaker, *hearers], [speaker], is_seen=False)
    state.record(term("discussed", topic), private if hearers else _earshot(state, speaker))


def _earshot(state: State, speaker: str) -> Scene:
    room = state.room_of(speaker)
    return Scene(state, [speaker, *occupants(state, room)], [room, speaker], is_seen=False)


def _unwatch(state: State, agent: str) -> None:
    if site := state.value((), term("watching", agent)):
        # Whoever knew of the watch is taken to know that it has ended.
        state.change(term("watching", agent), Withdrawn(site, True), lambda _: True)


def _sleep(state: State, agent: str) -> None:
    _change(state, agent, term("asleep", agent))


def _attend(state: State, agent: str) -> None:
    if agent in state.unusual:
        state.assume(term("common", term("not", term("distracted", agent))))
    _change(state, agent, term("not", term("asleep", agent)))


def _private(relation: str) -> Callable[..., None]:
    return lambda state, *args: state.assume(Term(relation, args))


EVENTS: dict[str, tuple[Callable[..., None], str]] = {
    "enter": (_enter, "agent room"),
    "leave": (_leave, "agent"),
    "move": (_move, "agent thing place"),
    "hide": (_hide, "agent thing place"),
    "look": (_look, "agent place"),
    "change": (_change, "agent fact"),
    "happen": (_happen, "fact"),
    "assume": (State.assume, "fact"),
    "notice": (_notice, "agent agent* fact"),
    "tell": (_tell, "agent agent agent* fact"),
    "lie": (_tell, "agent agent agent* fact"),
    "announce": (_announce, "agent fact"),
    "chat": (_chat, "agent agent* topic"),
    "watch": (_private("watching"), "agent room_or_agent"),
    "unwatch": (_unwatch, "agent"),
    "camera": (_private("camera"), "agent room"),
    "distract": (_private("distracted"), "agent"),
    "sleep": (_sleep, "agent"),
    "attend": (_attend, "agent"),
}
_NEED_WAKING = frozenset(EVENTS) - {"happen", "assume", "attend", "camera", "unwatch"}
