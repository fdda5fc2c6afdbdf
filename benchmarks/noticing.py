"""Fit the weights with which `bip.reasoning.noticing` judges choices, on BigToM's dev split."""

import numpy as np
from common import add_bigtom_options, parser, report
from scipy.optimize import minimize

import bip
from bip.models.lm import DEFAULT_MODEL
from bip.plans import run_plans
from bip.reasoning.noticing import FEATURES, plan_features
from tom_tasks.language.noticing import read_turn
from tom_tasks.language.questions import read_question

RIDGE = 0.1


def main() -> None:
    arguments = parser(__doc__, DEFAULT_MODEL)
    add_bigtom_options(arguments)
    options = arguments.parse_args()
    items = bip.load_items(
        "bigtom", data=options.data, split="dev", only="0_forward_*", limit=options.limit
    )
    cases, plans = [], []
    for item in items:
        question = read_question(item.question, item.choices, item.story)
        turn = read_turn(item.story, question.agent)
        if turn and turn.is_noticed is not None:
            kind = "action" if question.topic == "action" else "belief"
            cases.append((f"{kind}, {turn.is_noticed}", item.choices.index(item.answer)))
            plans.append((str(item.id), plan_features(item.problem, question, turn)))
    margins: dict[str, list[np.ndarray]] = {}
    for (kind, right), features in zip(cases, run_plans(options.model, plans), strict=True):
        margins.setdefault(kind, []).append(features[right] - features[1 - right])
    report({"features": FEATURES} | {k: fit(np.array(m)) for k, m in margins.items()}, options.json)


def fit(margins: np.ndarray) -> dict[str, object]:
    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, -margins @ weights).sum() + RIDGE * weights @ weights

    weights = minimize(loss, np.zeros(len(FEATURES))).x
    return {"weights": weights.round(2).tolist(), "accuracy": float((margins @ weights > 0).mean())}


if __name__ == "__main__":
    main()
