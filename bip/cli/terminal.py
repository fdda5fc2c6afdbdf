"""Results on stdout; progress, warnings and errors on stderr."""

import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from bip.models.errors import ModelError
from tom_tasks.errors import InputError


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Bad input ends with exit status 2 and no traceback."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: _say(f"warning: {message}")
        try:
            yield
        except (InputError, ModelError, OSError) as error:
            for line in (f"error: {error}", *getattr(error, "__notes__", ())):
                _say(line)
            sys.exit(2)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if console.is_terminal:
        with Progress(console=console, transient=True) as bar:
            task = bar.add_task("working", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    tenths_shown = 0

    def log_tenths(done: int, total: int) -> None:
        nonlocal tenths_shown
        if 10 * done // total != tenths_shown:
            tenths_shown = 10 * done // total
            _say(f"working: {done / total:.0%}")

    yield log_tenths


def show(result: Any, as_json: bool) -> None:
    typer.echo(json.dumps(result.to_dict(), allow_nan=False) if as_json else str(result))


def _say(line: str) -> None:
    from bip.plots.tables import printable

    typer.echo(printable(line), err=True)
