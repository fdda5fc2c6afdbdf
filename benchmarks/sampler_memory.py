"""Peak memory of one 512-token chain over a 150,000-token vocabulary.

The weights are random, in the given model's shape but for the vocabulary.
"""

import resource
import sys
from dataclasses import replace

import jax
import numpy as np
from common import parser, report

import bip
from bip.models.lm.checkpoint import Checkpoint
from bip.models.lm.config import DecoderConfig
from bip.models.lm.decoder import Decoder
from bip.models.lm.language_model import LanguageModel
from bip.models.lm.tokenizer import Tokenizer
from bip.sampling import Anneal

VOCAB_SIZE, NEW_TOKENS = 150_000, 512


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def main() -> None:
    options = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct").parse_args()
    checkpoint, random = Checkpoint(options.model), np.random.default_rng(0)
    config = replace(
        DecoderConfig.from_json(checkpoint.settings("config.json")), vocab_size=VOCAB_SIZE
    )
    decoder = Decoder(
        config, lambda _, shape: jax.device_put(random.random(shape, np.float32) / 50)
    )
    model = LanguageModel("random", None, None, decoder, Tokenizer(checkpoint))
    weights = sum(leaf.nbytes for leaf in jax.tree.leaves(jax.block_until_ready(decoder))) / 1e9
    # All space is taken at the start, so a few steps reach the same peak as many.
    (sample,) = bip.sample("Go.", Anneal(blocks=1, steps=2), max_new_tokens=NEW_TOKENS, model=model)
    figures = {"peak_gigabytes": peak_gigabytes(), "weights_gigabytes": weights}
    report(figures | {"tokens": len(sample.tokens)}, options.json)


if __name__ == "__main__":
    main()
