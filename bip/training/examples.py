"""A training file as texts to learn: answers to questions, or actions given a mind."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from bip.models.errors import ModelError
from bip.models.worlds.world import Episode, situations_of, steps_of
from bip.policies.defaults import PROMPTS, WORLD_PROMPT
from bip.policies.prompt import terms
from bip.policies.worlds import render
from bip.reasoning.direct import plan_direct
from bip.scenarios.files import KEYS, LIST_KEYS, scenarios_of
from bip.scenarios.infer import infer
from bip.scenarios.parameters import Parameters
from bip.scenarios.prose import decisions_of
from bip.scenarios.schema import Scenario, Step, latents_of
from bip.scoring import Pair
from tom_tasks.datasets import Item
from tom_tasks.errors import InputError
from tom_tasks.files import Record, read_records
from tom_tasks.files.record import Schema, Text

_TOLERANT = Parameters(lapse=0.05)  # real agents make moves that the planner never would


class Example(NamedTuple):
    pair: Pair
    family: str  # examples of one story or episode stay together, and on one side of the split
    place: str | None


class _Message(Schema):
    role: Text
    content: Text


class _ChatLog(Schema):
    """The one whose role is `agent` has the goal, and each of their messages is an action."""

    messages: Annotated[tuple[_Message, ...], Field(min_length=1)]
    goal: Text
    belief: Text | None = None
    agent: Text = "user"
    context: Text | None = None
    id: Text | None = None


def read_examples(path: Path) -> tuple[str, list[Example]]:
    """The objective, "answer" or "policy", which the file's first entry decides; and the texts."""
    keys = {*Item.model_fields, *KEYS, *_ChatLog.model_fields}
    records = read_records(path, keys, ("choices", "rules", "messages", *LIST_KEYS))
    if any(records[0].get(key) is not None for key in ("story", "question", "choices", "answer")):
        return "answer", [_answer(record) for record in records]
    scenarios = scenarios_of(r for r in records if r.get("messages") is None)
    examples = []
    for number, record in enumerate(records):
        scenario = next(scenarios) if record.get("messages") is None else _chat(record)
        try:
            pairs = _in_world(scenario) if isinstance(scenario, Episode) else _in_prose(scenario)
            examples += [Example(pair, str(number), record.place()) for pair in pairs]
        except (InputError, ModelError) as error:
            raise InputError.at(record.place(), error) from None
    if not examples:
        raise InputError("no episode has an action to learn from", place=str(path))
    return "policy", examples


def _answer(record: Record) -> Example:
    item = record.validate(Item)
    pair = plan_direct(item).pairs[item.choices.index(item.answer)]
    return Example(pair, item.skeleton or item.story, record.place())


def _chat(record: Record) -> Scenario:
    log = record.validate(_ChatLog)
    steps = [
        Step.model_validate(
            {
                "do"
                if m.role.lower() == log.agent.lower()
                else "observe": f"{m.role.capitalize()}: {m.content}"
            }
        )
        for m in log.messages
    ]
    if not any(step.do for step in steps):
        hint = 'name the role that has the goal under "agent"'
        raise InputError(f'no message has the role "{log.agent}"', hint, place=record.place())
    mind = {"goals": [log.goal], "beliefs": [log.belief] if log.belief else []}
    return Record({"context": log.context, "steps": steps, **mind}, record.place()).validate(
        Scenario
    )


def _in_prose(scenario: Scenario) -> Iterator[Pair]:
    """Under the prompts that score an action directly."""
    latents = latents_of(scenario)
    if not latents or any(len(values) > 1 for values in latents.values()):
        hint = "list only the goal, and the belief, that the agent really had"
        raise InputError("this scenario is not labelled with one state of mind", hint)
    for decision in decisions_of(scenario.model_copy(update={"candidates": ()})):
        for prompt in (p for p in PROMPTS if p.template.endswith("{action}")):
            yield terms(prompt, decision.context, decision.minds[0], decision.options[0], ())[0][1]


def _in_world(episode: Episode) -> Iterator[Pair]:
    """A belief that is not given is the one that best explains the episode to the planner."""
    world, minds = episode.world, episode.world.minds
    named = [claim for claim in episode.given if isinstance(claim, str)]
    if not named and len(minds.goal_prior) > 1:
        raise InputError("this episode is not labelled", 'add "given: {goal: ...}"')
    posterior = infer(episode, parameters=_TOLERANT)
    goal = int(minds.goals[_likeliest(posterior.goals)].argmax())
    belief = minds.beliefs.index(_likeliest(posterior.beliefs))
    steps = steps_of(episode)
    for situation, step in zip(situations_of(world, steps), steps, strict=False):
        decision, rows = render(world, situation)
        action = world.words(situation).actions[step.action]
        yield terms(WORLD_PROMPT, decision.context, decision.minds[rows[goal, belief]], action, ())[
            0
        ][1]


def _likeliest(probabilities: Mapping[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)
