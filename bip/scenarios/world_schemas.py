"""Scenarios that name a world: their keys, and the worlds that they describe."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from bip.models.errors import require_known
from bip.models.worlds.gridworld import DESIRES, Gridworld, read_map
from bip.models.worlds.household import Household
from bip.models.worlds.minds import Claim, Thinks
from bip.models.worlds.pomdp import POMDP, Facts
from bip.models.worlds.world import MAX_STEPS, World
from bip.scenarios.schema import Weights
from tom_tasks.files.record import Number, Schema, Text, Verbatim, refusal

Built = dict[str, Gridworld]
"""Grids by their layout: those that differ only in the start and the facts share their plans."""


def _listed(values: Any) -> Any:
    """Names may be typed on one line, with commas."""
    if values is None or isinstance(values, str):
        return [part for part in (values or "").split(",") if part.strip()]
    return values


def _empty_as_mapping(value: Any) -> Any:
    return value or {}


Names = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
_Goals = Annotated[Weights, BeforeValidator(_listed)]


class Given(Schema):
    goal: Text | None = None
    thinks: dict[Text, Text] = Field(default_factory=dict)
    thinks_not: dict[Text, Names] = Field(default_factory=dict)

    def claims(self) -> list[Claim]:
        return [
            *([self.goal] if self.goal else []),
            *(Thinks(about, value) for about, value in self.thinks.items()),
            *(Thinks(about, v, False) for about, values in self.thinks_not.items() for v in values),
        ]


class WorldScenario(Schema):
    world: Text
    id: Text | None = None
    agent: Text | None = None
    goals: _Goals = Field(default_factory=dict)
    actions: Annotated[Names, Field(max_length=MAX_STEPS)] = ()
    given: Given = Given()

    def build(self, built: Built) -> World:
        raise NotImplementedError


class _Room(Schema):
    containers: dict[Text, Names] = Field(default_factory=dict)
    surfaces: dict[Text, Names] = Field(default_factory=dict)


class HouseholdScenario(WorldScenario):
    rooms: dict[Text, Annotated[_Room, BeforeValidator(_empty_as_mapping)]]
    start: Text | None = None
    beliefs: dict[Text, Weights] = Field(default_factory=dict)

    def build(self, built: Built) -> World:
        rooms = {name: room.model_dump() for name, room in self.rooms.items()}
        return Household(rooms, start=self.start, goals=self.goals, beliefs=self.beliefs)


def _as_drawing(rows: Any) -> Any:
    return "\n".join(map(str, rows)) if isinstance(rows, list | tuple) else rows


class GridScenario(WorldScenario):
    map: Annotated[Verbatim, BeforeValidator(_as_drawing)]
    spots: dict[Text, Text] = Field(default_factory=dict)
    might_hold: dict[Text, Names] = Field(default_factory=dict)
    desires: Annotated[tuple[Number, ...], BeforeValidator(_listed), Field(min_length=1)] = DESIRES
    beliefs: dict[Text, dict[Text, Weights]] = Field(default_factory=dict)
    discount: Number = 0.99

    @model_validator(mode="after")
    def _one_kind_of_goal(self) -> Self:
        if self.goals and "desires" in self.model_fields_set:
            raise refusal('there are both "goals" and "desires"', "keep one", at=("desires",))
        return self

    def build(self, built: Built) -> World:
        settings = self.model_dump(
            include={"might_hold", "goals", "desires", "beliefs", "discount"}
        )
        known = {spot: thing for spot, thing in self.spots.items() if spot not in self.might_hold}
        layout = repr((self.map.replace("@", "."), known, settings))
        if layout in built and self.might_hold.keys() <= self.spots.keys():
            facts = {spot: self.spots[spot] for spot in self.might_hold}
            return built[layout].variant(read_map(self.map)[2], facts)
        built[layout] = Gridworld(self.map, spots=self.spots, **settings)
        return built[layout]


class _Rule(Schema):
    action: Text
    at: Names
    to: Text | None = None
    when: dict[Text, Text] = Field(default_factory=dict)
    cost: Number = 1.0
    rewards: dict[Text, Number] = Field(default_factory=dict)


class RuleScenario(WorldScenario):
    goals: _Goals
    start: Text
    rules: tuple[_Rule, ...]
    hidden: dict[Text, Names] = Field(default_factory=dict)
    facts: dict[Text, Text] = Field(default_factory=dict)
    sees: dict[Text, Names] = Field(default_factory=dict)
    beliefs: dict[Text, dict[Text, Weights]] = Field(default_factory=dict)
    discount: Number = 0.99

    def build(self, built: Built) -> World:
        states = dict.fromkeys([self.start, *(rule.to for rule in self.rules if rule.to)])
        sees = {
            require_known(state, states, "state"): [self._hidden(name) for name in names]
            for state, names in self.sees.items()
        }
        rules = [self._spelled(rule, list(states)) for rule in self.rules]

        def applicable(state: str, action: str, facts: Facts) -> _Rule | None:
            fitting = (r for r in rules if r.action == action and state in r.at)
            return next((rule for rule in fitting if rule.when.items() <= facts.items()), None)

        def transition(state: str, action: str, facts: Facts) -> str | None:
            rule = applicable(state, action, facts)
            return (rule.to or state) if rule else None

        def reward(state: str, action: str, facts: Facts, goal: str) -> float:
            rule = applicable(state, action, facts)
            return rule.rewards.get(goal, 0.0) - rule.cost if rule else 0.0

        return POMDP(
            actions=list(dict.fromkeys(rule.action for rule in rules)),
            transition=transition,
            reward=reward,
            observe=lambda state, facts: tuple(facts[name] for name in sees.get(state, ())),
            **self.model_dump(include={"start", "goals", "hidden", "facts", "beliefs", "discount"}),
        )

    def _hidden(self, name: str) -> str:
        return require_known(name, self.hidden, "hidden object")

    def _spelled(self, rule: _Rule, states: list[str]) -> _Rule:
        """A misspelt name would otherwise make a rule that never applies."""
        when = {self._hidden(name): value for name, value in rule.when.items()}
        names = {
            "at": [require_known(state, states, "state") for state in rule.at],
            "when": {
                n: require_known(v, self.hidden[n], f'value of "{n}"') for n, v in when.items()
            },
            "rewards": {require_known(g, self.goals, "goal"): r for g, r in rule.rewards.items()},
        }
        return rule.model_copy(update=names)


SCHEMAS: dict[str, type[WorldScenario]] = {
    "household": HouseholdScenario,
    "grid": GridScenario,
    "pomdp": RuleScenario,
}
