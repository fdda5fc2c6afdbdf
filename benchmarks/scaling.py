"""How an evaluation's time, memory and compilations grow with ten times the items."""

import resource
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import jax
from common import parser, report, timed

import bip


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--items", type=int, default=192, help="in the smaller run")
    options = arguments.parse_args()
    compiled: list[str] = []

    def listen(event: str, seconds: float, **labels: Any) -> None:
        compiled.extend([event] * event.endswith("jaxpr_to_mlir_module_duration"))

    jax.monitoring.register_event_duration_secs_listener(listen)
    model, runs = bip.load_model(options.model), []
    with tempfile.TemporaryDirectory() as folder:
        bip.generate(Path(folder, "items.jsonl"), count=10 * options.items)
        items = bip.load_items(Path(folder, "items.jsonl"))
        for index, size in enumerate(
            (options.items, options.items, len(items))
        ):  # the first compiles
            out = Path(folder, f"{index}.jsonl")
            seconds, _ = timed(
                partial(bip.evaluate, items[:size], method="direct", model=model, out=out)
            )
            runs.append(
                (seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, len(compiled))
            )
    _, few, many = runs
    figures = {"time_growth": many[0] / few[0], "memory_growth": many[1] / few[1]}
    report(figures | {"compilations": few[2], "compilations_10x": many[2]}, options.json)


if __name__ == "__main__":
    main()
