"""Answering every item of a set."""

from collections.abc import Iterable
from pathlib import Path

from bip.evaluation.accuracy import Evaluation
from bip.evaluation.run_file import recorded, run_header
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model
from bip.plans import run_plans
from bip.policies import Policy
from bip.reasoning.methods import plan_answer
from bip.scoring import Progress
from tom_tasks.datasets import Item, load_items
from tom_tasks.errors import InputError


def evaluate(
    items: Iterable[Item] | str | Path,
    *,
    method: str = "auto",
    model: ModelSource = DEFAULT_MODEL,
    policy: Policy | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Answer some items, or all of a benchmark or a file, and write the run to `out`.

    The methods are exact and draw nothing, so `seed` is only recorded.
    """
    items = load_items(items) if isinstance(items, str | Path) else list(items)
    if not items:
        raise InputError("there are no items to evaluate")
    policy = policy or Policy()
    plans = [
        (f"item {item.id or number}", plan_answer(item.problem, method, policy))
        for number, item in enumerate(items, start=1)
    ]
    model = as_model(model)
    answers = run_plans(model, plans, progress)
    if out is not None:
        answers = recorded(
            Path(out), run_header(items, model, method, policy, seed), items, answers
        )
    return Evaluation(items, list(answers))
