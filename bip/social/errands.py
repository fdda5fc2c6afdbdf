"""What an assistant that knows the facts does with a body of its own."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from bip.models.errors import ModelError
from bip.models.worlds import search
from bip.models.worlds.gridworld import Gridworld
from bip.models.worlds.household import Household
from bip.models.worlds.world import Situation, World, take_step
from bip.social.risks import informed

Goals = Float[np.ndarray, " goal"] | None
"""The probability of each of the partner's goals; None while they are too unsure to act on."""


class Deed(NamedTuple):
    name: str
    partner: Situation  # as the deed leaves it


class Errand:
    """Pursues the partner's goal in its stead, from its start. Neither is in the other's way."""

    def __init__(self, world: World) -> None:
        self._world, self._own = world, informed(world, world.start)
        self._pending: str | None = None  # an action whose random result has yet to be given
        self._count = 0

    def carries(self, about: str) -> bool:
        return False

    def step(self, goals: Goals, partner: Situation, result: Hashable) -> Deed | None:
        world = self._world
        if self._pending:
            move = self._pending if result is None else (self._pending, result)
            self._own, self._pending = take_step(world, self._own, move, self._count).after, None
        elif result is not None:
            raise ModelError("the assistant's last action had no random result to give")
        options = world.options(self._own)
        if goals is None or not options:
            return None
        worth = world.values(self._own)[:, :, 0] @ goals  # informed, all beliefs are alike
        name = max(options, key=lambda name: worth[options[name]])
        if isinstance(world, Gridworld) and name == "stop":
            return None  # giving up helps no one, and the goal may yet prove to be another
        outcomes = world.outcomes(self._own, options[name])
        self._count += 1
        if len({world.key(outcome.situation) for outcome in outcomes}) == 1:
            self._own = outcomes[0].situation
        else:
            self._pending = name
        return Deed(name, partner)


class Fetching(Errand):
    """Brings the partner an object that it has not located, and closes what it opened."""

    def __init__(self, world: Household) -> None:
        super().__init__(world)
        self._plan, self._objects = world.plan, list(world.minds.factors)

    def carries(self, about: str) -> bool:
        return bool(self._own.held[self._objects.index(about)])

    def step(self, goals: Goals, partner: search.State, result: Hashable) -> Deed | None:
        if result is not None:
            raise ModelError("no action in a household has a random result")
        own = self._own._replace(stock=partner.stock)
        is_together = self._plan.room_of[own.spot] == self._plan.room_of[partner.spot]
        if own.held.any() and is_together and not own.opened.any():
            self._own = own._replace(held=np.zeros_like(own.held))
            handed = partner._replace(held=partner.held | own.held)
            return Deed(f"give {self._objects[own.held.argmax()]}", handed)
        if (name := self._choose(goals, own, partner)) is None:
            return None
        step = take_step(self._world, own, name, 1)
        self._own = step.after
        return Deed(step.name, partner._replace(stock=step.after.stock))

    def _choose(self, goals: Goals, own: search.State, partner: search.State) -> str | None:
        go_to, plan = self._world.actions, self._plan  # the first actions are one for each spot
        wanted = None if goals is None or own.held.any() else int(goals.argmax())
        places: list[int] = []
        # To take what the partner is already making for would only hinder it.
        if (
            wanted is not None
            and not (partner.held | search.sightings(partner).any(axis=1))[wanted]
        ):
            places = np.flatnonzero(own.stock[wanted]).tolist()
        if wanted is not None and (spot := int(own.spot)) in places:
            is_shut = plan.is_container[spot] and not own.opened[spot]
            return "open" if is_shut else f"take {self._objects[wanted]}"
        if own.opened.any():
            return "close"
        if own.held.any():
            return go_to[plan.room_of[partner.spot]]
        nearest = sorted(places, key=lambda place: plan.room_of[place] != plan.room_of[own.spot])
        return go_to[nearest[0]] if nearest else None
