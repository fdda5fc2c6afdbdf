"""A real server on a free port."""

import json
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(model, prelude="", **options):
    script = f"{prelude}\nimport bip.cli; bip.cli.main()"
    command = [
        sys.executable,
        "-c",
        script,
        "serve",
        "--port",
        "0",
        "--json",
        "--model",
        str(model),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()
