"""Parity and speed against transformers, on random weights of Qwen3-1.7B's shape. No download.

Scoring, sampling and training run in bfloat16 on whatever JAX finds. transformers runs on a GPU
if torch finds one, and otherwise on the CPU, so on a TPU the ratios say little.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # torch needs room too

import jax
import numpy as np
import sampler
import torch
import transformers
from common import ROOT, parser, report, timed
from scoring import BATCH_SIZE, inverse_pairs, torch_log_probs
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from training import compare_training

import bip
from bip.models.lm.language_model import LanguageModel
from bip.sampling import Anneal
from bip.sampling.generate import encode_prompts
from bip.scoring import log_probs, tokenize_pairs

QWEN3 = {
    "vocab_size": 151_936,
    "hidden_size": 2048,
    "intermediate_size": 6144,
    "num_hidden_layers": 28,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
}
SMALL = dict(zip(QWEN3, (4096, 128, 256, 2, 4, 2, 32), strict=True))
STORIES = ROOT / "bip" / "examples" / "everyday.jsonl"


def write_checkpoint(folder: Path, shape: dict[str, int]) -> None:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=4096, special_tokens=["<end>"], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train([str(STORIES)], trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = transformers.Qwen3Config(
        **shape, tie_word_embeddings=True, eos_token_id=0, pad_token_id=0
    )
    transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(
        folder
    )


def load(folder: Path, dtype: str) -> tuple[LanguageModel, Any]:
    oracle = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=getattr(torch, dtype))
    return bip.load_model(folder, dtype=dtype), oracle.to(
        "cuda" if torch.cuda.is_available() else "cpu"
    )


def parity(model: LanguageModel, oracle: Any, pairs: list[Any]) -> float:
    """The worst error, in nats a token."""
    sequences = tokenize_pairs(model, pairs)
    errors = abs(log_probs(model, pairs) - torch_log_probs(oracle, sequences, 1))
    return float((errors / [len(s.tokens) - s.start for s in sequences]).max())


def scoring(model: LanguageModel, oracle: Any, pairs: list[Any]) -> dict[str, float]:
    sequences, figures = tokenize_pairs(model, pairs), {}
    torch_log_probs(oracle, sequences[:BATCH_SIZE], BATCH_SIZE)
    theirs, _ = timed(partial(torch_log_probs, oracle, sequences, BATCH_SIZE))
    for attention in ("plain", "fused"):
        os.environ["BIP_ATTENTION"] = attention
        jax.clear_caches()
        figures[f"parity_bfloat16_{attention}"] = parity(model, oracle, pairs[:8])
        log_probs(model, pairs)
        figures[f"scoring_speedup_{attention}"] = (
            theirs / timed(partial(log_probs, model, pairs))[0]
        )
    del os.environ["BIP_ATTENTION"]
    jax.clear_caches()
    return figures


def sampling(model: LanguageModel, oracle: Any, stories: list[str]) -> dict[str, float]:
    prompts = encode_prompts(model, stories, True, sampler.NEW_TOKENS)
    anneal = Anneal(blocks=sampler.BLOCKS, steps=sampler.STEPS)
    ours = sampler.measure("single", model, anneal, [prompts[:1]])
    ours |= sampler.measure("batch", model, anneal, [prompts])
    theirs, _ = timed(partial(sampler.generate_loop, oracle, prompts[0], [0]))
    return {f"sampler_speedup_{n}": theirs / ours[f"{n}_seconds"] for n in ("single", "batch")}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--small", action="store_true", help="a toy shape, to try it on a CPU")
    options = arguments.parse_args()
    items = bip.load_items(STORIES, limit=4 if options.small else 120)
    pairs, figures = inverse_pairs(items), {"device": jax.devices()[0].device_kind}
    with tempfile.TemporaryDirectory() as name:
        write_checkpoint(Path(name), SMALL if options.small else QWEN3)
        # By default, accelerators round float32 products far more than the tolerance allows.
        jax.config.update("jax_default_matmul_precision", "highest")
        figures["parity_float32"] = parity(*load(Path(name), "float32"), pairs[:8])
        jax.config.update("jax_default_matmul_precision", None)
        model, oracle = load(Path(name), "bfloat16")
        figures |= scoring(model, oracle, pairs)
        figures |= sampling(model, oracle, list(dict.fromkeys(i.story for i in items))[:16])
        trained = compare_training(model, oracle, 2 if options.small else 40)
    figures |= {f"training_{key}": trained[key] for key in ("speedup", "gradient_error")}
    report(figures, options.json)
    if not np.less(figures["parity_float32"], 1e-3):
        sys.exit("float32 log-probs differ from transformers' by more than 0.001 nats a token")


if __name__ == "__main__":
    main()
