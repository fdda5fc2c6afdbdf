"""The model calls that A* and random search need to find scenarios that a tuned model fails."""

from itertools import islice
from statistics import fmean

from common import parser, report

import bip
from bip.generation.engines import judge
from bip.generation.planner import first_try
from bip.models.lm import DEFAULT_MODEL
from tom_tasks.generation.domains import find_domains
from tom_tasks.generation.scenarios import Recipe
from tom_tasks.generation.search import Searcher, accuracy

WANTED = 20


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--adapter", required=True)
    arguments.add_argument("--second", default=DEFAULT_MODEL, help="a model to try them on")
    arguments.add_argument("--budget", type=int, default=10_000, help="questions, for each search")
    arguments.add_argument("--length", type=int, default=12, help="the most actions in a story")
    arguments.add_argument("--seed", type=int, default=0)
    options = arguments.parse_args()
    target = judge(bip.load_model(options.model, adapter=options.adapter))
    recipe = Recipe(
        find_domains(()), bip.Interest(length=options.length), "all", first_try, options.seed
    )
    guided, blind = (Searcher(recipe, bip.Search(budget=options.budget), target) for _ in range(2))
    hard = list(islice(guided.a_star(), WANTED))
    chanced = list(islice(blind.at_random(), WANTED))
    figures: dict[str, float] = {
        "a_star_calls": guided.calls,
        "a_star_found": len(hard),
        "a_star_openings": len({scenario.seed for scenario in hard}),
        "random_calls": blind.calls,
        "random_found": len(chanced),
    }
    if hard:
        second = judge(bip.load_model(options.second))
        usual = [recipe.sample(number) for number in range(WANTED)]
        figures |= {
            "ratio": (guided.calls / len(hard)) * (len(chanced) / blind.calls),  # of calls a find
            "accuracy_on_hard": fmean(map(accuracy, target(hard))),
            "second_model_on_hard": fmean(map(accuracy, second(hard))),
            "second_model_on_usual": fmean(map(accuracy, second(usual))),
        }
    report(figures, options.json)


if __name__ == "__main__":
    main()
