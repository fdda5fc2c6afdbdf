"""Options that several commands share, and what they turn into."""

import gc
import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bip
from bip.models.errors import require_known
from tom_tasks.errors import InputError

if TYPE_CHECKING:
    from bip.models.lm.language_model import LanguageModel
    from bip.policies.worlds import AnyPolicy

FIGURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Model = Annotated[str, typer.Option(metavar="HUB_ID_OR_FOLDER", help="The language model.")]
Adapter = Annotated[Path | None, typer.Option(metavar="DIR", help="A LoRA adapter, from PEFT.")]
Seed = Annotated[int, typer.Option(help="For whatever is sampled.")]
Source = Annotated[
    str,
    typer.Argument(
        metavar="DATASET_OR_FILE",
        help="bigtom, mmtom, tomi, hitom, muma, simpletom, exploretom, foodtrucks, or a file.",
    ),
]
Data = Annotated[
    Path | None, typer.Option(help="A local copy of the data set. Skips the checksum.")
]
Split = Annotated[str, typer.Option(metavar="dev|test|all", help="Of a data set.")]
Only = Annotated[str | None, typer.Option(metavar="GLOB", help="Groups to keep.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="Keep the first N items.")]
Coordinator = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT|auto", help="Share the work among several processes."),
]
Processes = Annotated[int | None, typer.Option(metavar="N", help="How many processes there are.")]
ProcessId = Annotated[int | None, typer.Option(metavar="I", help="This one's number, from 0.")]
Method = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="auto, inverse, direct, simtom, symbolic; or to reason first: cot, power-low,"
        " power-high, anneal, smc, vote.",
    ),
]
MaxNewTokens = Annotated[int, typer.Option(metavar="N", help="The longest text to sample.")]
Blocks = Annotated[int, typer.Option(metavar="B", help="Stages in which a chain's text grows.")]
Steps = Annotated[int, typer.Option(metavar="S", help="Metropolis-Hastings steps in a block.")]
Particles = Annotated[int, typer.Option(metavar="N", help="For smc.")]
Memory = Annotated[float, typer.Option(metavar="GB", help="For sampling, beyond the weights.")]
Read = Annotated[
    str,
    typer.Option(
        metavar="scored|generated", help="Score the choices, or read the answer that was written."
    ),
]
Prompts = Annotated[
    list[str] | None,
    typer.Option(
        "--prompt",
        metavar="TEMPLATE",
        help='Replace the prompts, as in "{context} {mind} So {action}". Repeat it to pool them.',
    ),
]
Temperature = Annotated[
    float | None, typer.Option(help="Divides the log-likelihood. By default, the fitted value.")
]
PolicyName = Annotated[
    str | None,
    typer.Option(
        "--policy", metavar="planner|language|mixed", help="In a world; by default, the planner."
    ),
]
Parameters = Annotated[Path | None, typer.Option(metavar="FILE", help="From `bip fit`.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the result: .png, .svg or .pdf.")
]


def given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def make_policy(name: str | None, prompts: list[str] | None) -> "AnyPolicy":
    from bip.policies import Mixture, Planner, Policy

    language = Policy(prompts) if prompts else Policy()
    named: dict[str, AnyPolicy] = {
        "planner": Planner(),
        "language": language,
        "mixed": Mixture(language=language),
    }
    if name is None:
        return Mixture(language=language, share=0.0)
    return named[require_known(name, named, "policy")]


def make_parameters(path: Path | None, **flags: float | None) -> "bip.Parameters":
    """The flags outrank the file."""
    from bip.scenarios.parameters import as_parameters
    from tom_tasks.files import Record

    set_here = given(**flags)
    stored = as_parameters(path).model_dump()
    for own in stored["agents"].values():
        own.update(dict.fromkeys(own.keys() & set_here.keys()))
    return Record(stored | set_here).validate(bip.Parameters)


def keep_compiled_code() -> None:
    from bip.models.lm import compiling
    from tom_tasks.datasets.download import cache_folder

    compiling.keep_compiled_code(cache_folder())


def open_model(source: str, adapter: Path | None) -> "LanguageModel":
    return model_when_needed(source, adapter)()


def model_when_needed(source: str, adapter: Path | None) -> Callable[[], "LanguageModel"]:
    from bip.models.lm.language_model import Deferred

    keep_compiled_code()
    # The libraries' objects live to the end; collecting among them would delay the exit.
    gc.freeze()
    return Deferred(source, adapter)


def join_processes(coordinator: str | None, processes: int | None, process_id: int | None) -> bool:
    """Whether this process is the one that prints. "auto" leaves it to JAX, as under Slurm."""
    if coordinator is None and processes is None and process_id is None:
        return True
    import jax

    if coordinator != "auto" and not (coordinator and 0 <= (process_id or 0) < (processes or 0)):
        hint = "give --coordinator HOST:PORT, --processes N and a --process-id from 0 to N - 1"
        raise InputError("the processes are not fully described", hint)
    try:
        address = None if coordinator == "auto" else coordinator
        jax.distributed.initialize(address, processes, process_id)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"the processes could not be joined: {error}") from None
    # Gloo, which joins CPUs, greets on the process's stdout. Only results belong there.
    sys.stdout = os.fdopen(os.dup(1), "w", errors="replace")
    os.dup2(2, 1)
    return jax.process_index() == 0


def check_output(path: Path | None, suffixes: Collection[str], *inputs: Path | None) -> None:
    """Refuse now what would fail after the work, or overwrite its input."""
    if path is None:
        return
    place = str(path)
    if path.suffix.lower() not in suffixes or path.is_dir():
        hint = f"give a file that ends in {', '.join(suffixes)}"
        raise InputError("this cannot be written", hint, place=place)
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError("its folder is missing or read-only", "choose another", place=place)
    if path.exists() and any(
        source and source.exists() and path.samefile(source) for source in inputs
    ):
        raise InputError("this is the input file", "choose another name", place=place)
