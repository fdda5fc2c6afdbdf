"""`bip infer`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL
from tom_tasks.errors import InputError


def infer(
    scenario: Annotated[Path, typer.Argument(help="YAML or JSON; CSV or JSON Lines for a batch.")],
    plot: options.Plot = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A row for each scenario and hypothesis: .csv or .jsonl."
        ),
    ] = None,
    propose: Annotated[
        int, typer.Option(metavar="N", help="Goals, or beliefs, to propose where none are listed.")
    ] = 3,
    policy_name: options.PolicyName = None,
    parameters: options.Parameters = None,
    rationality: Annotated[
        float | None, typer.Option(help="Of the planner: 0 acts at random, inf never errs.")
    ] = None,
    lapse: Annotated[float | None, typer.Option(help="The chance of a random action.")] = None,
    switch: Annotated[
        float | None, typer.Option(help="The chance, at each step, of drawing a goal again.")
    ] = None,
    prompts: options.Prompts = None,
    temperature: options.Temperature = None,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """P(goal, belief | actions) for a scenario or a batch of them."""
    from bip.scenarios.files import scenario_name, write_rows

    scenarios = bip.load_scenarios(scenario)
    options.check_output(plot, options.FIGURES)
    options.check_output(out, (".csv", ".jsonl"), scenario)
    if plot and len(scenarios) > 1:
        hint = "use --out for a batch"
        raise InputError("--plot draws one scenario, not several", hint, place=str(scenario))
    options.keep_compiled_code()
    flags = {
        "rationality": rationality,
        "temperature": temperature,
        "lapse": lapse,
        "switch": switch,
    }
    with progress_bar() as progress:
        posteriors = bip.infer_many(
            scenarios,
            policy=options.make_policy(policy_name, prompts),
            parameters=options.make_parameters(parameters, **flags),
            model=options.model_when_needed(model, adapter),
            propose=propose,
            seed=seed,
            progress=progress,
        )
    named = {scenario_name(scenarios[i], i): posterior for i, posterior in enumerate(posteriors)}
    rows = bip.hypothesis_rows(named)
    if out:
        write_rows(rows, out)
    if plot:
        posteriors[0].plot(plot)
    # A table of one row is still a batch, so that a script sees the same keys at any size.
    if len(scenarios) == 1 and scenario.suffix.lower() in (".yaml", ".yml", ".json"):
        show(posteriors[0], as_json)
    elif as_json:
        results = [{"id": name, **posterior.to_dict()} for name, posterior in named.items()]
        typer.echo(json.dumps({"n": len(results), "scenarios": results, "rows": rows}))
    else:
        from bip.plots.tables import as_text, rows_table

        typer.echo(as_text([rows_table(rows)]))
