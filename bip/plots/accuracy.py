"""Accuracies side by side, with their intervals."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure


def plot_accuracies(
    methods: Sequence[str],
    groups: Mapping[str, Sequence[tuple[float, float, float]]],
    title: str,
    chance: float,
) -> Figure:
    """Each group has an (accuracy, low, high) for each method."""
    figure = Figure(figsize=(8, 4), dpi=150, layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(groups)
    for index, (name, figures) in enumerate(groups.items()):
        accuracy, low, high = np.array(figures).T
        places = np.arange(len(methods)) + (index + 0.5) * width - 0.4
        errors = np.abs([accuracy - low, high - accuracy])
        axes.bar(places, accuracy, width, yerr=errors, capsize=3, label=name)
    axes.axhline(chance, color="grey", linestyle=":", label="chance")
    axes.set_xticks(range(len(methods)), methods)
    axes.set(ylabel="accuracy, with its 95% interval", ylim=(0, 1))
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(groups) + 1, frameon=False)
    return figure
