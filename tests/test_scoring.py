"""The scorer's contracts: packed = separate, cached = uncached."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from checkpoints import VOCAB_SIZE, write_tiny_llama
from hypothesis import given
from hypothesis import strategies as st

import bip
from bip import plans
from bip.models.lm.cache import Layout, empty_cache
from bip.packing import Sequenced, build_trie, cache_capacity, packs
from bip.scoring import log_probs, score_pack, score_sequences


@jax.jit
def next_token_log_probs(decoder, tokens, cache, starts):
    rows, time = tokens.shape
    positions = starts[:, None] + jnp.arange(time)[None]
    visible = jnp.arange(cache[0].keys.shape[2])[None, None] <= positions[:, :, None]
    layout = Layout(positions, positions, visible[:, None], None, jnp.zeros(rows, bool))
    hidden, cache = decoder(tokens, cache, layout)
    return jax.nn.log_softmax(decoder.logits(hidden).T).reshape(rows, time, -1), cache


def alone(decoder, sequence, width):
    """One plain causal pass, with no trie and no packing."""
    tokens = np.array([[*sequence.tokens, *[0] * (width - len(sequence.tokens))]])
    cache = empty_cache(decoder.config, 1, width, jnp.float32)
    table = np.asarray(next_token_log_probs(decoder, tokens, cache, np.zeros(1, int))[0][0])
    return [table[i - 1, tokens[0, i]] for i in range(sequence.start, len(sequence.tokens))]


def assert_packed_equals_separate(decoder, sequences, width):
    for packed, sequence in zip(score_sequences(decoder, sequences), sequences, strict=True):
        np.testing.assert_allclose(packed, alone(decoder, sequence, width), atol=1e-4)


@given(
    st.lists(
        st.tuples(st.lists(st.integers(3, 5), min_size=1, max_size=12), st.integers(1, 12)),
        min_size=1,
        max_size=8,
    )
)
def test_packed_equals_separate_with_duplicates_and_prefixes(tiny, drawn):
    sequences = [Sequenced(tokens, min(start, len(tokens))) for tokens, start in drawn]
    assert_packed_equals_separate(tiny.decoder, sequences, 12)


@pytest.mark.parametrize(("count", "longest"), [(60, 200), (12, 700), (4, 1500)])
def test_packed_equals_separate_across_packs(tiny, count, longest):
    random = np.random.default_rng(count)
    grown = [random.integers(3, VOCAB_SIZE, longest).tolist()]
    for _ in range(count):
        stem = grown[random.integers(len(grown))][: random.integers(longest)]
        grown.append(stem + random.integers(3, VOCAB_SIZE, (longest - len(stem)) // 2 + 1).tolist())
    sequences = [Sequenced(tokens, max(len(tokens) - 40, 1)) for tokens in grown]
    assert_packed_equals_separate(tiny.decoder, sequences, longest)


def test_many_targets_after_one_context(tiny):
    sequences = [Sequenced([5, 6, token], 2) for token in range(VOCAB_SIZE)]
    total = np.exp(score_sequences(tiny.decoder, sequences)).sum()
    assert total == pytest.approx(1, abs=1e-4)


def test_a_vocabulary_that_is_no_whole_number_of_chunks(tmp_path):
    decoder = bip.load_model(write_tiny_llama(tmp_path, vocab_size=5000)).decoder
    assert_packed_equals_separate(decoder, [Sequenced([1, 4999, 2048, 4000, 7], 1)], 5)


def test_a_shared_prefix_is_one_run_of_nodes():
    stem = list(range(100))
    trie = build_trie([Sequenced([*stem, 200 + i, 7, 8], 101) for i in range(5)])
    assert len(trie.tokens) == 100 + 5 * 2


def test_cached_equals_uncached_with_a_position_for_each_row(tiny):
    decoder = tiny.decoder
    tokens = np.random.default_rng(1).integers(3, VOCAB_SIZE, (3, 16))
    fresh, rows = empty_cache(decoder.config, 3, 16, jnp.float32), np.arange(3)
    whole, _ = next_token_log_probs(decoder, tokens, fresh, np.zeros(3, int))
    starts = np.array([2, 9, 5])
    # Past its start, each row's cache holds other tokens, which must not be seen.
    stale = np.where(np.arange(16) < starts[:, None], tokens, 7)
    _, cache = next_token_log_probs(decoder, stale, fresh, np.zeros(3, int))
    for at in starts + np.arange(6)[:, None]:
        step, cache = next_token_log_probs(decoder, tokens[rows, at][:, None], cache, at)
        np.testing.assert_allclose(step[:, 0], whole[rows, at], atol=1e-4)


def test_the_chain_rule_holds_for_text(tiny):
    first, second, both, nothing = log_probs(
        tiny, [("She", " ran"), ("She ran", " home."), ("She", " ran home."), ("She", "")]
    )
    assert first + second == pytest.approx(both, abs=1e-4)
    assert nothing == 0


def test_scores_have_the_gradient_that_differences_give(tiny):
    trie = build_trie([Sequenced([3, 4, 5, 6], 2), Sequenced([3, 4, 9, 8], 2)])
    pack, edges, _ = next(packs(trie, is_long=False, capacity=cache_capacity(trie)))

    def total(scale):
        decoder = jax.tree.map(lambda weight: weight * scale, tiny.decoder)
        cache = empty_cache(decoder.config, 1, cache_capacity(trie), jnp.float32)
        return score_pack(decoder, pack, cache)[0][edges].sum()

    slope = (total(1.001) - total(0.999)) / 0.002
    np.testing.assert_allclose(jax.grad(total)(1.0), slope, rtol=0.01)


def test_bfloat16_stays_near_float32(tiny, tiny_folder):
    pairs = [("Dana runs the night shift.", " She lights the oven.")]
    halved = bip.load_model(tiny_folder, dtype=jnp.bfloat16)
    assert log_probs(halved, pairs) == pytest.approx(log_probs(tiny, pairs), rel=0.01)


def test_plans_split_across_batches_get_their_own_scores(tiny, monkeypatch):
    monkeypatch.setattr(plans, "_BATCH_CHARACTERS", 40)
    groups = [[(f"Story {i}.", f" Act {j}.") for j in range(i)] for i in range(5)]
    seen = []
    named = [("plan", plans.Plan(pairs, list)) for pairs in groups]
    results = list(plans.run_plans(tiny, named, lambda *counts: seen.append(counts)))
    for result, pairs in zip(results, groups, strict=True):
        np.testing.assert_allclose(result, log_probs(tiny, pairs), atol=1e-4)
    assert seen == sorted(seen)
    assert seen[-1] == (10, 10)


def test_text_longer_than_the_context_is_refused(tiny):
    with pytest.raises(bip.ModelError, match=r"longer than the context .*2,048 tokens"):
        log_probs(tiny, [("word " * 3000, "end")])
