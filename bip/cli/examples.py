"""`bip examples`."""

import json
from pathlib import Path

import typer

from bip.cli import options


def examples(as_json: options.Json = False) -> None:
    """List the scenarios and item files that come with bip."""
    paths = sorted(map(str, (Path(__file__).parents[1] / "examples").iterdir()))
    typer.echo(json.dumps({"examples": paths}) if as_json else "\n".join(paths))
