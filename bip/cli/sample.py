"""`bip sample`."""

import json
import pkgutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar
from bip.models.lm import DEFAULT_MODEL
from tom_tasks.errors import InputError, quoted, suggest

if TYPE_CHECKING:
    from bip.sampling import Sample
    from bip.sampling.chain import Sampler

_Number = float | None
# The flags that only some methods take.
_OWN_FLAGS = {
    "greedy": (),
    "temperature": ("alpha", "temperature"),
    "power": ("alpha", "temperature", "patience"),
    "anneal": ("alpha", "temperature", "start_temperature", "patience"),
    "smc": ("alpha", "temperature", "ramp"),
}


def sample(
    prompt: Annotated[str | None, typer.Argument(help="The text to reply to.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Continue it, with no chat template.")] = False,
    method: Annotated[str, typer.Option(metavar="|".join(_OWN_FLAGS), help="Or auto.")] = "anneal",
    alpha: Annotated[_Number, typer.Option(help="The power, 1 / temperature. [default: 4]")] = None,
    temperature: Annotated[
        _Number, typer.Option("--temperature", "--end-temperature", help="Instead of --alpha.")
    ] = None,
    start_temperature: Annotated[_Number, typer.Option(help="For anneal. [default: 0.9]")] = None,
    max_new_tokens: options.MaxNewTokens = 512,
    blocks: options.Blocks = 16,
    steps: options.Steps = 10,
    patience: Annotated[
        int | None, typer.Option(help="Stop once a finished text has stood for so many steps.")
    ] = None,
    particles: options.Particles = 16,
    ramp: Annotated[int | None, typer.Option(help="Tokens over which smc's power rises.")] = None,
    samples: Annotated[int, typer.Option(metavar="K", help="Independent samples a prompt.")] = 1,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the steps.")] = None,
    prompts: Annotated[Path | None, typer.Option(metavar="FILE", help="Many prompts.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="For --prompts; run again to resume.")
    ] = None,
    grader: Annotated[
        str | None, typer.Option(metavar="MODULE:FUNCTION", help="(text, answer) to true or false.")
    ] = None,
    memory: options.Memory = 4.0,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Continue a prompt by annealing, power sampling, SMC or plain decoding."""
    method = "anneal" if method == "auto" else method
    if (prompt is None) == (prompts is None):
        raise InputError("give either a prompt or --prompts FILE")
    if (prompts is None) != (out is None) or (grader and not prompts):
        raise InputError("--prompts and --out go together, and --grader needs them")
    if plot and (prompts or method not in ("power", "anneal")):
        raise InputError("--plot draws the steps of power or anneal, for one prompt")
    options.check_output(plot, options.FIGURES)
    options.check_output(out, (".jsonl",), prompts)
    own = {"alpha": alpha, "temperature": temperature, "start_temperature": start_temperature}
    flags = {k: v for k, v in (own | {"patience": patience, "ramp": ramp}).items() if v is not None}
    sampler = _sampler(method, flags, blocks, steps, particles)
    settings: dict[str, Any] = {"grader": _function(grader)} if grader else {}
    settings |= {"samples": samples, "max_new_tokens": max_new_tokens, "raw": raw, "seed": seed}
    settings |= {"memory": memory, "model": options.open_model(model, adapter)}
    with progress_bar() as progress:
        if prompts and out:
            result = bip.run_prompts(prompts, out, sampler, progress=progress, **settings)
            text = _summary(result, out)
        else:
            drawn = bip.sample(prompt or "", sampler, progress=progress, **settings)
            result, text = {"samples": [s.to_dict() for s in drawn]}, _texts(drawn)
    if plot:
        from bip.sampling import plot_steps

        plot_steps(drawn, plot)
    typer.echo(json.dumps(result) if as_json else text)


def _sampler(method: str, flags: dict[str, Any], blocks: int, steps: int, count: int) -> "Sampler":
    from bip import sampling
    from bip.models.errors import require_positive

    if method not in _OWN_FLAGS:
        raise InputError(f"unknown method {quoted(method)}", suggest(method, _OWN_FLAGS))
    if unused := [flag for flag in flags if flag not in _OWN_FLAGS[method]]:
        raise InputError(f"{method} has no use for --{unused[0].replace('_', '-')}", "leave it out")
    if "alpha" in flags and "temperature" in flags:
        raise InputError("--alpha and --temperature set the same thing", "keep one")
    require_positive(**{flag: value for flag, value in flags.items() if flag != "ramp"})
    usual = sampling.Exponential()
    alpha = flags.get("alpha") or 1 / flags.get("temperature", usual.end)
    schedule = sampling.Exponential(flags.get("start_temperature", usual.start), 1 / alpha)
    return {
        "greedy": sampling.Greedy(),
        "temperature": sampling.Temperature(1 / alpha),
        "power": sampling.Power(alpha, blocks, steps, flags.get("patience")),
        "anneal": sampling.Anneal(schedule, blocks, steps, flags.get("patience")),
        "smc": sampling.SMC(alpha, count, flags.get("ramp", 0)),
    }[method]


def _function(name: str) -> Any:
    sys.path.append(".")  # a console script does not look in the working folder
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{name} cannot be imported: {error}", "write module:function") from None
    if not callable(function):
        raise InputError(f"{name} is not a function", "write module:function")
    return function


def _texts(drawn: "list[Sample]") -> str:
    from bip.plots.tables import printable

    return "\n\n".join(
        f"{printable(s.text)}\n[{s.kind}, {len(s.tokens)} tokens, log-prob {s.log_prob:.2f}]"
        for s in drawn
    )


def _summary(result: dict[str, Any], out: Path) -> str:
    lines = [f"{result['n']} prompts in {out}, {result['graded']} with an answer to grade by"]
    if result["graded"]:
        lines += [f"pass@{k}: {value:.1%}" for k, value in result["pass_at_k"].items()]
        interval = "{:.1%} to {:.1%}".format(*result["majority_interval"])
        lines.append(f"majority vote: {result['majority_accuracy']:.1%} ({interval})")
    return "\n".join(lines)
