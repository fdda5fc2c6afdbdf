"""Log-probs against transformers, within 1e-3 nats a token."""

import json

import numpy as np
import pytest
from checkpoints import VOCAB_SIZE, write_tokenizer
from safetensors.numpy import save_file

import bip
from bip.packing import Sequenced
from bip.scoring import Chat, score_sequences, token_log_probs

torch = pytest.importorskip("torch", reason="needs torch: run `make oracle`")
transformers = pytest.importorskip("transformers")

SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 256,
}
LLAMA3 = {
    "rope_type": "llama3",
    "rope_theta": 500_000.0,
    "factor": 32.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
LONGROPE = {
    "rope_type": "longrope",
    "rope_theta": 10_000.0,
    "short_factor": np.linspace(1, 2, 8).tolist(),
    "long_factor": np.linspace(1, 30, 8).tolist(),
}
FAMILIES = {
    "llama": ("llama", SHAPE | {"attention_bias": True, "mlp_bias": True}),
    "llama-3.2": ("llama", SHAPE | {"rope_parameters": LLAMA3, "tie_word_embeddings": True}),
    "qwen2": ("qwen2", SHAPE),
    "qwen3": ("qwen3", SHAPE | {"head_dim": 32}),
    "phi-3.5": (
        "phi3",
        SHAPE | {"rope_parameters": LONGROPE, "original_max_position_embeddings": 32},
    ),
    "gpt2": ("gpt2", {"n_embd": 64, "n_layer": 2, "n_head": 4, "n_positions": 256}),
}


def write_checkpoint(family, folder):
    kind, settings = FAMILIES[family]
    ids = {"vocab_size": VOCAB_SIZE, "bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}
    config = transformers.AutoConfig.for_model(kind, **settings, **ids)
    torch.manual_seed(0)
    oracle = transformers.AutoModelForCausalLM.from_config(config).eval()
    # Fresh biases are zero and fresh weights tiny, which would hide most mistakes.
    for parameter in oracle.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    oracle.save_pretrained(folder, max_shard_size="100KB")
    write_tokenizer(folder)
    return oracle


def oracle_scores(oracle, tokens, start):
    with torch.no_grad():
        log_probs = oracle(torch.tensor([tokens])).logits[0, :-1].log_softmax(-1)
    return log_probs[range(len(tokens) - 1), tokens[1:]].numpy()[start - 1 :]


def assert_matches(model, oracle):
    tokens = np.random.default_rng(0).integers(3, VOCAB_SIZE, 150).tolist()
    # 32 and 33 tokens stand on either side of Phi-3.5's switch, and share a prefix.
    sequences = [Sequenced(tokens[:length], 3) for length in (20, 32, 33, 150)]
    for ours, sequence in zip(score_sequences(model.decoder, sequences), sequences, strict=True):
        np.testing.assert_allclose(ours, oracle_scores(oracle, *sequence), atol=1e-3, rtol=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_sharded_checkpoint_of_each_family(family, tmp_path):
    oracle = write_checkpoint(family, tmp_path)
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    assert_matches(bip.load_model(tmp_path), oracle)


@pytest.mark.parametrize("family", ["llama-3.2", "phi-3.5"])
def test_rope_as_the_hub_spells_it(family, tmp_path):
    oracle = write_checkpoint(family, tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    scaling = config.pop("rope_parameters")
    config["rope_theta"] = scaling.pop("rope_theta")
    if family == "phi-3.5":
        scaling = {"type": "longrope", **{k: scaling[k] for k in ("short_factor", "long_factor")}}
    (tmp_path / "config.json").write_text(json.dumps(config | {"rope_scaling": scaling}))
    assert_matches(bip.load_model(tmp_path), oracle)


@pytest.mark.parametrize(
    ("family", "module"),
    [("qwen2", "model.layers.1.self_attn.v_proj"), ("gpt2", "transformer.h.0.attn.c_attn")],
)
def test_adapter_adds_its_low_rank_branch(family, module, tmp_path):
    oracle = write_checkpoint(family, tmp_path)
    layer = oracle.get_submodule(module)
    down, up = 0.2 * torch.randn(4, 64), 0.2 * torch.randn(len(layer.bias), 4)
    layer.register_forward_hook(lambda _, inputs, y: y + 16 / 4 * inputs[0] @ down.T @ up.T)
    factors = {f"base_model.model.{module}.lora_{k}.weight": v for k, v in (("A", down), ("B", up))}
    save_file({k: v.numpy() for k, v in factors.items()}, tmp_path / "adapter_model.safetensors")
    settings = {"peft_type": "LORA", "r": 4, "lora_alpha": 16}
    (tmp_path / "adapter_config.json").write_text(json.dumps(settings))
    assert_matches(bip.load_model(tmp_path, adapter=tmp_path), oracle)


def test_a_real_model_from_text(smol):
    oracle = transformers.AutoModelForCausalLM.from_pretrained(smol.name, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(smol.name)
    chat = tokenizer.apply_chat_template(
        [{"role": "user", "content": "Where is Zoë?"}], add_generation_prompt=True, tokenize=False
    )
    cases = [
        ("Dana believes the oven is cold.", "Dana believes the oven is cold.", " She relights it."),
        (Chat((("user", "Where is Zoë?"),), "She is"), f"{chat}She is", " in the café, 2 km away."),
    ]
    scores = token_log_probs(smol, [(context, following) for context, _, following in cases])
    for ours, (_, text, following) in zip(scores, cases, strict=True):
        tokens, start = tokenizer.encode(text + following), len(tokenizer.encode(text))
        np.testing.assert_allclose(ours, oracle_scores(oracle, tokens, start), atol=1e-3, rtol=0)
