"""Training speed and gradients against transformers with PEFT; and the speed of generating."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
import transformers
from common import parser, report, timed

import bip
from bip.models.lm.language_model import LanguageModel
from bip.models.lm.lora import Factors, initial_factors, save_adapter
from bip.packing import Sequenced
from bip.scoring import tokenize_pairs
from bip.training.examples import read_examples
from bip.training.gradients import into_batches, summed_gradient

BATCH_SIZE, RANK = 10, 16
# Linux's own figure, since getrusage would count this process's memory, from before the fork.
_WITH_STATUS = """import atexit, bip.cli
atexit.register(lambda: print(open("/proc/self/status").read()))
bip.cli.main()"""


def generated_sequences(model: LanguageModel, scenarios: int) -> list[Sequenced]:
    with tempfile.TemporaryDirectory() as folder:
        bip.generate(Path(folder, "items.jsonl"), scenarios=scenarios)
        examples = read_examples(Path(folder, "items.jsonl"))[1]
    return tokenize_pairs(model, [example.pair for example in examples])


def torch_gradient(oracle: Any, sequences: Sequence[Sequenced]) -> None:
    """As a careful user would: a story's questions in one batch, and the head only on answers."""
    oracle.zero_grad()
    for first in range(0, len(sequences), BATCH_SIZE):
        batch = sequences[first : first + BATCH_SIZE]
        rows = [torch.tensor(sequence.tokens) for sequence in batch]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(oracle.device)
        inner = oracle.get_base_model()
        hidden = inner.base_model(padded[:, :-1], use_cache=False).last_hidden_state
        spans = [(row, s.start, len(s.tokens)) for row, s in enumerate(batch)]
        logits = inner.lm_head(torch.cat([hidden[row, a - 1 : b - 1] for row, a, b in spans]))
        targets = torch.cat([padded[row, a:b] for row, a, b in spans])
        torch.nn.functional.cross_entropy(logits.float(), targets, reduction="sum").backward()
    if oracle.device.type == "cuda":
        torch.cuda.synchronize()


def gradient_error(ours: Factors, oracle: Any) -> float:
    """The norm of the difference, over the gradient's."""
    theirs = {n: p.grad for n, p in oracle.named_parameters() if p.grad is not None}
    pairs = [
        (
            np.asarray(mine),
            theirs[f"base_model.model.model.{key}.lora_{letter}.default.weight"]
            .float()
            .cpu()
            .numpy(),
        )
        for key, both in ours.items()
        for letter, mine in both.items()
    ]
    return float(
        np.sqrt(sum(((a - b) ** 2).sum() for a, b in pairs) / sum((b**2).sum() for _, b in pairs))
    )


def compare_training(model: LanguageModel, plain: Any, scenarios: int) -> dict[str, float]:
    """Forward and backward over the same items, without rematerialisation."""
    decoder, sequences = model.decoder, generated_sequences(model, scenarios)
    factors, random = initial_factors(decoder.config, RANK, 0, None), np.random.default_rng(0)
    for pair in factors.values():  # at zero, half of the gradient would be too
        pair["B"] += random.normal(0, 0.005, pair["B"].shape).astype(np.float32)
    batches = into_batches(decoder, [sequences])
    ours = partial(summed_gradient, factors, decoder, batches, False)
    ours()
    seconds, (_, gradient) = timed(ours)
    with tempfile.TemporaryDirectory() as folder:
        save_adapter(Path(folder), factors, decoder.config, model.name)
        oracle = peft.PeftModel.from_pretrained(plain, folder, is_trainable=True)
    torch_gradient(oracle, sequences[:BATCH_SIZE])
    their_seconds, _ = timed(partial(torch_gradient, oracle, sequences))
    tokens = sum(len(sequence.tokens) for sequence in sequences)
    return {
        "speedup": their_seconds / seconds,
        "tokens_a_second": tokens / seconds,
        "peft_tokens_a_second": tokens / their_seconds,
        "gradient_error": gradient_error(gradient, oracle),
        "items": len(sequences),
    }


def generating(scenarios: int) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["generate", "--scenarios", str(scenarios), "--out", f"{folder}/items.jsonl"]
        line = [sys.executable, "-c", _WITH_STATUS, *command]
        seconds, output = timed(partial(subprocess.check_output, line, text=True))
    return seconds, int(output.split("VmHWM:")[1].split()[0]) / 1e3


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--scenarios", type=int, default=9, help="to train on")
    options = arguments.parse_args()
    few, many = generating(1_000), generating(10_000)
    model = bip.load_model(options.model, dtype="float32")
    plain = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    figures = compare_training(model, plain, options.scenarios)
    figures |= {"generate_10000_seconds": many[0], "generate_memory_growth": many[1] / few[1]}
    report(figures, options.json)


if __name__ == "__main__":
    main()
