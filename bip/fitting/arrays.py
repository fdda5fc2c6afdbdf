"""Cases as padded arrays. A decision that recurs is stored, and later computed, once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float, Int

from bip.fitting.cases import Case, Readout
from bip.fitting.ratings import Cell
from bip.models.choice import Scores
from bip.models.errors import ModelError

_MOST_SCORES = 2**28
_NEVER = -1e9  # a log-probability whose gradients stay finite


class Names(NamedTuple):
    agents: list[str]
    goal_weights: list[str]
    belief_weights: list[str]


class Prior(NamedTuple):
    log_base: Float[Any, "view value"]
    traits: Float[Any, "view value trait"]


class Rated(NamedTuple):
    view: Int[Any, " cell"]
    topics: Float[Any, "topic cell"]  # one-hot
    readouts: Readout
    means: Float[Any, " cell"]


class Arrays(NamedTuple):
    """A view is a case up to some step."""

    scores: Scores  # with a first axis of decisions
    actions: Int[Any, " decision"]
    agents: Int[Any, " decision"]  # -1 for none
    decisions: Int[Any, "view time"]  # -1 past the end
    goals: Prior
    beliefs: Prior
    log_given: Float[Any, "view goal belief"]
    rated: Rated | None


def pack(
    cases: dict[str, Case], decisions: Sequence[list[Scores]], cells: Sequence[Cell]
) -> tuple[Arrays, Names, list[str]]:
    """The arrays, the names along their axes, and each view's scenario."""
    views = list(dict.fromkeys((c.scenario, c.step) for c in cells)) or [
        (name, len(case.actions)) for name, case in cases.items()
    ]
    viewed = [cases[name] for name, _ in views]
    names = Names(
        list(dict.fromkeys(case.agent for case in viewed if case.agent)),
        list(dict.fromkeys(n for case in viewed for n in case.minds.traits or case.minds.goals)),
        list(dict.fromkeys(name for case in viewed for name in case.minds.beliefs)),
    )
    rows: dict[tuple[Any, ...], tuple[int, Scores, int, int]] = {}
    numbers = {}
    for (name, case), scored in zip(cases.items(), decisions, strict=True):
        agent = names.agents.index(case.agent) if case.agent in names.agents else -1
        numbers[name] = [
            rows.setdefault((_identity(s), action, agent), (len(rows), s, action, agent))[0]
            for s, action in zip(scored, case.actions, strict=True)
        ]
    if not rows:
        raise ModelError("the scenarios have no actions to fit")
    _, scores, actions, agents = zip(*rows.values(), strict=True)
    goal_traits = [case.minds.traits or case.minds.goals for case in viewed]
    arrays = Arrays(
        Scores(*(_stack(part) for part in zip(*scores, strict=True))),
        np.array(actions),
        np.array(agents),
        _stack([np.array(numbers[name][:step] or [-1]) for name, step in views], fill=-1),
        _prior([c.minds.goal_prior for c in viewed], goal_traits, names.goal_weights),
        _prior(
            [c.minds.belief_prior for c in viewed],
            [c.beliefs for c in viewed],
            names.belief_weights,
        ),
        _log(_stack([np.broadcast_to(case.given, case.minds.shape) for case in viewed])),
        _rated(cells, views) if cells else None,
    )
    return arrays, names, [name for name, _ in views]


def _rated(cells: Sequence[Cell], views: list[tuple[str, int]]) -> Rated:
    topics, numbers = [cell.topic for cell in cells], {view: i for i, view in enumerate(views)}
    return Rated(
        np.array([numbers[cell.scenario, cell.step] for cell in cells]),
        np.array([np.array(topics) == topic for topic in dict.fromkeys(topics)], np.float32),
        Readout(*(_stack(part) for part in zip(*(cell.readout for cell in cells), strict=True))),
        np.array([np.mean([rating for _, rating in cell.ratings]) for cell in cells]),
    )


def _identity(scores: Scores) -> tuple[Any, ...]:
    return tuple(
        (np.shape(part), hash(np.asarray(part).tobytes())) for part in scores if part is not None
    )


def _prior(bases: list[np.ndarray], traits: list[dict[str, np.ndarray]], names: list[str]) -> Prior:
    tables = [
        np.array([own.get(name, 0 * base) for name in names]).reshape(len(names), len(base)).T
        for base, own in zip(bases, traits, strict=True)
    ]
    return Prior(_log(_stack(bases)), _stack(tables))


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(values, out=np.full_like(values, _NEVER), where=values > 0)


def _stack(parts: Sequence[Any], fill: int = 0) -> Any:
    if parts[0] is None:
        return None
    arrays = [np.asarray(part) for part in parts]
    shape = (len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True)))
    if np.prod(shape) > _MOST_SCORES:
        raise ModelError("there is too much to fit at once", "use fewer episodes or hypotheses")
    stacked = np.full(shape, fill, np.float32 if arrays[0].dtype.kind == "f" else arrays[0].dtype)
    for index, array in enumerate(arrays):
        stacked[index, ...][tuple(map(slice, array.shape))] = array
    return stacked
