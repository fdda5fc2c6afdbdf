"""Metropolis-Hastings on whole texts: cut at a random token, and draw the rest again.

Up to a horizon, the target is p^alpha over texts that stop at an end token or at the horizon.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from bip.models.errors import require_positive
from bip.sampling.chain import Chain, Continuation, Needs, Sampler, new_key
from bip.sampling.prefixes import Query
from bip.sampling.results import Drawn, Optimum, Sample, Step
from bip.sampling.schedules import Exponential, Schedule
from bip.sampling.tree import Task

_Move = Task[Continuation | None]


def log_acceptance(log_z_new: float, log_z_old: float, new_length: int, old_length: int) -> float:
    """log p^a(new) q(old | new) - log p^a(old) q(new | old).

    Each proposed token has probability p^a / Z, so the p^a cancel and the sums of log Z remain.
    The cut is uniform over a text's tokens, which leaves the ratio of the lengths.
    """
    return log_z_new - log_z_old + math.log(old_length / new_length)


def step(
    chain: Chain, random: np.random.Generator, old: Continuation, alpha: float, horizon: int
) -> _Move:
    """The proposal, if it is accepted."""
    cut, threshold = int(random.random() * old.length), math.log(1 - random.random())
    key = new_key(random)
    # Alpha may have moved, so the old text is scored again. These are also the proposal's own
    # draws, for as long as it repeats the old text.
    again = yield from chain.tree.draws([Query(p, alpha, key) for p in old.prefixes[cut:-1]])
    log_z_old, log_z_new, new = sum(draw.log_z for draw in again), 0.0, old.cut(cut)
    while True:
        (draw,) = yield from chain.tree.draws([Query(new.prefixes[-1], alpha, key)])
        new, log_z_new = new.then(draw), log_z_new + draw.log_z
        is_rejected = log_acceptance(log_z_new, log_z_old, new.length, old.length) < threshold
        if chain.has_ended(new, horizon):
            return None if is_rejected else new
        if is_rejected and alpha >= 1:  # then Z <= 1, so more tokens only lower the ratio
            return None


class _Attempt:
    """A step under way."""

    def __init__(self, move: _Move) -> None:
        self._move = move
        self.is_done = False
        self.accepted: Continuation | None = None
        self.waiting: list[Query] = []

    def advance(self) -> None:
        if self.is_done or any(query.draw is None for query in self.waiting):
            return
        try:
            self.waiting = next(self._move)
        except StopIteration as stop:
            self.is_done, self.accepted, self.waiting = True, stop.value, []


def _first_outcome(
    chain: Chain, attempts: list[_Attempt], begin: Callable[[int], _Move], left: int
) -> _Move:
    """Finish the first attempt, while later ones run on the guess that the text will stay.

    A step's randomness is its own, so a wrong guess only wastes work.
    """
    while True:
        for attempt in attempts:
            attempt.advance()
        while len(attempts) < left and sum(not a.is_done for a in attempts) < chain.lookahead:
            if attempts and (attempts[0].is_done or len(attempts) >= 2 * chain.lookahead):
                break
            attempts.append(_Attempt(begin(len(attempts))))
            attempts[-1].advance()
        if attempts[0].is_done:
            return attempts.pop(0).accepted
        yield [query for attempt in attempts for query in attempt.waiting]


def _likeliest_finished(chain: Chain, *texts: Continuation | None) -> Continuation | None:
    finished = [text for text in texts if text and chain.has_ended(text)]
    return max(finished, key=lambda text: text.log_prob, default=None)


def _walk(
    chain: Chain, temperatures: Sequence[float], steps: int, patience: int | None
) -> Task[tuple[Continuation, Continuation, tuple[Step, ...]]]:
    """The last text, the likeliest finished one, and the steps. Each block lifts the horizon."""
    text, best, unchanged = chain.start, None, 0
    trace: list[Step] = []
    blocks = len(temperatures) // steps
    for block in range(blocks):
        horizon = -(-chain.max_new_tokens * (block + 1) // blocks)
        key = new_key(chain.random(0, block))
        text = yield from chain.extend(text, 1 / temperatures[len(trace)], key, horizon)
        attempts: list[_Attempt] = []
        for left in range(steps, 0, -1):

            def begin(ahead: int, text: Continuation = text, horizon: int = horizon) -> _Move:
                index = len(trace) + ahead
                return step(chain, chain.random(1, index), text, 1 / temperatures[index], horizon)

            accepted = yield from _first_outcome(chain, attempts, begin, left)
            previous, text = text, accepted or text
            if text.prefixes[-1] is not previous.prefixes[-1]:
                attempts.clear()
                unchanged = 0
            elif chain.has_ended(text):
                unchanged += 1
            best = _likeliest_finished(chain, best, previous, text)
            temperature = temperatures[len(trace)]
            trace.append(Step(temperature, accepted is not None, text.log_prob, text.length))
            if chain.watch:
                chain.watch(chain.decode(text.tokens), trace[-1])
            chain.report((len(trace) / len(temperatures)) ** 2)  # later steps redraw more
            if patience and unchanged >= patience:
                return text, best or text, tuple(trace)
    return text, best or text, tuple(trace)


def _needs(lookahead: int) -> Needs:
    # The text, the one before it, the best, and the attempts: as many again may wait, finished.
    return Needs(cached=3 + 2 * lookahead, revisited=2 + (lookahead > 1), tokens=lookahead)


class Power(Sampler):
    """Draws from p^alpha over whole texts, as the steps grow many.

    With `patience`, a chain stops once a finished text has stood for so many steps. That favours
    texts that are hard to leave, so the result is then an `Optimum`.
    """

    alpha: float = 4.0
    blocks: int = 16
    steps: int = 10
    patience: int | None = None

    def __check_init__(self) -> None:
        require_positive(alpha=self.alpha, blocks=self.blocks, steps=self.steps)
        require_positive(patience=1 if self.patience is None else self.patience)

    def _needs(self, lookahead: int) -> Needs:
        return _needs(lookahead)

    def _run(self, chain: Chain) -> Task[Sample]:
        temperatures = [1 / self.alpha] * (self.blocks * self.steps)
        last, _, trace = yield from _walk(chain, temperatures, self.steps, self.patience)
        return (Optimum if self.patience else Drawn)(*chain.describe(last), trace)


class Anneal(Sampler):
    """Searches for the likeliest text, cooling by one schedule over all blocks and steps."""

    schedule: Schedule = Exponential()
    blocks: int = 16
    steps: int = 10
    patience: int | None = None

    def __check_init__(self) -> None:
        require_positive(blocks=self.blocks, steps=self.steps)
        require_positive(patience=1 if self.patience is None else self.patience)
        for temperature in self._temperatures():
            require_positive(the_schedule=temperature)

    def _temperatures(self) -> list[float]:
        shares = np.linspace(1, 0, self.blocks * self.steps)[::-1]
        return [float(self.schedule(share)) for share in shares.tolist()]

    def _needs(self, lookahead: int) -> Needs:
        return _needs(lookahead)

    def _run(self, chain: Chain) -> Task[Sample]:
        _, best, trace = yield from _walk(chain, self._temperatures(), self.steps, self.patience)
        return Optimum(*chain.describe(best), trace)
