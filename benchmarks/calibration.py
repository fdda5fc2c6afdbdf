"""Fit the likelihood temperature: the value that makes the dev answers most probable."""

import numpy as np
from common import ROOT, add_bigtom_options, backward_dev_items, parser, report

import bip
from bip.models.lm import DEFAULT_MODEL


def log_posteriors(evaluation: bip.Evaluation, temperature: float) -> list[np.ndarray]:
    """Under a flat prior, with no alternatives, the temperature only scales the log-posterior."""
    scaled = [np.log(list(a.probabilities.values())) / temperature for a in evaluation.answers]
    return [scores - np.logaddexp.reduce(scores) for scores in scaled]


def log_loss(evaluation: bip.Evaluation, temperature: float) -> float:
    scored = zip(evaluation.items, log_posteriors(evaluation, temperature), strict=True)
    return -float(np.mean([scores[item.choices.index(item.answer)] for item, scores in scored]))


def main() -> None:
    arguments = parser(__doc__, DEFAULT_MODEL)
    add_bigtom_options(arguments)
    options = arguments.parse_args()
    sets = {
        "bigtom": backward_dev_items(options),
        "everyday": bip.load_items(ROOT / "bip/examples/everyday.jsonl", limit=options.limit),
    }
    model, policy = bip.load_model(options.model), bip.Policy(temperature=1.0)
    runs = {name: bip.evaluate(items, model=model, policy=policy) for name, items in sets.items()}
    fitted = min(
        np.geomspace(0.2, 20, 400), key=lambda t: sum(log_loss(r, t) for r in runs.values())
    )
    figures = {"temperature": float(fitted)}
    for name, run in runs.items():
        confidence = np.mean([np.exp(scores.max()) for scores in log_posteriors(run, fitted)])
        figures |= {f"{name}_accuracy": run.accuracy, f"{name}_confidence": float(confidence)}
    report(figures, options.json)


if __name__ == "__main__":
    main()
