"""Hypotheses that the sampler proposes, where a scenario lists no goals or no beliefs."""

from collections.abc import Sequence

from bip.models.errors import ModelError
from bip.models.lm.language_model import LanguageModel
from bip.sampling import Power, sample_many
from bip.scenarios.schema import Scenario, steps_of
from tom_tasks.files import Record
from tom_tasks.language.sentences import as_sentence, content_words, join_passages, tidy

_STORIES = (
    "Omar is about to drive to work. He looks outside, and walks to the station instead.",
    "Lena has finished her dinner. She calls the waiter back and points at the bill.",
    "A boy meets a big dog in the park. He kneels down and holds out his hand.",
)
_EXAMPLES = {
    "belief": (
        "Omar believes the roads are icy.",
        "Lena believes she has been overcharged.",
        "The boy believes the dog is friendly.",
    ),
    "goal": (
        "Omar wants to arrive safely.",
        "Lena wants to pay the right price.",
        "The boy wants to stroke the dog.",
    ),
}
# A mild power: a sharp one would propose the same sentence every time.
_SAMPLER = Power(alpha=1.25, blocks=1, steps=2)
_DRAWS_FOR_EACH = 4
_LONGEST = 24  # tokens
_MOST_OVERLAP = 0.6


def with_proposals(
    scenarios: Sequence[Scenario], model: LanguageModel, count: int, seed: int
) -> list[tuple[Scenario, tuple[str, ...]]]:
    """Each scenario with up to `count` values for what it lacks, and those latents' names."""
    gaps = [
        (index, latent)
        for index, scenario in enumerate(scenarios)
        for latent in ("goal", "belief")
        if count and not getattr(scenario, f"{latent}s")
    ]
    found: list[dict[str, list[str]]] = [{} for _ in scenarios]
    if gaps:
        ends = model.tokenizer.tokens_with(".\n")
        for gap, drawn in sample_many(
            [_prompt(scenarios[index], latent) for index, latent in gaps],
            _SAMPLER,
            samples=_DRAWS_FOR_EACH * count,
            max_new_tokens=_LONGEST,
            raw=True,
            seed=seed,
            model=model,
            end_tokens={*ends, *model.tokenizer.end_tokens},
        ):
            index, latent = gaps[gap]
            # Whole sentences first, and among them the likeliest for their length.
            ranked = sorted(
                drawn, key=lambda s: (s.tokens[-1] not in ends, -s.log_prob / len(s.tokens))
            )
            found[index][latent] = _distinct([sample.text for sample in ranked], count, latent)
    return [
        (_filled(scenario, lists), tuple(name for name in _EXAMPLES if name in lists))
        for scenario, lists in zip(scenarios, found, strict=True)
    ]


def _prompt(scenario: Scenario, latent: str) -> str:
    known = [scenario.context, *(step.do or step.observe for step in steps_of(scenario))]
    story = join_passages(as_sentence(tidy(text).replace("\n", " ")) for text in known if text)
    label = f"Possible {latent}:"
    shown = [
        f"Story: {s}\n{label} {e}\n\n" for s, e in zip(_STORIES, _EXAMPLES[latent], strict=True)
    ]
    return f"{''.join(shown)}Story: {story}\n{label}"


def _distinct(texts: Sequence[str], count: int, latent: str) -> list[str]:
    kept: dict[str, set[str]] = {}
    for text in texts:
        words = content_words(text) | ({"not"} if " not " in text or "n't " in text else set())
        if words and all(len(words & w) / len(words | w) <= _MOST_OVERLAP for w in kept.values()):
            kept[as_sentence(tidy(text).replace("\n", " "))] = words
    if not kept:
        raise ModelError(f"the model proposed no {latent}", f'list some under "{latent}s"')
    return list(kept)[:count]


def _filled(scenario: Scenario, lists: dict[str, list[str]]) -> Scenario:
    added = {f"{latent}s": texts for latent, texts in lists.items()}
    return Record(dict(scenario) | added).validate(Scenario) if added else scenario
