"""What an agent thinks that it can do now, and may."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tom_tasks.minds.actions import Action, Library, filled, is_met, kind_of, variables
from tom_tasks.minds.events import EVENTS
from tom_tasks.minds.formulas import BLANK, Formula, Term, negated, parts, term
from tom_tasks.minds.state import State


class Option(NamedTuple):
    deed: Term
    steps: tuple[Term, ...]  # those that are left; for anything but a behaviour, the deed itself
    hopes: tuple[Formula, ...] = ()
    lasts: tuple[Formula, ...] = ()


class Society(NamedTuple):
    """What holds for everyone: the actions that there are, and the forbidden ones."""

    library: Library
    norms: Sequence[Formula] = ()
    rooms: Sequence[str] = ()

    def is_deed(self, formula: Formula) -> bool:
        is_term = isinstance(formula, Term) and formula.name != "trust"
        return is_term and (formula[0] in EVENTS or formula[0] in self.library)

    def forbids(self, deed: Term) -> bool:
        action = self.library.get(deed.name)
        inner = action.bound(deed) if action and self.norms else None
        involved = (deed, *inner.effects, *inner.steps) if inner else (deed,)
        return any(_fits(norm, each) for norm in self.norms for each in involved)


def _fits(pattern: Formula, formula: Formula) -> bool:
    """A blank fits anything, and arguments may be left off the end."""
    if isinstance(pattern, str):
        return pattern in (BLANK, formula) or (
            isinstance(formula, Term) and pattern == formula.name
        )
    is_alike = isinstance(formula, Term) and pattern.name == formula.name
    return is_alike and all(map(_fits, pattern.args, formula[1]))


def aims(world: State, agent: str | None = None) -> list[Formula]:
    """What the agent wants or intends; without one, what anyone does."""
    keys = (key for name in ("want", "intend") for key in world.known_keys(name))
    held = (key for key in keys if agent in (None, key.args[0]) and world.value((), key))
    return list(dict.fromkeys(key.args[1] for key in held))


def options(world: State, agent: str, society: Society) -> list[Option]:
    """In the world as the agent imagines it. Those that involve fewer minds come first."""
    domains = _domains(world, agent, society)
    wanted = [a for a in aims(world, agent) if society.is_deed(a) and a[1][0] == agent]
    here, things = world.room_of(agent), domains["thing"]
    near = [place for place in domains["place"] if world.room_of(str(place)) == here]
    deeds = [
        *wanted,
        *(term("enter", agent, room) for room in domains["room"] if room != here),
        *([term("leave", agent)] if here else []),
        *(
            term("move", agent, thing, place)
            for thing in things
            if here and world.place_of(str(thing)) in (agent, here, *near)
            for place in (
                agent,
                *near,
                *(a for a in domains["agent"] if world.room_of(str(a)) == here),
            )
            if place != world.place_of(str(thing))
        ),
    ]
    chosen = [action for action in society.library.values() if action.is_chosen]
    for action in sorted(chosen, key=lambda action: not action.steps):
        deeds += _instances(action, world, {action.head.args[0]: agent}, domains)
    listed = [deed for deed in dict.fromkeys(deeds) if isinstance(deed, Term)]
    return [_option(deed, world, society) for deed in listed if not society.forbids(deed)]


def _option(deed: Term, world: State, society: Society) -> Option:
    action = society.library.get(deed.name)
    if not action or not action.steps:
        return Option(deed, (deed,))
    bound = action.bound(deed)
    steps = [step for step in bound.steps if isinstance(step, Term)]
    is_there = steps[0] == term("enter", deed.args[0], world.room_of(str(deed.args[0])) or "")
    return Option(deed, tuple(steps[is_there:]) or (steps[0],), bound.hopes, bound.lasts)


def _domains(world: State, agent: str, society: Society) -> dict[str, list[Formula]]:
    """Only what bears on someone's wants is worth considering."""
    everyones, own = aims(world), aims(world, agent)
    laws = [key for key in world.known_keys("implies") if world.holds(key)]
    atoms = [
        part
        for formula in (*everyones, *laws)
        for part in parts(formula)
        if isinstance(part, Term) and not any(isinstance(arg, Term) for arg in part.args)
    ]
    located = [atom.args for atom in atoms if atom.name == "at"]
    things = [thing for thing, _ in located if thing not in world.agents]
    goals = [place for who, place in located if who in world.agents and place != BLANK]
    rooms = [*society.rooms, *filter(None, map(world.room_of, world.agents)), *goals]
    rooms = [room for room in rooms if room not in world.agents]
    places = [
        thing
        for thing in world.things
        if world.place_of(thing) in rooms and thing not in (*world.agents, *things)
    ]
    spots = [term("at", thing, place) for thing in things for place in places]
    plain = [a for a in atoms if not society.is_deed(a) and BLANK not in a.args]
    plain = [atom for atom in plain if atom.name != "at"]
    facts = [*spots, *plain, *map(negated, plain), *(part for law in laws for part in law.args)]
    others = [other for other in world.agents if other != agent]
    errands = [
        term("move", other, *aim.args)
        for aim in own
        for other in others
        if isinstance(aim, Term) and aim.name == "at" and aim.args[0] in things
    ]
    favours = [aim for aim in own if society.is_deed(aim) and aim[1][0] != agent]
    listed: dict[str, Sequence[Formula]] = {
        "agent": others,
        "thing": things,
        "place": places,
        "room": rooms,
        "fact": facts,
        "deed": [*favours, *errands],
        "name": [],
    }
    return {kind: list(dict.fromkeys(values)) for kind, values in listed.items()}


def _instances(
    action: Action,
    world: State,
    values: dict[Formula, Formula],
    domains: Mapping[str, Sequence[Formula]],
) -> Iterator[Formula]:
    """Binds one variable at a time, and drops a branch at the first need that fails."""
    newest = next(reversed(values))
    for need in action.needs:
        used = variables(need)
        if newest in used and used <= values.keys() and not is_met(world, filled(need, values)):
            return
    if len(values) == len(action.head.args):
        yield filled(action.head, values)
        return
    variable = action.head.args[len(values)]
    for value in domains[kind_of(variable)]:
        yield from _instances(action, world, values | {variable: value}, domains)
