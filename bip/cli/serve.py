"""`bip serve`."""

import json
from contextlib import suppress
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.models.lm import DEFAULT_MODEL


def serve(
    port: Annotated[
        int, typer.Option(metavar="P", help="On 127.0.0.1; 0 takes a free one.")
    ] = 8000,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: Annotated[int, typer.Option(hidden=True)] = 0,  # each request carries its own
    as_json: options.Json = False,
) -> None:
    """Serve the workbench: stories, posteriors and the trainer, in a browser."""

    def announce(url: str) -> None:
        typer.echo(json.dumps({"url": url}) if as_json else f"Serving at {url} (Ctrl+C stops it)")

    with suppress(KeyboardInterrupt):
        bip.serve(port, model=model, adapter=adapter, on_start=announce)
