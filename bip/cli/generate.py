"""`bip generate`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL


def _size(meaning: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="N", help=meaning)


def generate(
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="Write here, or resume it.")],
    domains: Annotated[
        list[str] | None,
        typer.Option("--domain", metavar="NAME_OR_FILE", help="Repeat it. By default, all twelve."),
    ] = None,
    count: Annotated[int | None, _size("Items to write; by default, 1000.")] = None,
    scenarios: Annotated[int | None, _size("Or so many whole scenarios.")] = None,
    split: Annotated[
        str, typer.Option(metavar="train|test|all", help="They share no skeleton.")
    ] = "train",
    wording: Annotated[
        str, typer.Option(metavar="templates|model", help="Who words the stories.")
    ] = "templates",
    characters: Annotated[int | None, _size("At least so many.")] = None,
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="KIND", help="Must occur: move, spy, lie, tell, plan..."),
    ] = None,
    false_beliefs: Annotated[int | None, _size("At least so many, of that order.")] = None,
    order: Annotated[int | None, _size("Of the false beliefs.")] = None,
    length: Annotated[int | None, _size("The most actions after the opening.")] = None,
    hard: Annotated[
        bool, typer.Option("--hard", help="Search for what the model gets wrong.")
    ] = False,
    k: Annotated[int | None, _size("Actions that a node of the search adds.")] = None,
    neighbours: Annotated[int | None, _size("Nodes scored at each expansion.")] = None,
    budget: Annotated[int | None, _size("The most questions to put to the model.")] = None,
    episodes: Annotated[
        bool, typer.Option("--episodes", help="Simulated agents' episodes, to train a policy on.")
    ] = False,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Write stories with questions that the simulator has answered."""
    options.check_output(out, (".jsonl",))
    wanted = options.given(characters=characters, false_beliefs=false_beliefs, order=order)
    wanted |= options.given(length=length, actions=actions and ("move", *actions))
    searching = options.given(k=k, neighbours=neighbours, budget=budget)
    with progress_bar() as progress:
        generated = bip.generate(
            out,
            count=count,
            scenarios=scenarios,
            domains=domains or (),
            split=split,
            interest=bip.Interest(**wanted) if wanted else None,
            wording=wording,
            search=bip.Search(**searching) if hard or searching else None,
            episodes=episodes,
            model=options.model_when_needed(model, adapter),
            seed=seed,
            progress=progress,
        )
    show(generated, as_json)
