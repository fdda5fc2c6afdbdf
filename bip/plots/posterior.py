"""Marginal posteriors, and how they moved with each action."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from jaxtyping import Float
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bip.plots.tables import printable

_MOST_VALUES = 10  # as many as there are colours

Course = tuple[Sequence[str], Float[np.ndarray, "time+1 value"]]


def plot_marginals(courses: Mapping[str, Course]) -> Figure:
    """A row for each latent: its posterior as bars, and each value's line from the prior on."""
    heights = [1.3 + 0.45 * min(len(labels), _MOST_VALUES) for labels, _ in courses.values()]
    figure = Figure(figsize=(10, sum(heights)), dpi=150, layout="constrained")
    rows = figure.subplots(len(courses), 2, squeeze=False, height_ratios=heights)
    for (name, (labels, course)), (bars, lines) in zip(courses.items(), rows, strict=True):
        shown = np.sort(np.argsort(-course[-1], kind="stable")[:_MOST_VALUES])
        part = f" (the likeliest {len(shown)} of {len(labels)})" if len(shown) < len(labels) else ""
        bars.set_title(printable(name) + part, loc="left", parse_math=False)
        _draw_bars(bars, [labels[index] for index in shown], course[:, shown])
        lines.plot(course[:, shown], marker="o", markersize=4, clip_on=False)
        lines.set(xlabel="actions seen", ylabel="probability", ylim=(0, 1))
        lines.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        for axes in (bars, lines):
            axes.spines[["top", "right"]].set_visible(False)
    return figure


def _draw_bars(
    axes: Axes, labels: Sequence[str], course: Float[np.ndarray, "time+1 value"]
) -> None:
    places = np.arange(len(labels))
    bars = axes.barh(places, course[-1], height=0.6, color=[f"C{place}" for place in places])
    axes.bar_label(bars, fmt="%.2f", padding=4)
    axes.plot(course[0], places, "k|", markersize=14)
    wrapped = [textwrap.fill(printable(label), 42, max_lines=3) for label in labels]
    axes.set_yticks(places, wrapped, parse_math=False)
    axes.set(
        xlabel="posterior (the tick marks the prior)", xlim=(0, 1.1), ylim=(len(labels) - 0.5, -0.5)
    )
