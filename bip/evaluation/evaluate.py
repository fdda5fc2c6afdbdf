"""Answering every item of a set."""

from collections.abc import Iterable
from pathlib import Path

from bip.evaluation.accuracy import Evaluation
from bip.evaluation.run_file import recorded, run_header
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model
from bip.policies.worlds import AnyPolicy
from bip.reasoning.methods import Solver
from bip.reasoning.sampled import Reasoning
from bip.scenarios.parameters import ParameterSource, as_parameters, behaviour
from bip.scoring import Progress
from tom_tasks.datasets import Item, load_items
from tom_tasks.errors import InputError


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
    """Answer some items, or all of a benchmark or a file, and write the run to `out`."""
    items = load_items(items) if isinstance(items, str | Path) else list(items)
    if not items:
        raise InputError("there are no items to evaluate")
    solver = Solver(
        method, behaviour(policy, as_parameters(parameters)), reasoning or Reasoning(), seed
    )
    named = [(f"item {item.id or i + 1}", item.problem) for i, item in enumerate(items)]
    model = as_model(model)
    answers = solver.solve(model, named, progress)
    if out is not None:
        answers = recorded(Path(out), run_header(items, model, solver), items, answers)
    return Evaluation(items, list(answers))
