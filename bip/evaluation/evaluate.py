"""Answering every item of a set, in batches that survive a kill and spread over processes."""

import hashlib
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from bip import hosts
from bip.evaluation.accuracy import Evaluation
from bip.evaluation.run_file import Outcome, RunFile, run_header
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import LanguageModel, ModelSource, when_needed
from bip.policies.worlds import AnyPolicy
from bip.reasoning.answer import Answer
from bip.reasoning.methods import Session, Solver, warn_of_unknown_rules
from bip.reasoning.sampled import Reasoning
from bip.scenarios.parameters import ParameterSource, as_parameters, behaviour
from bip.scoring import Progress
from tom_tasks.datasets import Item, load_items
from tom_tasks.errors import InputError
from tom_tasks.stories.reading import UNREAD

# Batches are cut by position alone, so a resumed run rounds exactly as an unbroken one does.
_BATCH = 48
_STORY_OPENING = 120  # characters


class _LoadError(BaseException):
    """Carries a failure to load the model past the handling of an item's own failures."""


def evaluate(
    items: Iterable[Item] | str | Path,
    *,
    method: str = "auto",
    model: ModelSource = DEFAULT_MODEL,
    policy: AnyPolicy | None = None,
    parameters: ParameterSource = None,
    reasoning: Reasoning | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Answer some items, or all of a benchmark or a file. An item that fails counts as wrong.

    The run is written to `out`, and resumed from there. Under `jax.distributed`, the processes
    share the items, and each returns the whole result.
    """
    items = load_items(items) if isinstance(items, str | Path) else list(items)
    if not items:
        raise InputError("there are no items to evaluate")
    solver = Solver(
        method, behaviour(policy, as_parameters(parameters)), reasoning or Reasoning(), seed
    )
    warn_of_unknown_rules(items)
    process, processes = hosts.place()
    run = None
    if out is not None:
        part = process if processes > 1 else None
        run = RunFile(Path(out).expanduser(), run_header(items, model, solver), part)
    hosts.wait_for_all()
    done = dict(run.done) if run else {}
    session = Session(solver, _guarded(when_needed(model)))
    starts = range(0, len(items), _BATCH)[process::processes]
    try:
        for number, start in enumerate(starts):
            batch = range(start, min(start + _BATCH, len(items)))

            def report(part: int, whole: int, number: int = number) -> None:
                if progress:
                    progress(number * whole + part, len(starts) * whole)

            if not done.keys() >= set(batch):
                new = [o for o in _answer(session, items, batch, report) if o.index not in done]
                if run:
                    run.append(new)
                done |= {outcome.index: outcome for outcome in new}
            report(1, 1)
    except _LoadError as error:
        raise error.args[0] from None
    if processes > 1:
        texts = hosts.gather([outcome.model_dump_json() for outcome in done.values()])
        done = {o.index: o for o in map(Outcome.model_validate_json, texts)}
    outcomes = [done[index] for index in range(len(items))]
    if run and process == 0:
        run.merge(outcomes, is_in_order=list(done) == sorted(done))
    if failed := [outcome for outcome in outcomes if outcome.error]:
        first = f"item {failed[0].id or failed[0].index + 1}: {failed[0].error}"
        message = f"{len(failed)} of the items failed, and count as wrong; the first is {first}"
        warnings.warn(message, stacklevel=1)
    answers = [Answer(o.probabilities, o.method, reasoning=o.reasoning) for o in outcomes]
    return Evaluation(items, answers)


def _guarded(load: Callable[[], LanguageModel]) -> Callable[[], LanguageModel]:
    def guarded() -> LanguageModel:
        try:
            return load()
        except Exception as error:
            raise _LoadError(error) from None

    return guarded


def _answer(
    session: Session, items: Sequence[Item], batch: range, progress: Progress | None
) -> list[Outcome]:
    start = time.perf_counter()
    try:
        named = [("the story", items[index].problem) for index in batch]
        answered = session.solve_and_count(named, progress)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # whatever it is, a long run must outlive one item
        if len(batch) > 1:
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return [outcome for half in halves for outcome in _answer(session, items, half, None)]
        blank = Answer(dict.fromkeys(items[batch[0]].choices, 0.0), "failed")
        return [_outcome(batch[0], items[batch[0]], blank, 0, 0.0, str(error) or repr(error))]
    # A batch's time is shared out by tokens, with a little for each item that needed none.
    seconds = (time.perf_counter() - start) / sum(tokens + 1 for _, tokens in answered)
    return [
        _outcome(index, items[index], answer, tokens, seconds * (tokens + 1), None)
        for index, (answer, tokens) in zip(batch, answered, strict=True)
    ]


def _outcome(
    index: int, item: Item, answer: Answer, tokens: int, seconds: float, error: str | None
) -> Outcome:
    return Outcome(
        index=index,
        id=item.id,
        group=item.group,
        story=hashlib.sha256(item.story[:_STORY_OPENING].encode()).hexdigest()[:12],
        answer=item.answer,
        predicted=answer.answer,
        correct=answer.answer == item.answer,
        probabilities=answer.probabilities,
        method=answer.method,
        reasoning=list(answer.reasoning),
        unread=sum(sentence.role == UNREAD for sentence in answer.reading),
        tokens=tokens,
        seconds=round(seconds, 6),
        error=error,
    )
