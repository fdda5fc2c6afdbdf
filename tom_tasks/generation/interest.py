"""What makes a scenario worth keeping."""

from dataclasses import dataclass
from itertools import product

from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.generation.skeletons import KINDS, Draft
from tom_tasks.minds.facts import joined

MAX_CHARACTERS, MAX_ORDER, MAX_ACTIONS = 4, 3, 24


@dataclass(frozen=True)
class Interest:
    """A scenario needs so many `characters`, each of the important `actions`, and at least
    `false_beliefs` false beliefs of the given `order`, within `length` actions after its opening.
    """

    characters: int = 2
    actions: tuple[str, ...] = ("move",)
    false_beliefs: int = 1
    order: int = 1
    length: int = 6

    def __post_init__(self) -> None:
        limits = {
            "characters": (2, MAX_CHARACTERS),
            "false_beliefs": (0, 12),
            "order": (1, MAX_ORDER),
            "length": (2, MAX_ACTIONS),
        }
        for name, (least, most) in limits.items():
            if not least <= getattr(self, name) <= most:
                message = f"{name.replace('_', ' ')} must be from {least} to {most}"
                raise InputError(f"{message}, not {getattr(self, name)}")
        for kind in self.actions:
            if kind not in KINDS:
                raise InputError(f"unknown action {quoted(kind)}", suggest(kind, KINDS))

    def is_met_by(self, draft: Draft) -> bool:
        if not {move.kind for move in draft.moves} >= set(self.actions):
            return False
        truth = draft.belief()
        beliefs = (draft.belief(*chain) for chain in chains(draft.people, self.order))
        return sum(belief not in (None, truth) for belief in beliefs) >= self.false_beliefs


def chains(people: int, order: int) -> list[tuple[int, ...]]:
    every = product(range(people), repeat=order)
    return [chain for chain in every if len(joined(tuple(map(str, chain)))) == order]
