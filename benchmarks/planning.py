"""Filtering 1,000 searches of 50 steps, with 10 goals, 20 places and 21 initial beliefs."""

import numpy as np
from common import parser, report, timed

import bip
from bip.models.worlds import search

EPISODES, STEPS, RATIONALITY, REPEATS = 1000, 50, 2.5, 3
GOALS = [f"thing {number}" for number in range(10)]


def household() -> bip.Household:
    rooms = {
        f"room {room}": {
            "containers": {f"box {room}{box}": GOALS[4 * room + box :][:1] for box in range(4)},
            "surfaces": {f"shelf {room}": []},
        }
        for room in range(4)
    }
    return bip.Household(rooms, goals=GOALS)


def wander(world: bip.Household, steps: int, rng: np.random.Generator) -> list[str]:
    """The cost of filtering does not depend on which legal actions were taken."""
    situation, actions, stop = world.start, [], world.actions.index("stop")
    for _ in range(steps):
        legal = np.flatnonzero(world.legal(situation))
        action = rng.choice(legal[legal != stop])
        situation = world.outcomes(situation, action)[0].situation
        actions.append(world.actions[action])
    return actions


def numpy_goals(world: bip.Household, episodes: list[list[str]]) -> np.ndarray:
    """The same filter in NumPy, written apart, with the episodes along a first axis."""
    plan, count = world.plan, len(episodes)
    numbers = {name: number for number, name in enumerate(world.actions)}
    actions = np.array([[numbers[name] for name in episode] for episode in episodes])
    spot, stock, searched, opened, held, _ = (np.repeat(x[None], count, 0) for x in world.start)
    (goals, beliefs), places, spots = world.minds.shape, searched.shape[1], len(plan.room_of)
    rooms, rows = plan.room_of[:places], np.arange(count)
    members = np.float32(np.arange(places, spots)[:, None] == rooms)
    guesses = np.float32(plan.guesses.T)
    log_prior = np.log(np.outer(world.minds.goal_prior, world.minds.belief_prior))
    log_joint, history = np.repeat(np.float32(log_prior)[None], count, 0), []
    for action in actions.T:
        at, room = np.arange(places) == spot[:, None], plan.room_of[spot][:, None]
        seen, shut = (stock > 0) & searched[:, None], plan.is_container & ~opened
        left = guesses * np.c_[~searched, np.ones(count, bool)][:, :, None]
        known = np.pad(seen & ~held[:, :, None], [(0, 0), (0, 0), (0, 1)]).swapaxes(1, 2)
        credences = np.concatenate([left / left.sum(1, keepdims=True), known], axis=2)
        chances, nowhere = credences[:, :places], credences[:, places:]
        effort = np.float32(search.WALK + search.CHANGE_ROOM * (rooms != room) + shut)
        mass, here = members @ chances, np.float32(at)[:, None] @ chances
        tries = mass**2 / np.maximum(members @ chances**2, 1e-30)
        before_goals = [(0, 0), (0, 0), (beliefs, 0)]
        index = [
            chances / effort[:, :, None],
            mass / (search.CHANGE_ROOM + (search.WALK + 1) * tries),
            here,
            1 - here,
            nowhere / search.GIVE_UP + np.pad(held[:, None], before_goals),
            np.pad(plan.wanted & ~held[:, None], before_goals),
        ]
        legal = np.c_[
            (np.arange(spots) != spot[:, None]) & (np.arange(spots) != room),
            (at & shut).any(1),
            (at & opened).any(1),
            np.ones(count, bool),
            ((stock > 0) & (at & ~shut)[:, None]).any(2),
        ]
        weights = np.maximum(np.concatenate(index, axis=1), search.POINTLESS) ** RATIONALITY
        log_policy = np.log(weights[rows, action] / (np.float32(legal)[:, None] @ weights)[:, 0])
        found = (held | seen.any(2))[:, :, None]
        log_joint += np.where(found, log_policy[:, beliefs:, None], log_policy[:, None, :beliefs])
        joint = np.exp(log_joint - log_joint.max((1, 2), keepdims=True))
        joint /= joint.sum((1, 2), keepdims=True)
        history.append((joint.sum(2), joint.sum(1)))

        taken = np.arange(goals) == action[:, None] - spots - 3
        spot, held = np.where(action < spots, action, spot), held | taken
        stock -= taken[:, :, None] & at[:, None]
        opened = (opened | at & (action == spots)[:, None]) & ~(at & (action == spots + 1)[:, None])
        searched = searched | opened | (rooms == plan.room_of[spot][:, None]) & ~plan.is_container
    return np.stack([by_goal for by_goal, _ in history], axis=1)


def main() -> None:
    options = parser(__doc__).parse_args()
    world, rng, policy = household(), np.random.default_rng(0), bip.Planner(RATIONALITY)
    long = [wander(world, 10 * STEPS, rng) for _ in range(EPISODES)]
    short = [episode[:STEPS] for episode in long]
    first, batch = timed(lambda: bip.infer_batch(world, short, policy=policy))
    bip.infer_batch(world, long, policy=policy)
    runs = {
        "seconds": lambda: bip.infer_batch(world, short, policy=policy),
        "seconds_ten_times": lambda: bip.infer_batch(world, long, policy=policy),
        "seconds_numpy": lambda: numpy_goals(world, short),
    }
    figures = {name: min(timed(run)[0] for _ in range(REPEATS)) for name, run in runs.items()}
    figures |= {
        "speedup": figures["seconds_numpy"] / figures["seconds"],
        "scaling": figures["seconds_ten_times"] / figures["seconds"],
        "seconds_compiling": first - figures["seconds"],
        "worst_difference": float(np.abs(numpy_goals(world, short) - batch.goals[:, 1:]).max()),
    }
    report(figures, options.json)


if __name__ == "__main__":
    main()
