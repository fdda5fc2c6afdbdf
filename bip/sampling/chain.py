"""What every sampler works with: one chain's prompt, limits and random streams."""

import abc
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import equinox as eqx
import numpy as np

from bip.sampling.draws import Draw
from bip.sampling.prefixes import Key, Prefix, Query
from bip.sampling.results import Sample, Watch
from bip.sampling.tree import Task, Tree


class Continuation(NamedTuple):
    """`prefixes[t]` is the prompt with the first t tokens, so there is one more of them."""

    prefixes: tuple[Prefix, ...]
    log_probs: tuple[float, ...] = ()

    @property
    def tokens(self) -> tuple[int, ...]:
        return tuple(prefix.token for prefix in self.prefixes[1:])

    @property
    def length(self) -> int:
        return len(self.log_probs)

    @property
    def log_prob(self) -> float:
        return sum(self.log_probs)

    def cut(self, length: int) -> "Continuation":
        return Continuation(self.prefixes[: length + 1], self.log_probs[:length])

    def then(self, draw: Draw) -> "Continuation":
        longer = self.prefixes[-1].extended(draw.token)
        return Continuation((*self.prefixes, longer), (*self.log_probs, draw.log_prob))


@dataclass(frozen=True)
class Chain:
    tree: Tree
    start: Continuation
    max_new_tokens: int
    end_tokens: frozenset[int]
    entropy: tuple[int, ...]  # the seed, the prompt's digest and the sample's number
    decode: Callable[[tuple[int, ...]], str]
    report: Callable[[float], None]  # takes the share of its work that is done
    lookahead: int  # proposals to run at once
    watch: Watch | None = None

    def random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.entropy, spawn_key=stream))

    def has_ended(self, text: Continuation, horizon: int | None = None) -> bool:
        at_end_token = text.length > 0 and text.prefixes[-1].token in self.end_tokens
        return at_end_token or text.length >= (horizon or self.max_new_tokens)

    def extend(
        self, text: Continuation, alpha: float, key: Key, horizon: int
    ) -> Task[Continuation]:
        """Continue token by token, from p^alpha / Z."""
        while not self.has_ended(text, horizon):
            (draw,) = yield from self.tree.draws([Query(text.prefixes[-1], alpha, key)])
            text = text.then(draw)
        return text

    def describe(self, text: Continuation) -> tuple[str, tuple[int, ...], float]:
        """The first fields of a `Sample`."""
        return self.decode(text.tokens), text.tokens, text.log_prob


def new_key(random: np.random.Generator) -> Key:
    first, second = random.integers(2**32, size=2).tolist()
    return first, second


class Needs(NamedTuple):
    """What one chain holds at once, in whole continuations."""

    cached: int  # whose keys and values it needs
    revisited: int  # whose log-probs it will want again
    tokens: int = 1  # that it gives to each decoding pass


class Sampler(eqx.Module):
    """A way to continue a prompt."""

    @abc.abstractmethod
    def _needs(self, lookahead: int) -> Needs: ...

    @abc.abstractmethod
    def _run(self, chain: Chain) -> Task[Sample]: ...
