"""Lessons and exercises, in words that a child can read."""

import functools
import random
from pathlib import Path
from typing import Any

import yaml

from bip.generation.planner import first_try
from bip.web.scenes import frames
from bip.web.stories import told
from tom_tasks.generation.domains import Domain
from tom_tasks.generation.interest import Interest
from tom_tasks.generation.questions import Question
from tom_tasks.generation.scenarios import Recipe, Scenario
from tom_tasks.minds.actions import perform, standard_actions
from tom_tasks.minds.events import begin
from tom_tasks.minds.formulas import parse
from tom_tasks.minds.questions import answer
from tom_tasks.minds.rules import Rules
from tom_tasks.minds.state import State
from tom_tasks.stories.reading import read_story

_PLAYTIME = Domain(
    name="playtime",
    rooms=("kitchen", "playroom", "garden", "hall"),
    things=("ball", "teddy", "apple", "hat", "book"),
    places=("box", "bag", "basket", "drawer", "tin"),
    people=("Mia", "Tom", "Ava", "Ben", "Zoe", "Sam"),
)
# What happens, the kinds of question, and the order of the belief that is asked about.
LEVELS = (
    (Interest(length=2), ("reality", "memory"), 0),
    (Interest(length=2), ("search", "belief", "knowledge"), 1),
    (Interest(actions=("move", "tell"), false_beliefs=0, length=5), ("search", "belief"), 1),
    (Interest(characters=3, order=2, length=4), ("belief",), 2),
    (Interest(characters=3, actions=("move", "spy"), order=2, length=5), ("belief",), 2),
)
_TOO_GROWN_UP = {"plan", "replan", "aside", "search"}


@functools.cache
def lessons() -> list[dict[str, Any]]:
    text = Path(__file__).with_name("lessons.yaml").read_text(encoding="utf-8")
    return [_lesson(entry) for entry in yaml.safe_load(text)]


def _lesson(entry: dict[str, Any]) -> dict[str, Any]:
    state, times = State(Rules(entering="hides")), []
    facts = [parse(fact) for fact in entry["facts"]]
    begin(state, facts, [name for name in ("Mia", "Tom") if name in "".join(entry["facts"])])
    for events in entry["steps"].values():
        for event in events:
            perform(state, parse(event), standard_actions())
        times.append(len(state.log))
    found = answer(state, parse(entry["formula"])).answer
    (right,) = (label for label, meaning in entry["choices"].items() if meaning == found)
    shown = {key: entry[key] for key in ("title", "idea", "question", "why")}
    story = {"sentences": list(entry["steps"]), "frames": frames(state, times)}
    return shown | story | {"choices": list(entry["choices"]), "answer": right}


def exercise(level: int, seed: int) -> dict[str, Any]:
    interest, kinds, order = LEVELS[level - 1]
    recipe, draw = Recipe([_PLAYTIME], interest, "all", first_try, seed), random.Random(seed)
    number, fitting = 0, list[Question]()
    while not fitting:
        scenario, number = recipe.sample(number := number + 1), number
        if _TOO_GROWN_UP.isdisjoint(move.kind for move in scenario.moves):
            fitting = [q for q in scenario.questions if q.kind in kinds and len(q.chain) == order]
    question, casting = draw.choice(fitting), scenario.casting
    sentences = casting.sentences(scenario.moves)
    right, wrong = (casting.choice(a) for a in (question.right, question.wrong))
    labels = [
        text.capitalize() if question.kind == "knowledge" else f"In the {text}"
        for text in (right, wrong)
    ]
    return {
        "title": f"Level {level}",
        "sentences": sentences,
        "frames": told(read_story(" ".join(sentences)))["frames"][1:],
        "question": casting.question(question, scenario.moves, draw),
        "choices": draw.sample(labels, 2),
        "answer": labels[0],
        "why": _why(question, scenario),
    }


def _why(question: Question, scenario: Scenario) -> str:
    casting = scenario.casting
    names, thing = [casting.people[agent] for agent in question.chain], casting.thing
    right = casting.choice(question.right)
    if not names:
        then = f"At first, the {thing} was" if question.kind == "memory" else f"Now the {thing} is"
        return f"{then} in the {right}."
    if question.kind == "knowledge":
        return f"{names[0]} {'saw' if right == 'yes' else 'did not see'} the {thing} being moved."
    news = f"last thing {names[-1]} saw or heard was that the {thing} is in the {right}."
    if len(names) > 1:
        return f"As far as {names[0]} knows, the {news}"
    return f"The {news}" + " That is not where it really is." * question.is_false_belief
