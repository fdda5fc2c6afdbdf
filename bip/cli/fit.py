"""`bip fit`."""

from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL
from tom_tasks.errors import InputError


def fit(
    file: Annotated[Path, typer.Argument(help="Episodes, as `infer` takes them; or ratings.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PARAMETERS", help="Save them as .json, for `infer`.")
    ] = None,
    scenarios: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The scenarios that were rated, by id.")
    ] = None,
    free: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="rationality, temperature, language_share, lapse, priors or switch; repeat it."
            " By default, all that apply but switch. With none, nothing is fitted.",
        ),
    ] = None,
    method: Annotated[str, typer.Option(metavar="auto|nuts|svi|map", help="How to fit.")] = "auto",
    folds: Annotated[int, typer.Option(metavar="K", help="For cross-validation; 0 skips it.")] = 5,
    plot: options.Plot = None,
    policy_name: options.PolicyName = None,
    prompts: options.Prompts = None,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Fit rationality, temperature, lapse and priors to episodes, or to people's ratings."""
    options.check_output(out, (".json",), file, scenarios)
    options.check_output(plot, options.FIGURES)
    options.keep_compiled_code()

    from bip.fitting.ratings import holds_ratings

    has_ratings = scenarios is not None or holds_ratings(file)
    if plot and not has_ratings:
        raise InputError("--plot draws ratings, and these are episodes", place=str(file))
    names = free and [name for given in free for name in given.replace(",", " ").split()]
    with progress_bar() as progress:
        result = bip.fit(
            *((scenarios, file) if has_ratings else (file,)),
            free=[] if names == ["none"] else names,
            method=method,
            folds=folds,
            policy=options.make_policy(policy_name, prompts),
            model=options.model_when_needed(model, adapter),
            seed=seed,
            progress=progress,
        )
    if out:
        result.parameters.save(out)
    if plot:
        result.plot(plot)
    show(result, as_json)
