"""Samplers against a model so small that every text can be listed.

Seeds are fixed. A right sampler passes with p > 1e-4, and each wrong one fails below that.
"""

import itertools
from collections import Counter

import numpy as np
import pytest
from checkpoints import write_tiny_llama
from scipy.special import logsumexp, softmax
from scipy.stats import chisquare

import bip
from bip.packing import Sequenced
from bip.sampling import SMC, Anneal, Greedy, Optimum, Power, Temperature, metropolis, sample_many
from bip.sampling.chain import Needs, Sampler
from bip.sampling.draws import Draw
from bip.sampling.prefixes import Query
from bip.sampling.results import Drawn
from bip.scoring import score_sequences

CAP, ENDS, FALSE_ALARM = 4, (1, 2), 1e-4
TEXTS = [
    (*body, last)
    for length in range(CAP)
    for body in itertools.product((0, 3), repeat=length)
    for last in (range(4) if length == CAP - 1 else ENDS)
]


def listed(folder, seed):
    model = bip.load_model(write_tiny_llama(folder, vocab_size=4, seed=seed))
    scores = score_sequences(model.decoder, [Sequenced([0, *text], 1) for text in TEXTS])
    return model, np.array([score.sum() for score in scores])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return listed(tmp_path_factory.mktemp("listable"), seed=19)


def draw(model, sampler, count):
    options = {"samples": count, "max_new_tokens": CAP, "raw": True, "end_tokens": ENDS}
    return next(sample_many([""], sampler, model=model, **options))[1]


def fit(samples, log_weights):
    """The p-value of Pearson's test, with the rare texts pooled."""
    counts = Counter(sample.tokens for sample in samples)
    observed = np.array([counts[text] for text in TEXTS])
    expected = len(samples) * softmax(log_weights)
    assert observed.sum() == len(samples)
    cells = np.where(expected >= 10, np.arange(len(TEXTS)), np.argmin(expected))
    observed, expected = np.bincount(cells, observed), np.bincount(cells, expected)
    return chisquare(observed[expected > 0], expected[expected > 0]).pvalue


class FromExactDraw(Sampler):
    """Starts at an exact draw of p^alpha, and takes a few steps."""

    alpha: float
    log_probs: np.ndarray

    def _needs(self, lookahead):
        return Needs(cached=3, revisited=2)

    def _run(self, chain):
        text, random = chain.start, chain.random()
        for token in TEXTS[random.choice(len(TEXTS), p=softmax(self.alpha * self.log_probs))]:
            yield from chain.tree.draws([Query(text.prefixes[-1], 1.0, (0, 0))])
            text = text.then(Draw(token, 0.0, 0.0))
        for _ in range(3):
            text = (yield from metropolis.step(chain, random, text, self.alpha, CAP)) or text
        return Drawn(*chain.describe(text))


def test_the_listed_texts_are_all_there_are(world):
    assert logsumexp(world[1]) == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("alpha", [0.5, 1, 2, 4])
def test_the_kernel_leaves_its_target_unchanged(world, alpha):
    model, log_probs = world
    assert fit(draw(model, FromExactDraw(alpha, log_probs), 2000), alpha * log_probs) > FALSE_ALARM


@pytest.mark.parametrize(
    "wrong",
    [
        lambda new, old, new_length, old_length: old - new + np.log(new_length / old_length),
        lambda new, old, new_length, old_length: new - old,
    ],
    ids=["inverted", "without the lengths"],
)
def test_the_same_check_fails_a_wrong_ratio(world, wrong, monkeypatch):
    model, log_probs = world
    monkeypatch.setattr(metropolis, "log_acceptance", wrong)
    assert fit(draw(model, FromExactDraw(2, log_probs), 2000), 2 * log_probs) < FALSE_ALARM


def test_plain_sampling_draws_from_p_but_at_low_temperature_not_from_its_power(world):
    model, log_probs = world
    assert fit(draw(model, Temperature(1.0), 2000), log_probs) > FALSE_ALARM
    assert fit(draw(model, Temperature(0.5), 1000), 2 * log_probs) < FALSE_ALARM


@pytest.mark.slow
def test_power_sampling_converges(world):
    model, log_probs = world
    assert fit(draw(model, Power(2.0, blocks=2, steps=25), 1000), 2 * log_probs) > FALSE_ALARM


@pytest.mark.parametrize("ramp", [0, 3])
@pytest.mark.slow
def test_one_particle_from_each_run_follows_the_target(world, ramp):
    model, log_probs = world
    assert fit(draw(model, SMC(2.0, 64, ramp), 600), 2 * log_probs) > FALSE_ALARM


@pytest.mark.parametrize("ramp", [0, 3])
@pytest.mark.slow
def test_the_normaliser_is_unbiased_with_few_particles(world, ramp):
    model, log_probs = world
    runs = draw(model, SMC(2.0, 4, ramp), 2500)
    ratios = np.exp([run.log_normaliser - logsumexp(2 * log_probs) for run in runs])
    error = ratios.std() / np.sqrt(len(ratios))
    assert error < 0.015
    assert abs(ratios.mean() - 1) < 3.9 * error


def test_annealing_finds_the_mode_that_greedy_decoding_misses(tmp_path):
    model, log_probs = listed(tmp_path, seed=6)
    mode = TEXTS[log_probs.argmax()]
    assert draw(model, Greedy(), 1)[0].tokens != mode
    found = draw(model, Anneal(blocks=4, steps=20), 20)
    assert {(type(sample), sample.tokens) for sample in found} == {(Optimum, mode)}
