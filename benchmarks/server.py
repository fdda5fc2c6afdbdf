"""The latency of symbolic requests from 20 clients, while the model anneals a text."""

import http.client
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any

from common import parser, report, timed

import bip

CLIENTS, REQUESTS = 20, 40  # each
_JOB = {"prompt": "Why do people hide things?", "max_new_tokens": 256, "blocks": 16, "steps": 16}


def call(connection: http.client.HTTPConnection, path: str, body: Any = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    connection.request(
        "POST" if body else "GET", f"/api/{path}", data, {"Content-Type": "application/json"}
    )
    response = connection.getresponse()
    content = response.read()
    assert response.status < 300, content
    return content


def client(address: str, pause: float, items: list[bip.Item]) -> list[float]:
    """Reads a story or asks about it, by turns. No story is sent twice."""
    connection, latencies = http.client.HTTPConnection(address), []
    for index, item in enumerate(items):
        time.sleep(random.uniform(0, 2 * pause))
        body = {"story": item.story} | ({"question": item.question} if index % 2 else {})
        latencies.append(
            timed(partial(call, connection, ("story", "question")[index % 2], body))[0]
        )
    return latencies


def main() -> None:
    options = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct").parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bip.generate(Path(folder, "a.jsonl"), scenarios=CLIENTS * REQUESTS)
        items = list(
            {item.story: item for item in bip.load_items(Path(folder, "a.jsonl"))}.values()
        )
    command = [
        sys.executable,
        "-m",
        "bip",
        "serve",
        "--port",
        "0",
        "--json",
        "--model",
        options.model,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            address = json.loads(server.stdout.readline())["url"].removeprefix("http://")
            job = json.loads(call(http.client.HTTPConnection(address), "jobs/sample", _JOB))["id"]

            def state() -> dict[str, Any]:
                return json.loads(call(http.client.HTTPConnection(address), f"jobs/{job}"))

            while not state()["live"]:
                assert not state()["error"], state()["error"]
                time.sleep(0.5)
            figures: dict[str, Any] = {}
            for name, pause in (("no_pause", 0.0), ("typing", 0.25)):
                with ThreadPoolExecutor(CLIENTS) as pool:
                    shares = [items[start::CLIENTS] for start in range(CLIENTS)]
                    every = pool.map(partial(client, address, pause), shares)
                cuts = quantiles([1000 * latency for own in every for latency in own], n=20)
                figures |= {f"{name}_median_ms": cuts[9], f"{name}_p95_ms": cuts[18]}
            figures["sampler_still_running"] = state()["status"] == "running"
        finally:
            server.terminate()
    report(figures, options.json)


if __name__ == "__main__":
    main()
