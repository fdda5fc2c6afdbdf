"""Five decoding strategies and `inverse` on BigToM's backward belief, true and false.

The defaults are those of Figure 3 in "Simulated Annealing Enhances Theory-of-Mind Reasoning in
Autoregressive Language Models".
"""

import json
import sys
from pathlib import Path

from common import add_bigtom_options, parser

import bip
from bip.models.lm import DEFAULT_MODEL
from bip.plots.accuracy import plot_accuracies

METHODS = ("direct", "cot", "power-low", "power-high", "anneal", "inverse")
CONDITIONS = {f"{truth} belief": f"0_backward_belief_{truth}_belief" for truth in ("true", "false")}


def main() -> None:
    arguments = parser(__doc__, DEFAULT_MODEL)
    add_bigtom_options(arguments)
    arguments.add_argument("--split", default="all")
    arguments.add_argument("--max-new-tokens", type=int, default=512)
    arguments.add_argument("--blocks", type=int, default=16)
    arguments.add_argument("--steps", type=int, default=10)
    arguments.add_argument("--read", default="generated", choices=("generated", "scored"))
    arguments.add_argument(
        "--memory", type=float, default=8.0, help="gigabytes, beyond the weights"
    )
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--out", type=Path, default=Path("strategies"), help="runs and figure")
    options = arguments.parse_args()
    selection = {key: getattr(options, key) for key in ("data", "split", "limit")}
    items = bip.load_items("bigtom", only="0_backward_belief_*_belief", **selection)
    sizes = options.max_new_tokens, options.blocks, options.steps
    reasoning = bip.Reasoning(*sizes, read=options.read, memory=options.memory)
    shared = {"model": bip.load_model(options.model), "reasoning": reasoning, "seed": options.seed}
    options.out.mkdir(parents=True, exist_ok=True)
    runs = {}
    for method in METHODS:
        runs[method] = bip.evaluate(
            items, method=method, out=options.out / f"{method}.jsonl", **shared
        )
        print(
            f"{method}\n{runs[method]}\n",
            file=sys.stderr if options.json else sys.stdout,
            flush=True,
        )
    bars = {
        label: [(r.groups[group].accuracy, *r.groups[group].interval) for r in runs.values()]
        for label, group in CONDITIONS.items()
    }
    title = f"{options.model}, {len(items)} items, {options.max_new_tokens} tokens"
    plot_accuracies(METHODS, bars, title, chance=0.5).savefig(options.out / "strategies.png")
    if options.json:
        print(json.dumps({method: run.to_dict() for method, run in runs.items()}))


if __name__ == "__main__":
    main()
