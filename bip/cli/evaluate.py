"""`bip eval`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL


def evaluate(
    source: Annotated[
        str, typer.Argument(metavar="DATASET_OR_FILE", help="bigtom, or a file of items.")
    ],
    data: Annotated[
        Path | None, typer.Option(help="A local copy of the data set. Skips the checksum.")
    ] = None,
    split: Annotated[str, typer.Option(metavar="dev|test|all", help="Of a data set.")] = "all",
    only: Annotated[str | None, typer.Option(metavar="GLOB", help="Groups to keep.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Keep the first N items.")] = None,
    method: options.Method = "auto",
    out: Annotated[
        Path | None, typer.Option(metavar="RUN.jsonl", help="Write every answer here.")
    ] = None,
    prompts: options.Prompts = None,
    temperature: options.Temperature = None,
    max_new_tokens: options.MaxNewTokens = 512,
    blocks: options.Blocks = 16,
    steps: options.Steps = 10,
    particles: options.Particles = 16,
    read: options.Read = "scored",
    memory: options.Memory = 4.0,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Accuracy, with its interval, on a benchmark or a file of items."""
    items = bip.load_items(source, data=data, split=split, only=only, limit=limit)
    options.check_output(out, (".jsonl",), Path(source), data)

    from bip.reasoning.methods import require_method

    require_method(method)
    policy = options.make_policy(prompts, temperature)
    reasoning = bip.Reasoning(max_new_tokens, blocks, steps, particles, read, memory)
    loaded = options.open_model(model, adapter)
    with progress_bar() as progress:
        evaluation = bip.evaluate(
            items,
            method=method,
            model=loaded,
            policy=policy,
            reasoning=reasoning,
            out=out,
            seed=seed,
            progress=progress,
        )
    show(evaluation, as_json)
