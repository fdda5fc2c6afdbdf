"""Questions on a skeleton, in pairs whose answers no shortcut can tell apart."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from tom_tasks.generation.interest import MAX_ORDER, chains
from tom_tasks.generation.skeletons import THING, Draft, person
from tom_tasks.minds.formulas import BLANK, term
from tom_tasks.minds.questions import answer

LEAST_QUESTIONS, MOST_QUESTIONS = 8, 10
YES, NO = "yes", "no"


class Question(NamedTuple):
    kind: str
    chain: tuple[int, ...]
    right: int | str  # a place's number, or a word
    wrong: int | str
    detail: int | None = None  # the move that it looks back from, or the place that was tried
    is_false_belief: bool = False


def questions_of(draft: Draft, draw: random.Random) -> list[Question]:
    """Of each pair, the first or the last place mentioned, or "yes", answers just one."""
    mentions = [move.place for move in draft.moves if move.place is not None]
    first = {place: mentions.index(place) for place in mentions}
    last = {place: index for index, place in enumerate(mentions)}

    def cues(question: Question) -> tuple[bool, ...]:
        right, wrong = question.right, question.wrong
        if isinstance(right, str) or isinstance(wrong, str):
            return (right == YES,)
        return first[right] < first[wrong], last[right] > last[wrong]

    pairs: list[list[tuple[Question, Question]]] = []
    for family in _families(draft, list(first)):
        draw.shuffle(family)
        pairs.append([])
        while family and len(pairs[-1]) < 2:
            one = family.pop()
            opposite = tuple(not cue for cue in cues(one))
            partners = [q for q in family if cues(q) == opposite and not _asks_the_same(q, one)]
            partners.sort(key=lambda q, one=one: q.is_false_belief == one.is_false_belief)  # type: ignore[misc]
            if partners:
                pairs[-1].append((one, partners[0]))
                family = [q for q in family if not any(_asks_the_same(q, p) for p in pairs[-1][-1])]
    # The first families are always asked: facts, intentions, and beliefs about beliefs.
    pairs[3:] = draw.sample(pairs[3:], len(pairs) - 3)
    # One pair of each family, before a second of any.
    ranked = [family[rank] for rank in range(2) for family in pairs if len(family) > rank]
    return [question for pair in ranked[: MOST_QUESTIONS // 2] for question in pair]


def _asks_the_same(first: Question, second: Question) -> bool:
    return (first.kind, first.chain, first.detail) == (second.kind, second.chain, second.detail)


def _families(draft: Draft, places: list[int]) -> Iterator[list[Question]]:
    truth = draft.belief()

    def asked(
        kind: str, chain: tuple[int, ...], right: int | None, detail: int | None = None
    ) -> list[Question]:
        is_false = kind in ("belief", "search") and right != truth
        others = [place for place in places if place != right and right is not None]
        # A false belief is told from the truth, not from a place that is neither.
        others = [truth] if is_false and others and truth is not None else others
        return [Question(kind, chain, right or 0, wrong, detail, is_false) for wrong in others]

    moves = [index for index, move in enumerate(draft.moves) if move.kind == "move"]
    held = [0, *(draft.moves[index].place for index in moves)]
    ends = [(draft.moves[index].agent, draft.moves[index].place) for index in moves]
    earlier = [
        question
        for number, index in enumerate(moves)
        if number and ends.count(ends[number]) == 1
        for question in asked("before", (), held[number], index)
    ]
    yield [*asked("reality", (), truth), *asked("memory", (), 0), *earlier]
    named = {who for move in draft.moves for who in (move.agent, move.other)}
    every = (chain for order in range(1, MAX_ORDER + 1) for chain in chains(draft.people, order))
    views = {chain: draft.belief(*chain) for chain in every if named.issuperset(chain)}
    singles = [chain for chain in views if len(chain) == 1]
    planner = next((move.agent for move in draft.moves if move.kind == "replan"), None)
    plan = term("intend", person(planner), term("move", person(planner), THING, BLANK))
    through = [(), *(c for c in views if len(c) < MAX_ORDER and c[-1] != planner)]
    found = (
        {c: answer(draft.state, plan, tuple(map(person, c))).answer for c in through}
        if planner is not None
        else {}
    )
    yield [
        question
        for chain, place in found.items()
        if place.startswith("P")
        for question in asked("intention", (*chain, planner or 0), int(place[1:]))
    ]
    # Beliefs about beliefs are seldom true once one is false, so first-order ones join them.
    for order in (2, 3):
        nested = [q for c in views if len(c) == order for q in asked("belief", c, views[c])]
        is_mixed = len({question.right for question in nested}) > 1
        true = [q for c in singles if views[c] == truth for q in asked("search", c, truth)]
        yield nested if is_mixed or order == 3 else [*nested, *true[:1]]
    for kind in ("belief", "search"):
        yield [question for chain in singles for question in asked(kind, chain, views[chain])]
    yield [
        Question("knowledge", chain, *((YES, NO) if views[chain] == truth else (NO, YES)))
        for chain in singles
    ]
    yield [
        Question("reasonable", chain, *((YES, NO) if tried == views[chain] else (NO, YES)), tried)
        for chain in singles
        if views[chain] not in (None, truth)
        for tried in (truth, views[chain])
    ]
