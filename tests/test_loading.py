"""A model that cannot load says why, and what to do."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file

import bip


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


def refusal(source, **options):
    with pytest.raises(bip.ModelError) as caught:
        bip.load_model(source, **options)
    return "\n".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"model_type": "mamba"}, ['"mamba" is not supported', "Qwen3"]),
        ({"quantization_config": {"bits": 4}}, ["quantised"]),
        ({"rope_scaling": {"rope_type": "yarn"}}, ['"yarn" is not supported']),
        ({"intermediate_size": 64}, ["has shape", "config.json"]),
        ({"num_hidden_layers": 3}, ["no tensor", "layers.2"]),
    ],
)
def test_a_config_that_does_not_fit(folder, change, words):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    message = refusal(folder)
    assert all(word in message for word in [str(folder), *words])


def test_pickled_weights_are_not_read(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "there is no model.safetensors" in refusal(folder)


def test_weights_cut_short(folder):
    os.truncate(folder / "model.safetensors", 5000)
    assert "model.safetensors cannot be read" in refusal(folder)


def test_a_folder_that_is_not_there(tmp_path):
    assert "neither a folder nor a hub id" in refusal(tmp_path / "missing")


def test_an_adapter_for_another_model(tiny_folder, tmp_path):
    assert "adapter_config.json" in refusal(tiny_folder, adapter=tmp_path)
    stem = "base_model.model.model.layers.0.self_attn.q_proj.lora_"
    factors = {f"{stem}A.weight": np.ones((2, 99)), f"{stem}B.weight": np.ones((32, 2))}
    save_file(factors, tmp_path / "adapter_model.safetensors")
    (tmp_path / "adapter_config.json").write_text('{"peft_type": "LORA", "r": 2}')
    assert "does not fit this model" in refusal(tiny_folder, adapter=tmp_path)


@pytest.mark.parametrize(
    ("code", "expected"),
    [("GatedRepo", "accept its licence"), ("RepoNotFound", "no such model"), (None, "the network")],
)
def test_a_hub_that_refuses_or_is_down(code, expected, tmp_path):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("X-Error-Code", code)
            self.end_headers()

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        if code:
            threading.Thread(target=hub.serve_forever, daemon=True).start()
        else:
            hub.server_close()
        # The hub's address is read at import, so this needs a process of its own.
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
        }
        load = "from bip.models.lm.checkpoint import Checkpoint; Checkpoint('owner/name')"
        result = subprocess.run(
            [sys.executable, "-c", load], env=os.environ | settings, capture_output=True, text=True
        )
        if code:
            hub.shutdown()
    assert "ModelError" in result.stderr.splitlines()[-2]
    assert expected in "".join(result.stderr.splitlines()[-2:])
