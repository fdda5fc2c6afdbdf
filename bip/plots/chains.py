"""Diagnostics of Metropolis-Hastings chains."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from matplotlib.figure import Figure


def plot_chains(chains: Sequence[Float[np.ndarray, "step column"]]) -> Figure:
    """The columns are the temperature, whether a step was accepted, log-prob and length."""
    figure = Figure(figsize=(8, 8), dpi=150, layout="constrained")
    panels = figure.subplots(4, 1, sharex=True)
    for chain in chains:
        temperature, accepted, log_prob, length = chain.T
        steps = np.arange(1, len(chain) + 1)
        lines = (log_prob, length, accepted.cumsum() / steps, temperature)
        for axes, line in zip(panels, lines, strict=True):
            axes.plot(steps, line, drawstyle="steps-post", alpha=0.8)
    labels = ("log-prob (nats)", "tokens", "accepted so far", "temperature")
    for axes, label in zip(panels, labels, strict=True):
        axes.set_ylabel(label)
        axes.spines[["top", "right"]].set_visible(False)
    panels[2].set_ylim(0, 1.05)
    panels[-1].set_xlabel("step")
    return figure
