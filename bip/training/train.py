"""Training an adapter."""

import hashlib
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from bip import hosts
from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.adapter import Adapter, adapter_digest
from bip.models.lm.decoder import Decoder
from bip.models.lm.language_model import LanguageModel, ModelSource, as_model, identity
from bip.models.lm.lora import Factors, initial_factors, save_adapter
from bip.packing import Sequenced
from bip.scoring import Progress, tokenize_pairs
from bip.training.checkpoints import Checkpoints
from bip.training.examples import Example, read_examples
from bip.training.gradients import Batch, into_batches, scored_tokens, summed_gradient, total_loss
from bip.training.result import Trained
from bip.training.settings import Training
from tom_tasks.errors import InputError

_MOST_VALIDATION_BATCHES = 8
_VALIDATIONS = 5
_TOKENIZED_TOGETHER = 4096
Family = list[Sequenced]


def train(
    file: str | Path,
    out: str | Path,
    settings: Training | None = None,
    *,
    model: ModelSource = DEFAULT_MODEL,
    adapter: str | Path | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Trained:
    """Train a LoRA adapter into the folder `out`, resuming a run that is there.

    A file of items teaches answering; one of labelled episodes or chat logs teaches the policy.
    Training goes on from an `adapter`, if one is given. Under `jax.distributed`, the processes
    share each step's passes.
    """
    settings, folder = settings or Training(), Path(out).expanduser()
    objective, examples = read_examples(Path(file).expanduser())
    start = None if adapter is None else Adapter(adapter)
    named = identity(model)
    if named["adapter"]:
        raise ModelError("this model already has an adapter", "load it plain, and pass adapter=")
    fixed = {key: v for key, v in asdict(settings).items() if key not in ("save_every", "remat")}
    data = hashlib.sha256(repr([example[:2] for example in examples]).encode()).hexdigest()
    fixed |= {"objective": objective, "data": data, "seed": seed}
    process, processes = hosts.place()
    checkpoints = Checkpoints(
        folder, fixed | named | {"adapter": adapter and adapter_digest(adapter)}, process
    )

    loaded = as_model(model)
    decoder = loaded.decoder
    training, held_out = _split(_families(loaded, examples), settings.validation, seed)
    validation = into_batches(decoder, held_out)[:_MOST_VALIDATION_BATCHES]
    passes = settings.epochs * len(into_batches(decoder, training))
    steps = settings.steps or math.ceil(passes / settings.accumulate)
    optimiser = _optimiser(settings.learning_rate, steps)

    @jax.jit
    def updated(factors: Factors, moments: Any, gradient: Factors, tokens: float) -> Any:
        mean = jax.tree.map(lambda total: total / tokens, gradient)
        changes, moments = optimiser.update(mean, moments, factors)
        factors = optax.apply_updates(factors, changes)
        return factors, moments, optax.tree.norm(factors)

    def validated(factors: Factors) -> float:
        loss = sum(float(total_loss(factors, decoder, batch)) for batch in validation)
        return loss / sum(map(scored_tokens, validation)) if validation else math.nan

    factors = initial_factors(decoder.config, settings.rank, seed, start)
    losses = np.full((2, steps + 1), np.nan, np.float32)  # in training, and held out
    done, state = checkpoints.restore((factors, optimiser.init(factors), losses))
    (factors, moments), losses = jax.device_put(state[:2]), np.array(state[2])
    hosts.wait_for_all()
    losses[1, 0] = losses[1, 0] if done else validated(factors)
    stream = islice(_epochs(decoder, training, seed), done * settings.accumulate, None)
    for step in range(done + 1, steps + 1):
        batches = list(islice(stream, settings.accumulate))
        own = summed_gradient(factors, decoder, batches[process::processes], settings.remat)
        (loss, gradient), tokens = hosts.total(own), sum(map(scored_tokens, batches))
        factors, moments, norm = updated(factors, moments, gradient, float(tokens))
        losses[0, step] = loss / tokens
        if not np.isfinite(losses[0, step] + float(norm)):
            hint = "lower the learning rate; nothing that was saved has been changed"
            raise ModelError(f"the loss or its gradient is not finite at step {step}", hint)
        if step == steps or step % math.ceil(steps / _VALIDATIONS) == 0:
            losses[1, step] = validated(factors)
        if step == steps or step % settings.save_every == 0:
            checkpoints.save(step, (factors, moments, losses))
        if progress:
            progress(step, steps)
    held = {step: loss for step, loss in enumerate(losses[1].tolist()) if not math.isnan(loss)}
    result = Trained(folder, objective, losses[0, 1:].tolist(), held)
    if process == 0:
        save_adapter(folder, factors, decoder.config, loaded.name)
        result.plot(folder / "loss.png")
    return result


def _optimiser(rate: float, steps: int) -> optax.GradientTransformation:
    warmup = steps // 20
    schedule = optax.warmup_cosine_decay_schedule(rate / 10, rate, warmup, steps + 1, rate / 20)
    return optax.chain(optax.clip_by_global_norm(1.0), optax.adam(schedule, b2=0.98))


def _families(model: LanguageModel, examples: Sequence[Example]) -> dict[str, list[Family]]:
    """By the key that decides their side of the split; then by their opening, which they share."""
    longest = max(examples, key=lambda example: len(str(example.pair[0])))
    try:
        tokenize_pairs(model, [longest.pair])
    except ModelError as error:
        raise InputError.at(longest.place, error) from None
    families: dict[str, dict[object, Family]] = {}
    for first in range(0, len(examples), _TOKENIZED_TOGETHER):
        some = examples[first : first + _TOKENIZED_TOGETHER]
        for example, sequence in zip(
            some, tokenize_pairs(model, [e.pair for e in some]), strict=True
        ):
            opening = str(example.pair[0]).partition("\nQuestion:")[0][:200]
            families.setdefault(example.family, {}).setdefault(opening, []).append(sequence)
    return {key: list(by_opening.values()) for key, by_opening in families.items()}


def _split(
    families: dict[str, list[Family]], share: float, seed: int
) -> tuple[list[Family], list[Family]]:
    keys = list(families)
    held = set(random.Random(seed).sample(keys, int(share * len(keys))))
    sides = (
        [f for key in keys if (key in held) == side for f in families[key]]
        for side in (False, True)
    )
    return next(sides), next(sides)


def _epochs(decoder: Decoder, families: Sequence[Family], seed: int) -> Iterator[Batch]:
    for epoch in count():
        shuffled = random.Random(f"{seed}/{epoch}").sample(families, len(families))
        yield from into_batches(decoder, shuffled)
