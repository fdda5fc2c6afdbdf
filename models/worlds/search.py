"""Searching rooms for an object, as pure functions of arrays: NumPy's, or JAX's under jit.

A spot is a place or, numbered after the places, the middle of a room. The actions are: go to each
spot, open, close, stop, and take each object. The goals are the first objects.
"""

from typing import Any, NamedTuple

from jaxtyping import Bool, Float, Int

# Effort, in units of opening a container.
WALK, CHANGE_ROOM, GIVE_UP = 4.0, 8.0, 100.0
POINTLESS = 1e-4  # the index of an action that cannot help


class Plan(NamedTuple):
    """What never changes in a household."""

    room_of: Int[Any, " spot"]  # as a spot
    is_container: Bool[Any, " place"]
    guesses: Float[Any, "belief place+1"]  # the last value is "nowhere"
    wanted: Bool[Any, "goal object"]


class State(NamedTuple):
    spot: Int[Any, ""]
    stock: Int[Any, "object place"]
    searched: Bool[Any, " place"]
    opened: Bool[Any, " place"]
    held: Bool[Any, " object"]
    stopped: Bool[Any, ""]
    # The objects whose whereabouts the agent has heard. None costs a jitted batch nothing.
    told: Bool[Any, " object"] | None = None


def _namespace(state: State) -> Any:
    return state.stock.__array_namespace__()


def _at(state: State) -> Bool[Any, " place"]:
    return _namespace(state).arange(len(state.searched)) == state.spot


def look_around(plan: Plan, state: State) -> State:
    """Surfaces show from anywhere in their room."""
    in_room = plan.room_of[: len(state.searched)] == plan.room_of[state.spot]
    return state._replace(searched=state.searched | (in_room & ~plan.is_container) | state.opened)


def legal(plan: Plan, state: State) -> Bool[Any, " action"]:
    xp, at = _namespace(state), _at(state)
    spots = xp.arange(len(plan.room_of))
    elsewhere = (spots != state.spot) & (spots != plan.room_of[state.spot])
    shut = at & plan.is_container & ~state.opened
    handling = xp.stack([shut.any(), (at & state.opened).any(), xp.asarray(True)])
    within_reach = ((state.stock > 0) & (at & ~shut)[None]).any(axis=1)
    return xp.concatenate([elsewhere, handling, within_reach]) & ~state.stopped


def advance(plan: Plan, state: State, action: Int[Any, ""]) -> State:
    xp, at, spots = _namespace(state), _at(state), len(plan.room_of)
    taken = xp.arange(len(state.held)) == action - spots - 3
    moved = state._replace(
        spot=xp.where(action < spots, action, state.spot),
        stock=state.stock - (taken[:, None] & at[None]),
        opened=(state.opened | (at & (action == spots))) & ~(at & (action == spots + 1)),
        held=state.held | taken,
        stopped=state.stopped | (action == spots + 2),
    )
    return look_around(plan, moved)


def unsearched_credences(plan: Plan, state: State) -> Float[Any, "belief place+1"]:
    """Where an object that has not turned up may be."""
    xp = _namespace(state)
    left = plan.guesses * xp.append(~state.searched, True)[None]
    return left / left.sum(axis=1, keepdims=True)


def sightings(state: State) -> Bool[Any, "object place"]:
    """Being told counts as seeing."""
    shown = state.searched[None]
    return (state.stock > 0) & (shown if state.told is None else shown | state.told[:, None])


def known_absent(state: State) -> Bool[Any, " object"]:
    """The objects that the agent has been told are not in the house."""
    if state.told is None:
        return _namespace(state).zeros_like(state.held)
    return state.told & ~state.held & ~state.stock.any(axis=1)


def values(plan: Plan, state: State) -> tuple[Float[Any, "action kind"], Int[Any, "goal belief"]]:
    """The log of each action's chance of success for its effort, and each mind's column.

    Searching in the order of that index is optimal where efforts are fixed. Minds that still
    search differ only by belief, and those that have found their object only by goal.
    """
    xp, at = _namespace(state), _at(state)
    (goals, objects), beliefs, places = plan.wanted.shape, len(plan.guesses), len(at)
    held, seen = state.held[:goals], sightings(state)[:goals]
    absent = known_absent(state)[:goals]
    known = xp.concatenate([seen & ~held[:, None], absent[:, None]], axis=1)
    credences = xp.concatenate([unsearched_credences(plan, state), known * 1.0]).T
    chances, nowhere = credences[:places], credences[places]

    away = plan.room_of[:places] != plan.room_of[state.spot]
    effort = WALK + CHANGE_ROOM * away + 1.0 * (plan.is_container & ~state.opened)
    in_room = 1.0 * (xp.arange(places, len(plan.room_of))[:, None] == plan.room_of[None, :places])
    mass, spread = in_room @ chances, in_room @ chances**2
    worth_trying = mass**2 / xp.maximum(spread, 1e-30)  # the effective number of a room's places
    here = (1.0 * at) @ chances
    is_done = xp.concatenate([xp.zeros(beliefs, bool), held])
    index = xp.concatenate(
        [
            chances / effort[:, None],
            mass / (CHANGE_ROOM + (WALK + 1) * worth_trying),
            xp.stack([here, 1 - here, nowhere / GIVE_UP + is_done]),
            xp.concatenate([xp.zeros((beliefs, objects)), 1.0 * (plan.wanted & ~held[:, None])]).T,
        ]
    )
    found = (held | absent | seen.any(axis=1))[:, None]
    columns = xp.where(found, beliefs + xp.arange(goals)[:, None], xp.arange(beliefs)[None])
    return xp.log(xp.maximum(index, POINTLESS)), columns
