"""The error for a model that cannot be loaded, or cannot do what it is asked."""

import math


class ModelError(ValueError):
    """A cause and, where there is one, what to do about it."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        if hint:
            self.add_note(f"hint: {hint}")


def require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < math.inf:
            raise ModelError(f"{name.replace('_', ' ')} must be above zero, not {value}")
