"""Work that waits for log-probs, so that many pieces of it are scored as one batch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

import numpy as np
from jaxtyping import Float

from bip.models.errors import ModelError
from bip.models.lm.language_model import LanguageModel, ModelSource, as_model
from bip.scoring import Pair, Progress, log_probs, tokenize_pairs

T = TypeVar("T")
U = TypeVar("U")

# Bounds the memory for tokens. Each batch computes its shared prefix anew, so not smaller.
_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Plan(Generic[T]):
    """Pairs to score, and what to make of their log-probs."""

    pairs: Sequence[Pair]
    finish: Callable[[Float[np.ndarray, " pair"]], T]

    def then(self, step: Callable[[T], U]) -> "Plan[U]":
        return Plan(self.pairs, lambda scores: step(self.finish(scores)))


def ready(result: T) -> Plan[T]:
    return Plan([], lambda _: result)


def together(plans: Sequence[Plan[T]]) -> Plan[list[T]]:
    bounds = list(pairwise(accumulate((len(plan.pairs) for plan in plans), initial=0)))
    return Plan(
        [pair for plan in plans for pair in plan.pairs],
        lambda scores: [p.finish(scores[a:b]) for p, (a, b) in zip(plans, bounds, strict=True)],
    )


def run_plans(
    model: ModelSource,
    plans: Sequence[tuple[str, Plan[T]]],
    progress: Progress | None = None,
) -> Iterator[T]:
    """Each named plan's result, in order. A text that is too long is refused before any work."""
    pairs = [pair for _, plan in plans for pair in plan.pairs]
    scores: Iterator[float] = iter(())
    if pairs:
        model = as_model(model)
        for name, plan in plans:
            with _naming(name):
                tokenize_pairs(model, sorted(plan.pairs, key=_characters)[-1:])
        scores = _stream_scores(model, pairs, progress)

    def finish(name: str, plan: Plan[T]) -> T:
        own = np.fromiter(scores, float, len(plan.pairs))
        with _naming(name) if len(plans) > 1 else nullcontext():
            return plan.finish(own)

    return (finish(name, plan) for name, plan in plans)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        error.args = (f"{name}: {error}",)
        raise


def _stream_scores(
    model: LanguageModel, pairs: Sequence[Pair], progress: Progress | None
) -> Iterator[float]:
    batch_of = np.cumsum([_characters(pair) for pair in pairs]) // _BATCH_CHARACTERS
    starts = np.unique(batch_of, return_index=True)[1].tolist()
    for start, stop in pairwise([*starts, len(pairs)]):

        def report(done: int, total: int, start: int = start, stop: int = stop) -> None:
            if progress:
                progress(start + (stop - start) * done // total, len(pairs))

        yield from log_probs(model, pairs[start:stop], progress=report)


def _characters(pair: Pair) -> int:
    return len(str(pair[0])) + len(pair[1])
