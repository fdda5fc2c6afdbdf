"""Many chains as one batch, sized to a memory budget, and refilled as they finish."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from bip.models.errors import ModelError, require_positive
from bip.models.lm.language_model import LanguageModel
from bip.sampling.chain import Chain, Continuation, Sampler
from bip.sampling.draws import padded_vocab
from bip.sampling.passes import MOST_TOKENS
from bip.sampling.results import Sample, Watch
from bip.sampling.tree import Task, Tree

DEFAULT_GIGABYTES = 4.0
# A pass of few tokens is bound by reading the weights, so up to this many come cheap.
_CHEAP_TOKENS = 4


class Job(NamedTuple):
    prompt: tuple[int, ...]
    number: int  # among the samples of this prompt


class Batch:
    """Jobs of one LongRoPE regime."""

    def __init__(
        self,
        model: LanguageModel,
        jobs: Sequence[Job],
        sampler: Sampler,
        max_new_tokens: int,
        seed: int,
        end_tokens: Collection[int],
        gigabytes: float = DEFAULT_GIGABYTES,
        watch: Watch | None = None,
    ) -> None:
        require_positive(max_new_tokens=max_new_tokens, memory=gigabytes)
        self._model, self._jobs, self._sampler = model, jobs, sampler
        self._max_new_tokens, self._seed = max_new_tokens, seed % 2**64
        self._end_tokens, self._watch = frozenset(end_tokens), watch
        config, longest = model.decoder.config, max(len(job.prompt) for job in jobs)
        itemsize = model.decoder.unembedding.dtype.itemsize
        slot_bytes = 2 * config.layers * config.kv_heads * config.head_size * itemsize
        row_bytes = 4 * padded_vocab(config.vocab_size)
        # Looking ahead only buys speed, so it goes first when memory is short.
        for lookahead in range(max(_CHEAP_TOKENS // len(jobs), 1), 0, -1):
            self._lookahead, needs = lookahead, sampler._needs(lookahead)
            slots, rows = longest + needs.cached * max_new_tokens, needs.revisited * max_new_tokens
            chain_gigabytes = (slots * slot_bytes + rows * row_bytes) / 1e9
            if chain_gigabytes <= gigabytes:
                break
        else:
            raise ModelError(
                f"one chain needs {chain_gigabytes:.2g} GB, and the budget is {gigabytes:g} GB",
                "raise the memory budget, or ask for fewer new tokens or particles",
            )
        full_pass = max(MOST_TOKENS // needs.tokens, 1)
        self._width = min(len(jobs), full_pass, int(gigabytes / chain_gigabytes))
        is_long = config.is_long(longest + max_new_tokens)
        self.tree = Tree(model.decoder, self._width * slots, self._width * rows, is_long)

    def run(self, report: Callable[[float], None]) -> Iterator[tuple[int, Sample]]:
        """Each job's index and sample, as it finishes. Reports how many jobs' worth is done."""
        shares: dict[int, float] = {}
        upcoming = (
            (index, self._start(job, partial(shares.__setitem__, index)))
            for index, job in enumerate(self._jobs)
        )
        running: dict[int, Task[Sample]] = {}
        done = 0
        while done < len(self._jobs):
            queries = []
            running.update(islice(upcoming, self._width - len(running)))
            for index, task in list(running.items()):
                try:
                    queries += next(task)
                except StopIteration as stop:
                    del running[index]
                    shares.pop(index, None)
                    done += 1
                    yield index, stop.value
            self.tree.answer(queries)
            report(done + sum(shares.values()))

    def _start(self, job: Job, report: Callable[[float], None]) -> Task[Sample]:
        # Randomness comes from the prompt's tokens and not its place, so company changes nothing.
        digest = hashlib.sha256(np.array(job.prompt, "<i4").tobytes()).digest()
        chain = Chain(
            self.tree,
            Continuation((self.tree.prompt(job.prompt),)),
            self._max_new_tokens,
            self._end_tokens,
            (self._seed, int.from_bytes(digest[:16]), job.number),
            self._model.tokenizer.decode,
            report,
            self._lookahead,
            self._watch,
        )
        return (yield from self._sampler._run(chain))
