"""`bip eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL
from tom_tasks.errors import InputError


def evaluate(
    source: options.Source,
    data: options.Data = None,
    split: options.Split = "all",
    only: options.Only = None,
    limit: options.Limit = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Keep N items, drawn the same way every time.")
    ] = None,
    method: options.Method = "auto",
    out: Annotated[
        Path | None, typer.Option(metavar="RUN.jsonl", help="Write the run here, or resume it.")
    ] = None,
    plot: options.Plot = None,
    policy_name: options.PolicyName = None,
    parameters: options.Parameters = None,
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
    coordinator: options.Coordinator = None,
    processes: options.Processes = None,
    process_id: options.ProcessId = None,
    as_json: options.Json = False,
) -> None:
    """Accuracy, with its interval, on a benchmark or a file of items."""
    if source.lower() == "foodtrucks":
        given: dict[str, object] = {"--only": only, "--limit": limit, "--out": out}
        given |= {"--sample": sample, "--coordinator": coordinator}
        given |= {"--policy": policy_name, "--parameters": parameters}
        given |= {"--prompt": prompts, "--temperature": temperature}
        given |= {"--split": split != "all", "--method": method not in ("auto", "inverse")}
        if unused := [flag for flag, value in given.items() if value]:
            raise InputError(f"{unused[0]} does not apply to foodtrucks", "leave it out")
        return _foodtrucks(data, plot, seed, as_json)
    if plot:
        raise InputError("--plot draws the ratings of foodtrucks", "leave it out")
    items = bip.load_items(source, data=data, split=split, only=only, limit=limit, sample=sample)
    options.check_output(out, (".jsonl",), Path(source), data)

    from bip.reasoning.methods import require_method

    require_method(method)
    is_first = options.join_processes(coordinator, processes, process_id)
    policy = options.make_policy(policy_name, prompts)
    fitted = options.make_parameters(parameters, temperature=temperature)
    reasoning = bip.Reasoning(max_new_tokens, blocks, steps, particles, read, memory)
    loaded = options.model_when_needed(model, adapter)
    with progress_bar() as progress:
        evaluation = bip.evaluate(
            items,
            method=method,
            model=loaded,
            policy=policy,
            parameters=fitted,
            reasoning=reasoning,
            out=out,
            seed=seed,
            progress=progress,
        )
    if is_first:
        show(evaluation, as_json)


def _foodtrucks(data: Path | None, plot: Path | None, seed: int, as_json: bool) -> None:
    from bip.evaluation.foodtrucks import evaluate_foodtrucks, foodtrucks_dict

    options.check_output(plot, options.FIGURES)
    options.keep_compiled_code()
    result = evaluate_foodtrucks(data, seed=seed)
    if plot:
        result.plot(plot)
    typer.echo(json.dumps(foodtrucks_dict(result)) if as_json else str(result))
