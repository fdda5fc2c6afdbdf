"""Annealing speed against the same kernel as a plain transformers.generate loop."""

import math
import sys
from collections.abc import Sequence
from functools import partial
from statistics import mean
from typing import Any

import jax
import numpy as np
import torch
import transformers
from common import add_bigtom_options, backward_dev_items, parser, report, timed

import bip
from bip.models.lm.language_model import LanguageModel
from bip.reasoning.sampled import reasoning_prompt
from bip.sampling import SMC, Anneal, Exponential, Sample
from bip.sampling.batch import Batch, Job
from bip.sampling.chain import Sampler
from bip.sampling.generate import encode_prompts
from bip.sampling.metropolis import log_acceptance

NEW_TOKENS, BLOCKS, STEPS = 128, 4, 10
BATCH_PROMPTS, LOOP_PROMPTS = 16, 2
Prompts = Sequence[tuple[int, ...]]


@torch.inference_mode()
def generate_loop(
    oracle: Any, prompt: Sequence[int], ends: Sequence[int]
) -> tuple[float, int, int]:
    """The best finished text's log-prob and length, and the forward passes."""
    random, passes = np.random.default_rng(0), 0

    def grown(tokens: list[int], rows: list[Any], temperature: float, horizon: int) -> Any:
        nonlocal passes
        inputs = torch.tensor([[*prompt, *tokens]], device=oracle.device)
        output = oracle.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            do_sample=True,
            temperature=temperature,
            top_k=0,
            top_p=1.0,
            max_new_tokens=horizon - len(tokens),
            output_logits=True,
            return_dict_in_generate=True,
        )
        passes += len(output.logits)
        new_rows = [logits[0].float().log_softmax(-1) for logits in output.logits]
        return output.sequences[0, len(prompt) :].tolist(), rows + new_rows

    def log_z(rows: list[Any], temperature: float) -> float:
        return (torch.stack(rows) / temperature).logsumexp(-1).sum().item()

    tokens, rows, best = [], [], (-math.inf, 0)
    for index in range(BLOCKS * STEPS):
        temperature = Exponential()(index / (BLOCKS * STEPS - 1))
        horizon = NEW_TOKENS * (index // STEPS + 1) // BLOCKS
        if len(tokens) < horizon and not (tokens and tokens[-1] in ends):
            tokens, rows = grown(tokens, rows, temperature, horizon)
        cut = int(random.integers(len(tokens)))
        new, new_rows = grown(tokens[:cut], rows[:cut], temperature, horizon)
        log_zs = log_z(new_rows[cut:], temperature), log_z(rows[cut:], temperature)
        if math.log(1 - random.random()) <= log_acceptance(*log_zs, len(new), len(tokens)):
            tokens, rows = new, new_rows
        if tokens[-1] in ends or len(tokens) == NEW_TOKENS:
            log_prob = sum(row[token].item() for row, token in zip(rows, tokens, strict=True))
            best = max(best, (log_prob, len(tokens)))
    return *best, passes


def run(model: LanguageModel, sampler: Sampler, prompts: Prompts) -> tuple[list[Sample], int, int]:
    jobs = [Job(prompt, 0) for prompt in prompts]
    batch = Batch(model, jobs, sampler, NEW_TOKENS, 0, model.tokenizer.end_tokens)
    samples = [sample for _, sample in batch.run(lambda _: None)]
    return samples, batch.tree.passes, batch.tree.tokens


def measure(
    name: str, model: LanguageModel, sampler: Sampler, batches: Sequence[Prompts]
) -> dict[str, float]:
    """Figures for one prompt, on average. A first, untimed run compiles every shape."""
    print(f"bip: {name}", file=sys.stderr)
    for prompts in batches:
        run(model, sampler, prompts)
    seconds, results = timed(lambda: [run(model, sampler, prompts) for prompts in batches])
    samples = [sample for result in results for sample in result[0]]
    return {
        f"{name}_seconds": seconds / len(samples),
        f"{name}_passes": sum(result[1] for result in results) / len(samples),
        f"{name}_tokens_run": sum(result[2] for result in results) / len(samples),
        f"{name}_log_prob": mean(sample.log_prob for sample in samples),
        f"{name}_length": mean(len(sample.tokens) for sample in samples),
    }


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    add_bigtom_options(arguments)
    options = arguments.parse_args()
    model = bip.load_model(options.model, dtype="float32")
    chats = [reasoning_prompt(item.problem) for item in backward_dev_items(options)[:BATCH_PROMPTS]]
    prompts = encode_prompts(model, chats, False, NEW_TOKENS)
    alone, anneal = [[p] for p in prompts[:LOOP_PROMPTS]], Anneal(blocks=BLOCKS, steps=STEPS)
    figures = measure("single", model, anneal, alone) | measure("batch", model, anneal, [prompts])
    figures |= measure("smc", model, SMC(), alone)

    print("transformers", file=sys.stderr)
    oracle = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    oracle.to("cuda" if jax.default_backend() == "gpu" else "cpu")
    torch.manual_seed(0)
    loop = partial(generate_loop, oracle, ends=model.tokenizer.end_tokens)
    seconds, results = timed(lambda: [loop(prompt) for (prompt,) in alone])
    figures["loop_seconds"] = seconds / len(alone)
    for name, values in zip(
        ("log_prob", "length", "passes"), zip(*results, strict=True), strict=True
    ):
        figures[f"loop_{name}"] = mean(values)
    speedups = {
        f"speedup_{name}": figures["loop_seconds"] / figures[f"{name}_seconds"]
        for name in ("single", "batch")
    }
    report(speedups | figures, options.json)


if __name__ == "__main__":
    main()
