"""People's mean ratings against a model's predictions."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure


def plot_ratings(panels: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Figure:
    figure = Figure(figsize=(4.2 * len(panels), 4), dpi=150, layout="constrained")
    (row,) = figure.subplots(1, len(panels), squeeze=False)
    for axes, (title, (predicted, rated)) in zip(row, panels.items(), strict=True):
        axes.scatter(predicted, rated, s=16, alpha=0.6, linewidths=0)
        axes.set_title(title, loc="left")
        axes.set(xlabel="model", ylabel="mean rating")
        axes.spines[["top", "right"]].set_visible(False)
    return figure
