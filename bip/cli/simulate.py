"""`bip simulate`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import show


def simulate(
    scenario: Annotated[Path, typer.Argument(metavar="SCENARIO", help="A YAML or JSON file.")],
    steps: Annotated[int | None, typer.Option(metavar="N", help="The most steps to run.")] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="D", help="How deeply agents simulate each other.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """From states of mind to what agents do, with the reason for each action."""
    show(bip.simulate(scenario, steps=steps, depth=depth), as_json)
