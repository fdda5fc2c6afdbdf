"""Continuing prompts."""

from collections.abc import Collection, Iterator, Sequence

from bip.models.errors import ModelError, require_positive
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import LanguageModel, ModelSource, as_model
from bip.models.lm.tokenizer import Chat
from bip.sampling.batch import DEFAULT_GIGABYTES, Batch, Job
from bip.sampling.chain import Sampler
from bip.sampling.metropolis import Anneal
from bip.sampling.results import Sample, Watch
from bip.scoring import Progress


def sample(
    prompt: str | Chat,
    sampler: Sampler | None = None,
    *,
    samples: int = 1,
    max_new_tokens: int = 512,
    raw: bool = False,
    seed: int = 0,
    model: ModelSource = DEFAULT_MODEL,
    memory: float = DEFAULT_GIGABYTES,
    progress: Progress | None = None,
    watch: Watch | None = None,
) -> list[Sample]:
    """Independent continuations of a prompt; by default, annealed.

    A text is sent as a user's turn in the model's chat template, unless `raw`. `memory` is the
    budget in gigabytes for caches, beyond the weights. `watch(text, step)` follows a chain.
    """
    ((_, drawn),) = sample_many(
        [prompt],
        sampler,
        samples=samples,
        max_new_tokens=max_new_tokens,
        raw=raw,
        seed=seed,
        model=model,
        memory=memory,
        progress=progress,
        watch=watch,
    )
    return drawn


def sample_many(
    prompts: Sequence[str | Chat],
    sampler: Sampler | None = None,
    *,
    samples: int = 1,
    max_new_tokens: int = 512,
    raw: bool = False,
    seed: int = 0,
    model: ModelSource = DEFAULT_MODEL,
    memory: float = DEFAULT_GIGABYTES,
    progress: Progress | None = None,
    end_tokens: Collection[int] | None = None,
    watch: Watch | None = None,
) -> Iterator[tuple[int, list[Sample]]]:
    """Each prompt's index and samples, as soon as they are all finished. They run as one batch."""
    require_positive(samples=samples, max_new_tokens=max_new_tokens)
    model = as_model(model)
    encoded = encode_prompts(model, prompts, raw, max_new_tokens)
    ends = end_tokens or model.tokenizer.end_tokens
    regimes: dict[bool, list[int]] = {}
    for index, tokens in enumerate(encoded):
        is_long = model.decoder.config.is_long(len(tokens) + max_new_tokens)
        regimes.setdefault(is_long, []).append(index)
    done = 0

    def report(jobs_worth: float) -> None:
        if progress:
            progress(int(100 * (done + jobs_worth)), 100 * samples * len(prompts))

    for indices in regimes.values():
        jobs = [Job(encoded[index], number) for index in indices for number in range(samples)]
        finished: dict[int, dict[int, Sample]] = {}
        batch = Batch(model, jobs, sampler or Anneal(), max_new_tokens, seed, ends, memory, watch)
        for job, result in batch.run(report):
            index = indices[job // samples]
            finished.setdefault(index, {})[job] = result
            if len(finished[index]) == samples:
                yield index, [result for _, result in sorted(finished.pop(index).items())]
        done += len(jobs)


def encode_prompts(
    model: LanguageModel, prompts: Sequence[str | Chat], raw: bool, max_new_tokens: int
) -> list[tuple[int, ...]]:
    framed = [Chat((("user", p),)) if isinstance(p, str) and not raw else p for p in prompts]
    encoded = model.tokenizer.encode([(prompt, "") for prompt in framed])
    limit = model.decoder.config.context_length
    for number, tokens in enumerate(encoded, start=1):
        if len(tokens) + max_new_tokens > limit:
            raise ModelError(
                f"prompt {number} takes {len(tokens):,} tokens; with {max_new_tokens:,} new ones it"
                f" is longer than the context of {model.name} ({limit:,} tokens)",
                "shorten it, ask for fewer new tokens, or use a model with a longer context",
            )
    return [tuple(tokens or [model.tokenizer.start_token]) for tokens in encoded]
