"""Whole scenarios: a skeleton, its words and its questions, as items."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tom_tasks.errors import InputError
from tom_tasks.generation.domains import Domain
from tom_tasks.generation.interest import Interest
from tom_tasks.generation.questions import LEAST_QUESTIONS, Question, questions_of
from tom_tasks.generation.skeletons import Draft, Planner, Skeleton, signature, split_of
from tom_tasks.generation.wording import Casting

_MOST_ATTEMPTS = 20_000
_ORDERED = ("belief", "intention")


class Scenario(NamedTuple):
    moves: Skeleton
    casting: Casting
    sentences: list[str]
    questions: list[Question]
    seed: str

    def items(self, name: str) -> list[dict[str, Any]]:
        """The right answer comes first in just one question of each pair."""
        draw, casting = random.Random(f"{self.seed}/questions"), self.casting
        shared = {
            "story": " ".join(self.sentences),
            "backbone": " ".join(casting.sentences(self.moves)),
            "skeleton": signature(self.moves),
        }
        items, is_first = [], False
        for index, question in enumerate(self.questions):
            is_first = not is_first if index % 2 else draw.random() < 0.5
            right, wrong = casting.choice(question.right), casting.choice(question.wrong)
            order = len(question.chain) if question.kind in _ORDERED else ""
            truth = ("-true", "-false")[question.is_false_belief] * (
                question.kind in ("belief", "search")
            )
            asked = {
                "question": casting.question(question, self.moves, draw),
                "choices": [right, wrong] if is_first else [wrong, right],
                "answer": right,
                "group": f"{casting.domain}/{question.kind}{order}{truth}",
            }
            items.append({"id": f"{name}-{index + 1}", **shared, **asked})
        return items


@dataclass(frozen=True)
class Recipe:
    domains: Sequence[Domain]
    interest: Interest
    split: str
    planner: Planner
    seed: int

    def opening(self, draw: random.Random) -> Draft:
        people = max(self.interest.characters, draw.choice((2, 3, 3)))
        return Draft.opening(people, self.planner, draw)

    def accepts(self, draft: Draft) -> bool:
        is_in_split = self.split in ("all", split_of(signature(draft.moves)))
        return is_in_split and self.interest.is_met_by(draft)

    def dressed(self, draft: Draft, number: int, seed: str) -> Scenario:
        """A longer draft with the same seed keeps its names and its earlier sentences."""
        draw = random.Random(f"{seed}/words")
        casting = Casting.drawn(self.domains[number % len(self.domains)], draft.people, draw)
        sentences = casting.sentences(draft.moves, draw)
        questions = questions_of(draft, random.Random(seed))
        return Scenario(tuple(draft.moves), casting, sentences, questions, seed)

    def sample(self, number: int) -> Scenario:
        """It depends on nothing but the recipe and its number."""
        seed, length = f"{self.seed}/{self.split}/{number}", self.interest.length
        draw = random.Random(seed)
        for _ in range(_MOST_ATTEMPTS):
            draft = self.opening(draw)
            least = len(draft.moves) + draw.randint(max(length // 2, 2), length)
            most = len(draft.moves) + length
            while len(draft.moves) < most:
                draft.extend(draw)
                if len(draft.moves) >= least and self.accepts(draft):
                    scenario = self.dressed(draft, number, seed)
                    if len(scenario.questions) >= LEAST_QUESTIONS:
                        return scenario
        hint = "allow a greater length, or ask for fewer actions or false beliefs"
        raise InputError(f"none of {_MOST_ATTEMPTS:,} scenarios met the constraints", hint)
