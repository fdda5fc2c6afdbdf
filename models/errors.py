"""The error for a model that cannot be loaded, or cannot do what it is asked."""


class ModelError(ValueError):
    """A cause and, where there is one, what to do about it."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        if hint:
            self.add_note(f"hint: {hint}")
