"""Generating items, hard items, or episodes, into a file."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count as numbers_from
from itertools import islice
from pathlib import Path

from bip.generation import engines, households
from bip.generation.output import Lines, Output
from bip.generation.planner import first_try
from bip.generation.statistics import Generated, tally
from bip.models.errors import require_known, require_positive
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, identity, when_needed
from bip.scoring import Progress
from tom_tasks.errors import InputError
from tom_tasks.generation.domains import find_domains
from tom_tasks.generation.infilling import Writer, retold, with_vocabulary
from tom_tasks.generation.interest import Interest
from tom_tasks.generation.scenarios import Recipe, Scenario
from tom_tasks.generation.search import Search, Searcher

DEFAULT_COUNT = 1000
_RETOLD_TOGETHER = 8  # scenarios


def generate(
    out: str | Path,
    *,
    count: int | None = None,
    scenarios: int | None = None,
    domains: Sequence[str | Path] | str | Path = (),
    split: str = "train",
    interest: Interest | None = None,
    wording: str = "templates",
    search: Search | None = None,
    episodes: bool = False,
    model: ModelSource = DEFAULT_MODEL,
    seed: int = 0,
    progress: Progress | None = None,
) -> Generated:
    """Write `count` items, or the items of so many `scenarios`, resuming a file that has some.

    With `wording="model"` the language model words them. With a `search`, they are those that the
    model gets wrong. With `episodes`, they are simulated agents' episodes, to train a policy on.
    """
    if count is not None and scenarios is not None:
        raise InputError("both a count of items and one of scenarios are given", "keep one")
    target = next(size for size in (count, scenarios, DEFAULT_COUNT) if size is not None)
    require_positive(the_count=target)
    split = require_known(split, ("train", "test", "all"), "split")
    is_worded = require_known(wording, ("templates", "model"), "wording") == "model"
    if (is_worded and search) or (episodes and (is_worded or search or domains or interest)):
        hint = "episodes take only a count and a seed, and a search uses the templates"
        raise InputError("these settings do not go together", hint)
    chosen = find_domains([domains] if isinstance(domains, str | Path) else domains)
    interest, loaded = interest or Interest(), when_needed(model)
    uses_model = is_worded or search or not all(domain.is_complete for domain in chosen)
    settings = {"seed": seed, "episodes": episodes, "split": split, "wording": wording}
    settings |= {"domains": [d.model_dump() for d in chosen], "interest": asdict(interest)}
    settings |= {"search": search and asdict(search) | {"budget": None}}
    output = Output(Path(out).expanduser(), settings | (identity(model) if uses_model else {}))

    made = Generated()
    for lines in output.kept():
        tally(made, lines)

    def done() -> int:
        return made.count if scenarios is None else made.scenarios

    if done() >= target:
        raise InputError("this file already holds more", "choose another name", place=str(out))
    write = engines.writer(loaded, seed)
    chosen = [with_vocabulary(d, write) if is_worded or not d.is_complete else d for d in chosen]
    recipe = Recipe(chosen, interest, split, first_try, seed)
    searcher = Searcher(recipe, search, engines.judge(loaded)) if search else None
    numbers = numbers_from(made.scenarios)
    stream: Iterator[Lines]
    if episodes:
        stream = ([households.episode(number, seed)] for number in numbers)
    else:
        # A search has no shortcut to where it stopped: it is run again, and finds the same.
        found: Iterator[Scenario] = map(recipe.sample, numbers)
        found = islice(searcher.a_star(), made.scenarios, None) if searcher else found
        found = _retelling(found, write, made) if is_worded else found
        stream = (scenario.items(str(made.scenarios + 1)) for scenario in found)
    fitting = (lines[: target - made.count] if scenarios is None else lines for lines in stream)
    for lines in output.append(fitting):
        tally(made, lines)
        if progress:
            progress(done(), target)
        if done() >= target:
            break
    else:
        message = f"the search spent its budget after finding {made.scenarios} hard scenarios"
        warnings.warn(message, stacklevel=1)
    made.model_calls = searcher.calls if searcher else None
    return made


def _retelling(scenarios: Iterator[Scenario], write: Writer, made: Generated) -> Iterator[Scenario]:
    kept = sentences = 0
    while batch := list(islice(scenarios, _RETOLD_TOGETHER)):
        for scenario, count in retold(batch, write):
            kept, sentences = kept + count, sentences + len(scenario.sentences)
            made.retold = kept / sentences
            yield scenario
