"""Whole-process time and peak memory of the command line, from an empty compilation cache."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time

from common import ROOT, parser, report
from safetensors import safe_open

from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.checkpoint import Checkpoint


def measure(arguments: list[str], cache: str) -> tuple[float, float]:
    """Seconds, and peak resident gigabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "bip", *arguments],
        env=os.environ | {"BIP_CACHE": cache},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"bip {' '.join(arguments)} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e9


def float32_gigabytes(model: str) -> float:
    values = 0
    for file in Checkpoint(model).weight_files():
        with safe_open(file, framework="numpy") as tensors:
            keys = tensors.keys()
            values += sum(math.prod(tensors.get_slice(key).get_shape()) for key in keys)
    return 4 * values / 1e9


def main() -> None:
    options = parser(__doc__, DEFAULT_MODEL).parse_args()
    weights = float32_gigabytes(options.model)
    infer = ["infer", str(ROOT / "bip/examples/bakery.yaml"), "--model", options.model]
    with tempfile.TemporaryDirectory() as cache:
        runs = [measure(infer, cache) for _ in range(4)]
        helps = [measure(["--help"], cache)[0] for _ in range(5)]
    figures = {
        "help_seconds": statistics.median(helps),
        "first_infer_seconds": runs[0][0],
        "later_infer_seconds": statistics.median(seconds for seconds, _ in runs[1:]),
        "peak_gigabytes": max(peak for _, peak in runs),
        "weights_gigabytes": weights,
    }
    report(figures, options.json)


if __name__ == "__main__":
    main()
