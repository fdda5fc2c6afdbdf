"""What samplers return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Step(NamedTuple):
    """One Metropolis-Hastings step, and the chain's state after it."""

    temperature: float
    accepted: bool
    log_prob: float
    length: int


Watch = Callable[[str, Step], None]
"""Called with a chain's text after each of its steps."""


@dataclass(frozen=True)
class Sample:
    """A continuation. `tokens` has its end token, if any; `log_prob` is the model's, untempered."""

    kind: ClassVar[str]
    text: str
    tokens: tuple[int, ...]
    log_prob: float
    steps: tuple[Step, ...] = field(default=(), repr=False)
    log_normaliser: float | None = None  # SMC's estimate of log sum p^alpha

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "tokens": list(self.tokens),
            "log_prob": self.log_prob,
            "steps": [step._asdict() for step in self.steps],
            "log_normaliser": self.log_normaliser,
        }


class Drawn(Sample):
    """A random draw, from a distribution that stays fixed while the sampler runs."""

    kind = "draw"


class Optimum(Sample):
    """The result of a search for a likely text. It is not a draw from any distribution."""

    kind = "optimum"


def plot_steps(samples: Sequence[Sample], path: str | Path | None = None) -> "Figure":
    """Each chain's log-prob, acceptance rate and temperature over its steps."""
    import numpy as np

    from bip.plots.chains import plot_chains

    figure = plot_chains([np.array(sample.steps, float) for sample in samples if sample.steps])
    if path is not None:
        figure.savefig(path)
    return figure
