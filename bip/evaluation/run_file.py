"""A run as JSON Lines: a header that says how it was made, then a line for each item."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bip import __version__
from bip.models.lm.language_model import LanguageModel
from bip.reasoning.answer import Answer
from bip.reasoning.methods import Solver
from tom_tasks.datasets import Item

FORMAT_VERSION = 1
_AGENT_SETTINGS = {"lapse", "switch", "goal_weights", "belief_weights"}


def provenance(model: LanguageModel) -> dict[str, Any]:
    return {
        "bip": __version__,
        "model": model.name,
        "revision": model.revision,
        "adapter": model.adapter,
        "dtype": str(model.decoder.unembedding.dtype),
    }


def run_header(items: Sequence[Item], model: LanguageModel, solver: Solver) -> dict[str, Any]:
    listed = json.dumps([item.model_dump() for item in items], sort_keys=True)
    language, choice = solver.acting.policy.language, solver.acting.choice
    return {
        "format": "bip-run",
        "version": FORMAT_VERSION,
        **provenance(model),
        "method": solver.method,
        "settings": {
            "prompts": [{"template": p.template, "weight": p.weight} for p in language.prompts],
            "temperature": language.temperature,
            "rationality": str(choice.rationality)
            if choice.rationality == math.inf
            else choice.rationality,
            "language_share": choice.language_share,
            "parameters": solver.acting.parameters.model_dump(include=_AGENT_SETTINGS),
            "reasoning": asdict(solver.reasoning),
        },
        "seed": solver.seed,
        "n": len(items),
        "items_sha256": hashlib.sha256(listed.encode()).hexdigest(),
    }


def recorded(
    path: Path, header: dict[str, Any], items: Sequence[Item], answers: Iterator[Answer]
) -> Iterator[Answer]:
    """Pass the answers on as they are written. A run that stops leaves `path` as it was."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("w", encoding="utf-8", buffering=1) as file:
        file.write(f"{json.dumps(header)}\n")
        for item, answer in zip(items, answers, strict=True):
            line = {
                "id": item.id,
                "group": item.group,
                "answer": item.answer,
                "predicted": answer.answer,
                "correct": answer.answer == item.answer,
                "probabilities": answer.probabilities,
                "method": answer.method,
                "reasoning": list(answer.reasoning),
            }
            file.write(f"{json.dumps(line)}\n")
            yield answer
    partial.replace(path)
