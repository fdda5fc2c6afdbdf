"""A* search for scenarios that a model gets wrong, and the random search that it must beat."""

import heapq
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from statistics import fmean

from tom_tasks.errors import InputError
from tom_tasks.generation.questions import LEAST_QUESTIONS
from tom_tasks.generation.scenarios import Recipe, Scenario
from tom_tasks.generation.skeletons import Draft, signature

Judge = Callable[[Sequence[Scenario]], list[list[float]]]
"""For each question of each scenario, the model's probability of the right answer."""


@dataclass(frozen=True)
class Search:
    """A node adds `k` actions. Of four times as many drawn, the `neighbours` with the least h are
    scored. h is `alpha` times the share of `continuations` that fail the constraints. The `budget`
    counts questions put to the model.
    """

    k: int = 1
    neighbours: int = 4
    continuations: int = 6
    alpha: float = 0.1
    budget: int = 20_000

    def __post_init__(self) -> None:
        for name in ("k", "neighbours", "continuations", "budget"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be 1 or more, not {getattr(self, name)}")
        if not 0 <= self.alpha <= 1:
            raise InputError(f"alpha must be from 0 to 1, not {self.alpha}")


def accuracy(chances: Sequence[float]) -> float:
    return fmean(chance > 0.5 for chance in chances)


class Searcher:
    """Yields distinct hard scenarios: with enough questions, and under half answered right."""

    def __init__(self, recipe: Recipe, settings: Search, judge: Judge) -> None:
        self.calls = 0
        self._recipe, self._settings, self._judge = recipe, settings, judge
        self._draw = random.Random(f"{recipe.seed}/search")
        self._seen: set[str] = set()

    def at_random(self) -> Iterator[Scenario]:
        numbers = count()
        while self.calls < self._settings.budget:
            drawn = [self._recipe.sample(next(numbers)) for _ in range(self._settings.neighbours)]
            for scenario, chances in zip(drawn, self._scored(drawn), strict=True):
                if accuracy(chances) < 0.5 and self._is_new(scenario):
                    yield scenario

    def a_star(self) -> Iterator[Scenario]:
        frontier: list[tuple[float, int, int, Scenario]] = []
        roots, order = count(), count()
        fresh_costs: list[float] = []
        while self.calls < self._settings.budget:
            # The empty story is always open, at the mean cost of the best child that it has given.
            if not frontier or frontier[0][0] > fmean(fresh_costs):
                parent = None
                children = [self._root(next(roots)) for _ in range(self._settings.neighbours)]
            else:
                parent = heapq.heappop(frontier)[2:]
                children = self._neighbours(*parent)
            scores = self._scored([scenario for _, _, scenario in children])
            # The mean probability only orders those of equal accuracy.
            costs = [
                accuracy(chances) + 0.05 * fmean(chances) + h
                for (h, _, _), chances in zip(children, scores, strict=True)
            ]
            if parent is None:
                fresh_costs.append(min(costs))
            elif costs:  # it has further children, which are likely to cost what these do
                heapq.heappush(frontier, (fmean(costs), next(order), *parent))
            for (_, number, scenario), chances, cost in zip(children, scores, costs, strict=True):
                if accuracy(chances) < 0.5 and self._is_acceptable(scenario):
                    yield scenario
                if self._room_left(scenario) > 0:
                    heapq.heappush(frontier, (cost, next(order), number, scenario))

    def _root(self, number: int) -> tuple[float, int, Scenario]:
        """Grown to where it first has something to ask."""
        while True:
            draft = self._recipe.opening(self._draw)
            for _ in range(self._recipe.interest.length):
                draft.extend(self._draw)
                scenario = self._recipe.dressed(draft, number, f"{self._recipe.seed}/root/{number}")
                if len(scenario.questions) >= LEAST_QUESTIONS:
                    is_new = self._is_new(scenario)
                    if is_new or self._draw.random() < 0.5:
                        return self._h(draft, scenario), number, scenario

    def _neighbours(self, number: int, parent: Scenario) -> list[tuple[float, int, Scenario]]:
        found = []
        for _ in range(4 * self._settings.neighbours):
            draft = self._draft(parent)
            for _ in range(min(self._settings.k, self._room_left(parent))):
                draft.extend(self._draw)
            child = self._recipe.dressed(draft, number, parent.seed)
            # With too few questions, a low accuracy means little, and leads the search astray.
            is_askable = len(child.questions) >= LEAST_QUESTIONS
            may_do = self._room_left(child) > 0 or self._recipe.accepts(draft)
            if is_askable and may_do and signature(child.moves) not in self._seen:
                found.append((self._h(draft, child), number, child))
        found.sort(key=lambda node: node[0])
        return [node for node in found if self._is_new(node[2])][: self._settings.neighbours]

    def _h(self, draft: Draft, scenario: Scenario) -> float:
        def succeeds() -> bool:
            further = self._draft(scenario)
            for _ in range(self._room_left(scenario)):
                further.extend(self._draw)
                if self._recipe.accepts(further):
                    return True
            return False

        if self._recipe.accepts(draft):
            return 0.0
        met = fmean(succeeds() for _ in range(self._settings.continuations))
        return self._settings.alpha * (1 - met)

    def _draft(self, scenario: Scenario) -> Draft:
        return Draft(len(scenario.casting.people), self._recipe.planner, scenario.moves)

    def _room_left(self, scenario: Scenario) -> int:
        opening = next(i for i, move in enumerate(scenario.moves) if move.kind == "start") + 1
        return self._recipe.interest.length - (len(scenario.moves) - opening)

    def _is_acceptable(self, scenario: Scenario) -> bool:
        return self._recipe.accepts(self._draft(scenario))

    def _is_new(self, scenario: Scenario) -> bool:
        before = len(self._seen)
        self._seen.add(signature(scenario.moves))
        return len(self._seen) > before

    def _scored(self, scenarios: Sequence[Scenario]) -> list[list[float]]:
        self.calls += sum(len(scenario.questions) for scenario in scenarios)
        return self._judge(scenarios) if scenarios else []
