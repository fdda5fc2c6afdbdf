"""A training run's losses."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure


def plot_loss(losses: Sequence[float], validation: Mapping[int, float]) -> Figure:
    figure = Figure(figsize=(6, 3.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.plot(range(1, len(losses) + 1), losses, linewidth=1, alpha=0.7, label="training")
    if validation:
        axes.plot(list(validation), list(validation.values()), "o-", label="held out")
    axes.set(xlabel="step", ylabel="nats a scored token", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure
