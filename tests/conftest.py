import json
import os
from pathlib import Path

import jax
import pytest
from checkpoints import write_tiny_llama
from hypothesis import settings

import bip
from bip.cli import main

jax.config.update("jax_numpy_rank_promotion", "raise")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Compiling takes most of the time, so it is done hastily, and once for all processes."""
    os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")
    sharing = {
        "jax_compilation_cache_dir": str(config.cache.mkdir("compiled")),
        "jax_persistent_cache_min_compile_time_secs": 0.05,
    }
    for name, value in sharing.items():
        jax.config.update(name, value)
        os.environ[name.upper()] = str(value)


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return write_tiny_llama(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return bip.load_model(tiny_folder)


@pytest.fixture(scope="session")
def smol():
    return bip.load_model("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(scope="session")
def public_data():
    def find(name):
        folder = Path(__file__).parents[2] / "shared" / "data" / name
        if not folder.is_dir():
            pytest.skip(f"needs the data in ../shared/data/{name}")
        return folder

    return find


@pytest.fixture(scope="session")
def bigtom_folder(public_data):
    return public_data("bigtom")


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(capsys, tiny_folder):
    """Runs the command on the tiny model; gives the status, stdout (parsed, if JSON) and stderr."""

    def command(*arguments):
        model = [] if "--model" in arguments else ["--model", tiny_folder]
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in (*arguments, *model)])
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if out and "--json" in arguments else out, err

    return command
