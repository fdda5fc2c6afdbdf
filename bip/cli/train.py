"""`bip train`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL
from bip.training.settings import Training


def train(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Items; or labelled episodes or chat logs.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the adapter. A run there resumes.")],
    rank: Annotated[int, typer.Option(help="Of the LoRA factors.")] = Training.rank,
    learning_rate: Annotated[float, typer.Option(help="At its peak.")] = Training.learning_rate,
    epochs: Annotated[float, typer.Option(help="Passes over the file.")] = Training.epochs,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Instead of epochs.")] = None,
    accumulate: Annotated[
        int, typer.Option(metavar="N", help="Passes of 512 tokens in a step.")
    ] = Training.accumulate,
    validation: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the stories, held out.")
    ] = Training.validation,
    remat: Annotated[bool, typer.Option("--remat", help="Save memory, at a cost in time.")] = False,
    save_every: Annotated[
        int, typer.Option(metavar="N", help="Steps between checkpoints.")
    ] = Training.save_every,
    model: options.Model = DEFAULT_MODEL,
    adapter: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from this one.")
    ] = None,
    seed: options.Seed = 0,
    coordinator: options.Coordinator = None,
    processes: options.Processes = None,
    process_id: options.ProcessId = None,
    as_json: options.Json = False,
) -> None:
    """Fine-tune a LoRA adapter to answer questions, or to be the policy."""
    settings = Training(
        rank, learning_rate, epochs, steps, accumulate, validation, remat, save_every
    )
    is_first = options.join_processes(coordinator, processes, process_id)
    base = options.model_when_needed(model, None)
    with progress_bar() as progress:
        trained = bip.train(
            file, out, settings, model=base, adapter=adapter, seed=seed, progress=progress
        )
    if is_first:
        show(trained, as_json)
