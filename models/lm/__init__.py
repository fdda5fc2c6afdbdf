"""One causal decoder for every supported family, with its checkpoint and tokenizer."""

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
