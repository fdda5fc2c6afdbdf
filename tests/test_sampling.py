"""The samplers' contracts: the same kernel as scoring, and one result for one seed."""

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import chisquare

import bip
from bip.packing import Sequenced
from bip.sampling import SMC, Anneal, Drawn, Greedy, Optimum, Power, Temperature, sample_many
from bip.sampling.batch import Batch, Job
from bip.sampling.draws import draw_tokens
from bip.sampling.generate import encode_prompts
from bip.sampling.guesses import Guesser
from bip.scoring import score_sequences

SAMPLERS = [Greedy(), Temperature(0.7), Power(2.0, 3, 4), Anneal(blocks=3, steps=4), SMC(2.0, 4, 3)]
PROMPT = "Bo opened the door."


@pytest.mark.parametrize("sampler", SAMPLERS, ids=lambda sampler: type(sampler).__name__)
def test_company_changes_nothing_and_log_probs_are_the_scorers(tiny, sampler):
    options = {"max_new_tokens": 20, "model": tiny, "seed": 5}
    (alone,) = bip.sample(PROMPT, sampler, **options)
    prompts = ["Who is there?", "A longer prompt. " * 4, PROMPT]
    # The budget is too small for all six chains at once, so rows are refilled.
    together = dict(sample_many(prompts, sampler, samples=2, memory=0.0008, **options))
    assert together[2][0].tokens == alone.tokens
    assert [s.accepted for s in together[2][0].steps] == [s.accepted for s in alone.steps]
    for index, prompt in enumerate(encode_prompts(tiny, prompts, False, 20)):
        sequences = [Sequenced([*prompt, *s.tokens], len(prompt)) for s in together[index]]
        expected = [scores.sum() for scores in score_sequences(tiny.decoder, sequences)]
        assert [s.log_prob for s in together[index]] == pytest.approx(expected, abs=1e-3)


def test_guessing_saves_passes_and_changes_nothing(smol, monkeypatch):
    (prompt,) = encode_prompts(smol, ["red green blue " * 5 + "red"], True, 24)

    def run():
        batch = Batch(smol, [Job(prompt, 0)], Temperature(0.5), 24, 0, ())
        ((_, sample),) = batch.run(lambda _: None)
        return sample.tokens, batch.tree.passes

    guessed, few = run()
    monkeypatch.setattr(Guesser, "ahead", lambda *_: iter(()))
    assert run() == (guessed, 24)
    assert few < 12


def test_seeds_and_samples_differ(tiny):
    runs = [
        bip.sample(PROMPT, Temperature(), samples=2, max_new_tokens=8, model=tiny, seed=s)
        for s in (0, 1)
    ]
    assert len({sample.tokens for run in runs for sample in run}) == 4


def test_a_draw_covers_the_whole_vocabulary():
    count, log_probs = 20_000, np.log(softmax(0.3 * np.random.default_rng(0).normal(size=700)))
    table = np.pad(log_probs, (0, 68), constant_values=-np.inf)[None].astype(np.float32)
    keys = np.zeros((count, 2), np.uint32)
    tokens, chosen, log_z = draw_tokens(
        table, np.zeros(count, int), np.full(count, 2.0), keys, np.arange(count)
    )
    expected = count * softmax(2 * log_probs)
    assert chisquare(np.bincount(tokens, minlength=700), expected).pvalue > 1e-4
    np.testing.assert_allclose(chosen, log_probs[tokens], atol=1e-5)
    np.testing.assert_allclose(log_z, logsumexp(2 * log_probs), atol=1e-5)


def test_a_short_answer_cools_to_the_end_and_end_tokens_in_the_prompt_do_not_count(tiny):
    options = {"max_new_tokens": 20, "model": tiny, "end_tokens": range(0, 1024, 2)}
    ((_, (sample,)),) = sample_many([PROMPT], Anneal(blocks=4, steps=3), **options)
    assert 0 < len(sample.tokens) < 5
    assert [step.temperature for step in sample.steps] == pytest.approx(np.geomspace(0.9, 0.25, 12))


def test_a_schedule_is_any_function_and_patience_stops_early(tiny):
    options = {"max_new_tokens": 4, "model": tiny}
    (linear,) = bip.sample(PROMPT, Anneal(lambda done: 1 - done / 2, 1, 3), **options)
    assert [step.temperature for step in linear.steps] == [1, 0.75, 0.5]
    (full,), (stopped,) = (bip.sample(PROMPT, Power(50.0, 1, 40, p), **options) for p in (None, 3))
    assert (type(full), len(full.steps)) == (Drawn, 40)
    assert (type(stopped), stopped.steps) == (Optimum, full.steps[: len(stopped.steps)])
    assert len(stopped.steps) < 40


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_new_tokens": 2048}, "longer than the context"),
        ({"memory": 1e-6}, "one chain needs"),
        ({"samples": 0}, "samples must be above zero"),
    ],
)
def test_what_cannot_run_is_refused(tiny, options, cause):
    with pytest.raises(bip.ModelError, match=cause):
        bip.sample(PROMPT, model=tiny, **options)


def test_greedy_decoding_equals_transformers(smol):
    torch = pytest.importorskip("torch", reason="needs torch: run `make oracle`")
    from transformers import AutoModelForCausalLM

    (prompt,) = encode_prompts(smol, ["Name one colour."], False, 16)
    oracle = AutoModelForCausalLM.from_pretrained(smol.name, dtype=torch.float32)
    expected = oracle.generate(torch.tensor([prompt]), do_sample=False, max_new_tokens=16)
    (ours,) = bip.sample("Name one colour.", Greedy(), max_new_tokens=16, model=smol)
    assert list(ours.tokens) == expected[0, len(prompt) :].tolist()
