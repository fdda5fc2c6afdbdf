"""An agent as a sensor: how probable its actions are under each truth about one hidden object."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from bip.models.choice import log_sum
from bip.models.episode import Agent
from bip.models.errors import ModelError, plain_name
from bip.models.worlds.minds import thinks
from bip.models.worlds.world import Move, Situation, StepError, World

MAX_BRANCHES = 20_000


class Branch(NamedTuple):
    """One way that things may stand, given the actions."""

    truth: int
    situation: Situation
    log_chance: Float[np.ndarray, " mind"]  # of getting here


class Reading(NamedTuple):
    """Of some actions, for each row of initial credences that the agent may have had."""

    log_likelihood: Float[np.ndarray, "branch row"]
    truth: Bool[np.ndarray, "branch value"]
    thinks: Bool[np.ndarray, "branch row value"]  # after the actions
    is_moved: bool  # whether the actions may have changed the object's value


class Sensor:
    """An agent whose initial belief `about` an object is one of the rows of `credences`.

    Whoever watches it sees its actions, but not what it sees. So the actions are replayed in one
    world for each value of the object.
    """

    def __init__(
        self,
        world: World,
        about: str,
        credences: Float[np.ndarray, "row value"],
        agent_in: Callable[[World], Agent],
    ) -> None:
        self._about, self._rows = about, len(credences)
        values, self._cares = world.minds.factors[about]
        self._worlds = [world.supposing(about, value) for value in values]
        self._believer = agent_in(world.believing(about, credences))
        # Under a goal to which the object is nothing, the agent acts on the world's own beliefs.
        self._bystander = agent_in(world)
        goals, beliefs = self._bystander.goal_prior, self._bystander.belief_prior
        believers = np.outer(goals, self._believer.belief_prior * self._rows)
        with np.errstate(divide="ignore"):
            self._log_prior = np.log(self._as_minds(believers, np.outer(goals, beliefs)))
        self._believers = believers[self._cares].size
        self._policies: dict[Hashable, Float[np.ndarray, "action mind"]] = {}

    def read(self, moves: Sequence[Move]) -> Reading:
        branches = self._start()
        for number, move in enumerate(moves, start=1):
            typed, *result = (move,) if isinstance(move, str) else move
            options = self._options(branches)
            spellings = {plain_name(self._worlds[0].actions[a]): a for a in options.values()}
            spellings |= {plain_name(name): action for name, action in options.items()}
            if not options:
                raise StepError(number, typed, "the episode has already ended")
            if plain_name(typed) not in spellings:
                legal = f"there it can: {', '.join(options)}"
                raise StepError(number, typed, "the agent cannot do that at this point", legal)
            branches = self._advance(branches, spellings[plain_name(typed)], result)
            if not branches:
                hint = (
                    "check its result, or allow for mistakes with a finite rationality or a lapse"
                )
                raise StepError(number, typed, "no hypothesis allows it", hint)
        return self._reading(branches)

    def every_reading(self, length: int) -> Iterator[Reading]:
        """Of each list of so many actions that the agent might take, or fewer if it ends."""
        pending, count = [(self._start(), length)], 0
        while pending:
            branches, left = pending.pop()
            if (count := count + len(branches)) > MAX_BRANCHES:
                message = f"{length} unseen actions can go over {MAX_BRANCHES:,} ways, the limit"
                raise ModelError(message, "lower `watched`")
            ended = [b for b in branches if not left or not self._options([b])]
            if ended:
                yield self._reading(ended)
            for action in set(self._options(branches).values()) if left else ():
                pending.append((self._advance(branches, action), left - 1))

    def _start(self) -> list[Branch]:
        return [Branch(i, world.start, self._log_prior) for i, world in enumerate(self._worlds)]

    def _options(self, branches: Sequence[Branch]) -> dict[str, int]:
        each = (self._worlds[branch.truth].options(branch.situation) for branch in branches)
        return {name: action for options in each for name, action in options.items()}

    def _advance(
        self, branches: Sequence[Branch], action: int, result: Sequence[Hashable] = ()
    ) -> list[Branch]:
        """A random result that was not seen is summed over."""
        reached: dict[Hashable, Branch] = {}
        for truth, situation, log_chance in branches:
            world = self._worlds[truth]
            if not world.legal(situation)[action]:
                continue
            chosen = log_chance + self._log_policy(situation)[action]
            for after, chance, names in world.outcomes(situation, action):
                if chosen.max() > -np.inf and (not result or result[0] in names):
                    key, arriving = (truth, world.key(after)), chosen + np.log(chance)
                    if key in reached:
                        arriving = np.logaddexp(arriving, reached[key].log_chance)
                    reached[key] = Branch(truth, after, arriving)
        if len(reached) > MAX_BRANCHES:
            message = f"the unseen results have over {MAX_BRANCHES:,} combinations, the limit"
            raise ModelError(message, "give some steps as (action, result)")
        return list(reached.values())

    def _log_policy(self, situation: Situation) -> Float[np.ndarray, "action mind"]:
        key = self._believer.world.key(situation)
        if key not in self._policies:
            own = self._believer.log_policy(situation)
            others = own if self._cares.all() else self._bystander.log_policy(situation)
            self._policies[key] = self._as_minds(own, others)
        return self._policies[key]

    def _as_minds(self, believers: np.ndarray, bystanders: np.ndarray) -> np.ndarray:
        """Two tables that end in a goal and a belief, with one last axis for the minds of both."""
        parts = believers[..., self._cares, :], bystanders[..., ~self._cares, :]
        return np.concatenate([p.reshape(*p.shape[:-2], -1) for p in parts], axis=-1)

    def _reading(self, branches: Sequence[Branch]) -> Reading:
        truth = np.eye(len(self._worlds), dtype=bool)[[branch.truth for branch in branches]]
        now = [self._worlds[b.truth].truth(b.situation, self._about) for b in branches]
        return Reading(
            np.array([self._by_row(branch.log_chance) for branch in branches]),
            truth,
            np.array([self._thoughts(branch.situation) for branch in branches]),
            not np.array_equal(now, truth),
        )

    def _by_row(self, log_chance: Float[np.ndarray, " mind"]) -> Float[np.ndarray, " row"]:
        believers, bystanders = np.split(log_chance, [self._believers])
        total = np.full(self._rows, log_sum(np.append(bystanders, -np.inf)).item())
        if not self._believers:
            return total
        by_row = believers.reshape(self._cares.sum(), self._rows, -1).swapaxes(0, 1)
        return np.logaddexp(total, log_sum(by_row.reshape(self._rows, -1), axis=1)[:, 0])

    def _thoughts(self, situation: Situation) -> Bool[np.ndarray, "row value"]:
        credences = self._believer.world.credences(situation, self._about)
        # Only evidence that ties two objects together makes a row depend on the other beliefs.
        by_row = credences.reshape(self._rows, -1, len(self._worlds)).mean(axis=1)
        return np.stack([thinks(by_row, v, True) for v in range(len(self._worlds))], axis=1)
