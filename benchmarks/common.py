"""What the benchmark scripts share."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bip

ROOT = Path(__file__).parents[1]


def local_data(name: str) -> Path | None:
    folder = ROOT.parent / "shared" / "data" / name
    return folder if folder.is_dir() else None


def parser(description: str | None, model: str | None = None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    if model:
        arguments.add_argument("--model", default=model)
    arguments.add_argument("--json", action="store_true", help="print one JSON object")
    return arguments


def add_bigtom_options(arguments: argparse.ArgumentParser) -> None:
    local = local_data("bigtom")
    arguments.add_argument("--data", default=local, help="a copy of BigToM; else it is downloaded")
    arguments.add_argument("--limit", type=int, help="use only the first items")


def backward_dev_items(options: argparse.Namespace) -> list[bip.Item]:
    only = "0_backward_belief_*_belief"
    return bip.load_items("bigtom", data=options.data, split="dev", only=only, limit=options.limit)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def report(figures: dict[str, Any], as_json: bool) -> None:
    lines = (f"{k:24}{round(v, 4) if isinstance(v, float) else v}" for k, v in figures.items())
    print(json.dumps(figures) if as_json else "\n".join(lines))
