"""Scoring speed against transformers, on the pairs that `inverse` makes for BigToM's dev items."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import numpy as np
import torch
import transformers
from common import add_bigtom_options, backward_dev_items, parser, report, timed

import bip
from bip.models.lm.language_model import LanguageModel
from bip.packing import Sequenced, build_trie
from bip.reasoning.inverse import plan_inverse
from bip.scoring import Pair, log_probs, tokenize_pairs
from tom_tasks.language.questions import read_question

BATCH_SIZE = 16


def inverse_pairs(items: Sequence[bip.Item]) -> list[Pair]:
    """Duplicates go, so that the baselines are not made to score a pair twice."""
    questions = (read_question(item.question, item.choices, item.story) for item in items)
    plans = (plan_inverse(i, q, bip.Policy()) for i, q in zip(items, questions, strict=True))
    return list(dict.fromkeys(pair for plan in plans for pair in plan.pairs))


def matmul_rate() -> float:
    """FLOP/s of a large float32 product: the best that JAX, NumPy or torch reaches here."""
    size = 2048 if jax.default_backend() == "cpu" else 8192
    square = np.random.default_rng(0).random((size, size), np.float32)
    on_device, tensor = jax.device_put(square), torch.from_numpy(square)
    products = [lambda: (on_device @ on_device).block_until_ready()]
    if jax.default_backend() == "cpu":
        products += [lambda: square @ square, lambda: tensor @ tensor]
    return 2 * size**3 / min(timed(product)[0] for product in products for _ in range(8))


def needed_flops(model: LanguageModel, sequences: Sequence[Sequenced]) -> tuple[int, int, int]:
    """Distinct tokens; FLOPs of the blocks' weights on them; FLOPs of the head where it scores."""
    trie = build_trie(sequences)
    weights = sum(leaf.size for leaf in jax.tree.leaves(model.decoder.blocks) if leaf.ndim == 2)
    head = model.decoder.unembedding.size * len(np.unique(trie.edge_nodes))
    return len(trie.tokens), 2 * weights * len(trie.tokens), 2 * head


@torch.inference_mode()
def torch_log_probs(oracle: Any, sequences: Sequence[Sequenced], batch_size: int) -> np.ndarray:
    """As a careful user would: batches of like length, and the head only where it scores."""
    order = sorted(range(len(sequences)), key=lambda index: len(sequences[index].tokens))
    scores = np.zeros(len(sequences))
    for first in range(0, len(order), batch_size):
        batch = {index: sequences[index] for index in order[first : first + batch_size]}
        rows = [torch.tensor(sequence.tokens) for sequence in batch.values()]
        # Padding on the right needs no mask under causal attention.
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(oracle.device)
        hidden = oracle.base_model(padded[:, :-1], use_cache=False).last_hidden_state
        spans = [(row, s.start, len(s.tokens)) for row, s in enumerate(batch.values())]
        logits = oracle.lm_head(torch.cat([hidden[row, a - 1 : b - 1] for row, a, b in spans]))
        targets = torch.cat([padded[row, a:b] for row, a, b in spans])
        losses = torch.nn.functional.cross_entropy(logits.float(), targets, reduction="none")
        scores[list(batch)] = [-p.sum().item() for p in losses.split([b - a for _, a, b in spans])]
    return scores


def compile_seconds(model: LanguageModel, pairs: Sequence[Pair]) -> float:
    """Time spent lowering and compiling during a first, untimed pass."""
    durations: dict[str, float] = {}

    def listen(event: str, seconds: float, **labels: Any) -> None:
        if event.endswith(("to_mlir_module_duration", "backend_compile_duration")):
            durations[event] = durations.get(event, 0.0) + seconds

    jax.monitoring.register_event_duration_secs_listener(listen)
    log_probs(model, pairs)
    return sum(durations.values())


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    add_bigtom_options(arguments)
    options = arguments.parse_args()
    items = backward_dev_items(options)
    pairs = inverse_pairs(items)
    model = bip.load_model(options.model, dtype="float32")
    sequences = tokenize_pairs(model, pairs)
    tokens, body_flops, head_flops = needed_flops(model, sequences)

    print(f"bip: {len(pairs)} pairs", file=sys.stderr)
    compiling = compile_seconds(model, pairs)
    rate = matmul_rate()
    seconds, ours = timed(partial(log_probs, model, pairs))
    rate = max(rate, matmul_rate())

    oracle = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    oracle.to("cuda" if jax.default_backend() == "gpu" else "cpu")
    torch_log_probs(oracle, sequences[:BATCH_SIZE], BATCH_SIZE)
    print("transformers: each pair alone", file=sys.stderr)
    loop_seconds, theirs = timed(partial(torch_log_probs, oracle, sequences, 1))
    print("transformers: padded batches", file=sys.stderr)
    batched_seconds, _ = timed(partial(torch_log_probs, oracle, sequences, BATCH_SIZE))
    lengths = np.array([len(sequence.tokens) - sequence.start for sequence in sequences])
    figures = {
        "speedup": loop_seconds / seconds,
        "speedup_batched": batched_seconds / seconds,
        "utilisation": (body_flops + head_flops) / seconds / rate,
        "utilisation_without_head": body_flops / seconds / rate,
        "seconds": seconds,
        "compile_seconds": compiling,
        "loop_seconds": loop_seconds,
        "batched_seconds": batched_seconds,
        "matmul_gflops": rate / 1e9,
        "items": len(items),
        "pairs": len(pairs),
        "tokens": sum(len(sequence.tokens) for sequence in sequences),
        "distinct_tokens": tokens,
        "worst_nats_a_token": float((abs(ours - theirs) / lengths).max()),
    }
    report(figures, options.json)


if __name__ == "__main__":
    main()
