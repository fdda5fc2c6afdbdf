"""Plain decoding, one token at a time."""

import math

from bip.models.errors import require_positive
from bip.sampling.chain import Chain, Needs, Sampler, new_key
from bip.sampling.results import Drawn, Optimum, Sample
from bip.sampling.tree import Task


class Greedy(Sampler):
    """The likeliest token at each position."""

    def _needs(self, lookahead: int) -> Needs:
        return Needs(cached=1, revisited=0)

    def _run(self, chain: Chain) -> Task[Sample]:
        text = yield from chain.extend(chain.start, math.inf, (0, 0), chain.max_new_tokens)
        return Optimum(*chain.describe(text))


class Temperature(Sampler):
    """Each token from p^(1 / temperature), over the whole vocabulary. This is not `Power`."""

    temperature: float = 1.0

    def __check_init__(self) -> None:
        require_positive(temperature=self.temperature)

    def _needs(self, lookahead: int) -> Needs:
        return Needs(cached=1, revisited=0)

    def _run(self, chain: Chain) -> Task[Sample]:
        alpha, key = 1 / self.temperature, new_key(chain.random())
        text = yield from chain.extend(chain.start, alpha, key, chain.max_new_tokens)
        return Drawn(*chain.describe(text))
