"""Sequential Monte Carlo for p^alpha: texts grow side by side, and the likely ones multiply."""

import numpy as np
from jaxtyping import Float, Int

from bip.models.errors import ModelError, require_positive
from bip.sampling.chain import Chain, Needs, Sampler, new_key
from bip.sampling.prefixes import Query
from bip.sampling.results import Drawn, Sample
from bip.sampling.tree import Task


class SMC(Sampler):
    """One of the particles, picked by weight: a draw from p^alpha as they grow many.

    The power rises from 1 to `alpha` over the first `ramp` tokens, which keeps early particles
    diverse. The exponential of the sample's `log_normaliser` is unbiased for any number of them.
    """

    alpha: float = 4.0
    particles: int = 16
    ramp: int = 0

    def __check_init__(self) -> None:
        require_positive(alpha=self.alpha, particles=self.particles)
        if self.ramp < 0:
            raise ModelError(f"the ramp must be 0 or more, not {self.ramp}")

    def _needs(self, lookahead: int) -> Needs:
        return Needs(cached=self.particles, revisited=0, tokens=self.particles)

    def _run(self, chain: Chain) -> Task[Sample]:
        random, count = chain.random(), self.particles
        keys = [new_key(random) for _ in range(count)]
        texts, log_weights, previous = [chain.start] * count, np.zeros(count), 1.0
        ramp = min(self.ramp, chain.max_new_tokens - 1)
        for time in range(chain.max_new_tokens):
            alpha = self.alpha if time >= ramp else 1 + (self.alpha - 1) * time / ramp
            growing = [index for index, text in enumerate(texts) if not chain.has_ended(text)]
            if not growing and time > ramp:
                break
            if 1 / np.square(_shares(log_weights)).sum() < count / 2:
                texts = [texts[index] for index in _systematic(random, _shares(log_weights))]
                log_weights[:] = _log_mean(log_weights)
                growing = [index for index, text in enumerate(texts) if not chain.has_ended(text)]
            # Finished texts, too, must follow the target as its power rises.
            if alpha != previous:
                log_weights += (alpha - previous) * np.array([text.log_prob for text in texts])
            queries = [Query(texts[index].prefixes[-1], alpha, keys[index]) for index in growing]
            draws = yield from chain.tree.draws(queries)
            for index, draw in zip(growing, draws, strict=True):
                texts[index] = texts[index].then(draw)
                log_weights[index] += draw.log_z
            previous = alpha
            chain.report(time / chain.max_new_tokens)
        chosen = texts[random.choice(count, p=_shares(log_weights))]
        return Drawn(*chain.describe(chosen), log_normaliser=_log_mean(log_weights))


def _shares(log_weights: Float[np.ndarray, " particle"]) -> Float[np.ndarray, " particle"]:
    return np.exp(log_weights - np.logaddexp.reduce(log_weights))


def _log_mean(log_weights: Float[np.ndarray, " particle"]) -> float:
    return float(np.logaddexp.reduce(log_weights) - np.log(len(log_weights)))


def _systematic(
    random: np.random.Generator, shares: Float[np.ndarray, " particle"]
) -> Int[np.ndarray, " particle"]:
    points = (random.random() + np.arange(len(shares))) / len(shares)
    return np.searchsorted(shares.cumsum()[:-1], points, side="right")
