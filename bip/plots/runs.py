"""Several runs' accuracy by group, and their calibration."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure


def plot_runs(
    accuracies: Mapping[str, Mapping[str, Sequence[float]]],
    curves: Mapping[str, Sequence[Sequence[float]]],
) -> Figure:
    """By run: each group's (accuracy, low, high), and each bin's (confidence, accuracy, n)."""
    groups = list(dict.fromkeys(group for own in accuracies.values() for group in own))
    height = max(3.6, 1.2 + len(groups) * (0.16 + 0.1 * len(accuracies)))
    figure = Figure(figsize=(10, min(height, 60)), dpi=150, layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    handles = []
    for index, (name, own) in enumerate(accuracies.items()):
        accuracy, low, high = np.array(list(own.values())).T
        rows = np.array([groups.index(g) for g in own]) + 0.7 * (
            (index + 0.5) / len(accuracies) - 0.5
        )
        errors = np.abs([accuracy - low, high - accuracy])
        handles.append(left.errorbar(accuracy, rows, xerr=errors, fmt="o", markersize=4))
        confidence, observed, sizes = np.array(curves[name]).T
        right.plot(confidence, observed, linewidth=1)
        right.scatter(confidence, observed, 8 + 120 * sizes / sizes.sum(), clip_on=False)
    left.set_yticks(range(len(groups)), groups, parse_math=False)
    left.set(
        xlabel="accuracy, with its 95% interval", xlim=(0, 1.02), ylim=(len(groups) - 0.5, -0.5)
    )
    right.plot([0, 1], [0, 1], ":", color="grey")
    right.set(xlabel="confidence", ylabel="accuracy", xlim=(0, 1), ylim=(0, 1), aspect=1)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend(handles, accuracies, loc="outside lower center", ncols=4, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
