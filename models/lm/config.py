"""A checkpoint's config.json, reduced to what the decoder needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bip.models.errors import ModelError
from bip.models.lm.rope import Rope

FAMILIES = ("llama", "qwen2", "qwen3", "phi3", "gpt2")
ACTIVATIONS = ("silu", "gelu", "gelu_new", "gelu_pytorch_tanh")
SUPPORTED = "use a Llama (SmolLM2, Llama-3.2), Qwen2, Qwen3, Phi-3.5 or GPT-2 checkpoint"


@dataclass(frozen=True)
class DecoderConfig:
    family: str
    vocab_size: int
    hidden_size: int
    mlp_size: int
    layers: int
    heads: int
    kv_heads: int
    head_size: int
    context_length: int
    norm_epsilon: float
    activation: str
    tied_embeddings: bool
    rope: Rope | None  # None where positions are learned
    gated_mlp: bool = True
    layer_norm: bool = False
    qk_norm: bool = False
    qkv_bias: bool = False
    output_bias: bool = False
    mlp_bias: bool = False

    def is_long(self, tokens: int) -> bool:
        """Whether a sequence of this length takes LongRoPE's long factors."""
        return self.rope is not None and tokens > self.rope.short_limit

    @staticmethod
    def from_json(raw: Mapping[str, Any]) -> "DecoderConfig":
        family = raw.get("model_type")
        if family not in FAMILIES:
            raise ModelError(f'the architecture "{family}" is not supported', SUPPORTED)
        if raw.get("quantization_config"):
            raise ModelError("the checkpoint is quantised", "use the model's unquantised weights")
        try:
            config = _gpt2(raw) if family == "gpt2" else _rotary(raw)
        except KeyError as missing:
            raise ModelError(
                f"config.json has no {missing}", "save the model again with transformers"
            ) from None
        if config.activation not in ACTIVATIONS:
            raise ModelError(f'the activation "{config.activation}" is not supported', SUPPORTED)
        return config


def _rotary(raw: Mapping[str, Any]) -> DecoderConfig:
    family, heads = raw["model_type"], raw["num_attention_heads"]
    head_size = raw.get("head_dim") or raw["hidden_size"] // heads
    context_length = raw["max_position_embeddings"]
    if raw.get("sliding_window") and raw.get("use_sliding_window", family == "phi3"):
        # Full attention equals windowed attention only while the text fits in the window.
        context_length = min(context_length, raw["sliding_window"])
    return DecoderConfig(
        family=family,
        vocab_size=raw["vocab_size"],
        hidden_size=raw["hidden_size"],
        mlp_size=raw["intermediate_size"],
        layers=raw["num_hidden_layers"],
        heads=heads,
        kv_heads=raw.get("num_key_value_heads") or heads,
        head_size=head_size,
        context_length=context_length,
        norm_epsilon=raw["rms_norm_eps"],
        activation=raw.get("hidden_act", "silu"),
        tied_embeddings=raw.get("tie_word_embeddings", False),
        rope=Rope.from_json(raw, head_size),
        qk_norm=family == "qwen3",
        qkv_bias=family == "qwen2" or raw.get("attention_bias", False),
        output_bias=family in ("llama", "qwen3") and raw.get("attention_bias", False),
        mlp_bias=raw.get("mlp_bias", False),
    )


def _gpt2(raw: Mapping[str, Any]) -> DecoderConfig:
    if raw.get("scale_attn_by_inverse_layer_idx") or not raw.get("scale_attn_weights", True):
        raise ModelError("this GPT-2 variant scales attention in an unsupported way", SUPPORTED)
    return DecoderConfig(
        family="gpt2",
        vocab_size=raw["vocab_size"],
        hidden_size=raw["n_embd"],
        mlp_size=raw.get("n_inner") or 4 * raw["n_embd"],
        layers=raw["n_layer"],
        heads=raw["n_head"],
        kv_heads=raw["n_head"],
        head_size=raw["n_embd"] // raw["n_head"],
        context_length=raw["n_positions"],
        norm_epsilon=raw["layer_norm_epsilon"],
        activation=raw.get("activation_function", "gelu_new"),
        tied_embeddings=raw.get("tie_word_embeddings", True),
        rope=None,
        gated_mlp=False,
        layer_norm=True,
        qkv_bias=True,
        output_bias=True,
        mlp_bias=True,
    )
