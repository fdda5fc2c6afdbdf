"""`bip report`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import show


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN.jsonl...", help="From `bip eval`.")],
    plot: options.Plot = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE.md", help="The tables.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="A row a group.")] = None,
    as_json: options.Json = False,
) -> None:
    """Accuracy, calibration and cost of some runs, and how they compare."""
    for path, suffixes in ((plot, options.FIGURES), (markdown, (".md",)), (csv, (".csv",))):
        options.check_output(path, suffixes, *runs)
    result = bip.report(runs)
    if plot:
        result.plot(plot)
    if markdown:
        markdown.write_text(result.to_markdown(), encoding="utf-8")
    if csv:
        result.to_csv(csv)
    show(result, as_json)
