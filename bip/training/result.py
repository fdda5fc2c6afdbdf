"""What a training run gives back."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SMOOTHED = 10  # steps


@dataclass(frozen=True, repr=False)
class Trained:
    """Losses are in nats a scored token. `validation` has the held-out loss by step."""

    adapter: Path
    objective: str
    losses: list[float]
    validation: dict[int, float]

    @property
    def steps(self) -> int:
        return len(self.losses)

    @property
    def loss(self) -> float:
        return fmean(self.losses[-_SMOOTHED:])

    def to_dict(self) -> dict[str, Any]:
        """What `bip train --json` prints."""
        figures = {"steps": self.steps, "loss": self.loss, "objective": self.objective}
        last = self.validation.get(self.steps)
        return figures | {"validation_loss": last, "adapter": str(self.adapter)}

    def plot(self, path: str | Path | None = None) -> "Figure":
        from bip.plots.loss import plot_loss

        figure = plot_loss(self.losses, self.validation)
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        held_out = [f"{loss:.3f}" for loss in self.validation.values()]
        validation = f"; held out, from {held_out[0]} to {held_out[-1]}" if held_out else ""
        return (
            f"{self.steps} steps on the {self.objective} objective."
            f" Loss from {self.losses[0]:.3f} to {self.loss:.3f}{validation}.\n"
            f"Use it with --adapter {self.adapter}"
        )
