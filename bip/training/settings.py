"""How to train."""

from dataclasses import dataclass

from bip.models.errors import ModelError, require_positive


@dataclass(frozen=True)
class Training:
    """A step accumulates so many passes of up to 512 tokens. `steps` outranks `epochs`.

    `validation` is the share of stories or episodes that is held out. `remat` recomputes each
    block on the way back, which saves memory and costs a third more time.
    """

    rank: int = 16
    learning_rate: float = 1e-3
    epochs: float = 1.0
    steps: int | None = None
    accumulate: int = 2
    validation: float = 0.05
    remat: bool = False
    save_every: int = 25

    def __post_init__(self) -> None:
        sizes = {k: v for k, v in vars(self).items() if k not in ("validation", "remat")}
        require_positive(**{name: value for name, value in sizes.items() if value is not None})
        if not 0 <= self.validation < 1:
            raise ModelError(f"validation must be at least 0 and under 1, not {self.validation}")
