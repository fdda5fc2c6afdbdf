"""Agents that choose by the five-level order of preference, foreseeing what the others do."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tom_tasks.errors import InputError
from tom_tasks.language.rendering import noun
from tom_tasks.minds.actions import is_met, kind_of, perform
from tom_tasks.minds.events import ImpossibleError
from tom_tasks.minds.formulas import Formula, Term, negated, term
from tom_tasks.minds.options import Option, Society, aims, options
from tom_tasks.minds.state import State

MAX_DEPTH = 3
MAX_IMAGINED_STEPS = 200_000  # for one step of a scenario
_LEVELS = 5
_HORIZON = 5  # steps: time for another agent to go somewhere, look, and act on it

Ongoing = Mapping[str, Option]
"""The rest of the behaviour that each agent is in."""


class Choice(NamedTuple):
    option: Option
    level: int  # of the preference that it serves, from 1
    aim: Formula
    is_resumed: bool = False


class Turn(NamedTuple):
    agent: str
    choice: Choice | None
    failure: str | None = None
    aborted: Term | None = None


class _Outlook(NamedTuple):
    """Which of an agent's aims hold after each step that it foresees."""

    steps: list[list[bool]]

    def end(self) -> list[bool]:
        return self.steps[-1]


class Deliberation:
    def __init__(self, society: Society, budget: int = MAX_IMAGINED_STEPS) -> None:
        self._society, self._budget, self._imagined = society, budget, 0

    def step(self, state: State, ongoing: Ongoing, depth: int) -> list[Turn]:
        """Everyone chooses from the same state, and acts."""
        self._imagined = 0
        return self._play(
            state, lambda agent: self.choose(state, agent, depth, ongoing.get(agent)), ongoing
        )

    def choose(
        self, state: State, agent: str, depth: int, ongoing: Option | None = None
    ) -> Choice | None:
        """None is to wait, which an agent does unless something is better."""
        world = state.imagine(agent)
        wishes = aims(world, agent)
        if not wishes or state.value((), term("asleep", agent)):
            return None
        goals = [self._as_state(wish) for wish in wishes]
        now = [is_met(world, goal) for goal in goals]
        if all(now) and not depth:
            return None
        levels = [self._level(w, holds, agent) for w, holds in zip(wishes, now, strict=True)]
        listed = options(world, agent, self._society)
        listed.sort(key=lambda option: option.deed not in wishes and not option.lasts)
        if ongoing and all(is_met(world, condition) for condition in ongoing.lasts):
            listed.insert(0, ongoing)
        horizon = max([_HORIZON if depth else 1, *(len(option.steps) for option in listed)])

        def merit(outlook: _Outlook) -> tuple[int, ...]:
            def by_level(holding: list[bool]) -> list[int]:
                pairs = list(zip(levels, holding, strict=True))
                return [sum(h for at, h in pairs if at == n) for n in range(1, _LEVELS + 1)]

            # Between equal ends, the sooner a gain and the later a loss, the better.
            overall = map(sum, zip(*map(by_level, outlook.steps), strict=True))
            return (*by_level(outlook.end()), *overall)

        idle = self._foresee(world, agent, None, goals, depth, horizon)
        assert idle is not None
        # For what it merely intends, as when asked, an agent does not even give up what it has.
        is_obliged = any(
            level == 1 and not world.holds(term("want", agent, wish))
            for level, wish in zip(levels, wishes, strict=True)
        )
        guarded = [level == 4 or (level == 5 and is_obliged) for level in levels]
        best, best_outlook = None, idle
        for option in listed:
            outlook = self._foresee(world, agent, option, goals, depth, horizon)
            if not outlook or _does_harm(outlook, idle, guarded):
                continue
            if merit(outlook) > merit(best_outlook):
                best, best_outlook = option, outlook
        if best is None:
            return None
        gains = [
            (level, index)
            for index, level in enumerate(levels)
            if sum(s[index] for s in best_outlook.steps) > sum(s[index] for s in idle.steps)
        ]
        level, index = min(gains, default=(levels[0], 0))
        return Choice(best, level, wishes[index], best is ongoing)

    def _as_state(self, wish: Formula) -> Formula:
        """To want a deed is to want it done."""
        if self._society.is_deed(wish):
            return term("done", wish)
        is_refusal = self._society.is_deed(negated(wish))
        return negated(term("done", negated(wish))) if is_refusal else wish

    def _level(self, wish: Formula, holds: bool, agent: str) -> int:
        if self._society.is_deed(wish) and wish[1][0] == agent:
            return 1
        if isinstance(wish, Term) and wish.name == "not":
            return 4 if holds else 3
        return 5 if holds else 2

    def _foresee(
        self,
        start: State,
        agent: str,
        option: Option | None,
        goals: list[Formula],
        depth: int,
        horizon: int,
    ) -> _Outlook | None:
        """None if the option's first step would fail. The others are taken to think less deeply."""
        world = start.imagine()
        for hope in option.hopes if option else ():
            world.assume(term("know", agent, hope))
        own = list(option.steps) if option else []
        steps: list[list[bool]] = []
        ongoing: Ongoing = {}
        while len(steps) < horizon:
            planned = Choice(Option(own[0], (own.pop(0),)), 0, "") if own else None

            def decide(
                who: str, planned: Choice | None = planned, ongoing: Ongoing = ongoing
            ) -> Choice | None:
                if who == agent and (planned or not steps):
                    return planned
                return self.choose(world, who, depth - 1, ongoing.get(who)) if depth else None

            turns = self._play(world, decide, ongoing)
            if not steps and any(turn.failure and turn.agent == agent for turn in turns):
                return None
            steps.append([is_met(world, goal) for goal in goals])
            ongoing = carried_on(turns)
            if not any(turn.choice for turn in turns) and (len(steps) > 1 or not depth):
                break
        return _Outlook(steps + steps[-1:] * (horizon - len(steps)))

    def _play(
        self, state: State, decide: Callable[[str], Choice | None], ongoing: Ongoing
    ) -> list[Turn]:
        """Speech comes first, and whoever is spoken to chooses again; then handling; then going."""
        self._imagined += 1
        if self._imagined > self._budget:
            message = f"the agents would have to imagine over {self._budget:,} steps"
            raise InputError(message, 'lower "depth", or have fewer agents, places or wants')
        choices = {agent: decide(agent) for agent in list(state.agents)}
        turns = []
        while choices:
            agent = min(choices, key=lambda agent: self._phase(choices[agent]))
            choice = choices.pop(agent)
            failure = choice and self._attempt(state, agent, choice.option)
            was_in = ongoing.get(agent)
            aborted = was_in.deed if was_in and not (choice and choice.is_resumed) else None
            turns.append(Turn(agent, choice, failure, aborted))
            if choice and not failure:
                for hearer in self._hearers(choice.option.steps[0]) & choices.keys():
                    choices[hearer] = decide(hearer)
        _follow_laws(state)
        return turns

    def _phase(self, choice: Choice | None) -> int:
        deed = choice.option.steps[0] if choice else None
        return (
            3 if not deed else 0 if self._hearers(deed) else 1 + (deed.name in ("enter", "leave"))
        )

    def _hearers(self, deed: Term) -> set[str]:
        if action := self._society.library.get(deed.name):
            pairs = zip(action.head.args[1:], deed.args[1:], strict=False)
            return {str(arg) for variable, arg in pairs if kind_of(variable) == "agent"}
        return set(map(str, deed.args[1:-1])) if deed.name in ("tell", "lie") else set()

    def _attempt(self, state: State, agent: str, option: Option) -> str | None:
        deed = option.steps[0]
        try:
            if deed.name in ("move", "hide"):
                _reach_for(state, agent, str(deed.args[1]), self._society)
            perform(state, deed, self._society.library)
        except ImpossibleError as error:
            return str(error).partition("cannot happen: ")[2] or str(error)
        room = state.room_of(agent)
        present = {other for other in state.agents if room and state.room_of(other) == room}
        for finished in {deed, *([option.deed] if len(option.steps) == 1 else [])}:
            state.record(term("done", finished), {agent, *present}.issuperset)
        return None


def carried_on(turns: list[Turn]) -> Ongoing:
    return {
        turn.agent: turn.choice.option._replace(steps=turn.choice.option.steps[1:])
        for turn in turns
        if turn.choice and not turn.failure and len(turn.choice.option.steps) > 1
    }


def _does_harm(outlook: _Outlook, idle: _Outlook, guarded: list[bool]) -> bool:
    """An agent never brings on what it does not want, whatever else it might gain."""
    return any(
        matters and safe and not still
        for without, with_it in zip(idle.steps, outlook.steps, strict=True)
        for matters, safe, still in zip(guarded, without, with_it, strict=True)
    )


def _reach_for(state: State, agent: str, thing: str, society: Society) -> None:
    """An agent reaches for a thing where it expects it, and so may learn that it is not there."""
    expected, place = state.value((agent,), term("at", thing)), state.place_of(thing)
    if place in state.agents and place != agent:
        raise ImpossibleError(f"{place} has {noun(thing)}")
    if expected != place:
        if expected is not None and state.room_of(str(expected)) == state.room_of(agent):
            perform(state, term("look", agent, str(expected)), society.library)
        raise ImpossibleError(f"{noun(thing)} is not where {agent} expected it")


def _follow_laws(state: State) -> None:
    for law in state.known_keys("implies"):
        is_due = len(law.args) == 2 and state.holds(law) and is_met(state, law.args[0])
        if is_due and not state.holds(law.args[1]):
            perform(state, term("happen", law.args[1]), {})
