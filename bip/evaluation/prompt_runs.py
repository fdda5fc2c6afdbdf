"""Sampling for a file of prompts, into a file that a later run takes up."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bip.evaluation.grading import Extractor, Grader, grade, same_final_answer, summarise
from bip.evaluation.run_file import provenance
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, as_model
from bip.sampling import Anneal, sample_many
from bip.sampling.batch import DEFAULT_GIGABYTES
from bip.sampling.chain import Sampler
from bip.scoring import Progress
from tom_tasks.datasets.prompts import read_prompts
from tom_tasks.errors import InputError, quoted
from tom_tasks.language.answers import final_answer

FORMAT_VERSION = 1
_START_ANEW = "give another output file, or the settings and prompts that it was made with"


def run_prompts(
    prompts: str | Path,
    out: str | Path,
    sampler: Sampler | None = None,
    *,
    samples: int = 1,
    max_new_tokens: int = 512,
    raw: bool = False,
    seed: int = 0,
    grader: Grader = same_final_answer,
    extract: Extractor = final_answer,
    model: ModelSource = DEFAULT_MODEL,
    memory: float = DEFAULT_GIGABYTES,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Sample for each prompt that `out` lacks, then grade all that it holds.

    Grades are not stored, so running again with another grader costs no sampling.
    """
    entries, out, model = read_prompts(Path(prompts)), Path(out), as_model(model)
    sampler = sampler or Anneal()
    settings: dict[str, Any] = {
        "samples": samples,
        "max_new_tokens": max_new_tokens,
        "raw": raw,
        "seed": seed,
    }
    header = {"format": "bip-samples", "version": FORMAT_VERSION, **provenance(model), **settings}
    header["sampler"] = _described(sampler)
    lines, whole_bytes = _finished_lines(out, header)
    for name, line in lines.items():
        if name in entries and line["prompt"] != entries[name].prompt:
            raise InputError(f"prompt {quoted(name)} has changed", _START_ANEW, place=str(out))
    todo = [name for name in entries if name not in lines]
    texts = [entries[name].prompt for name in todo]
    results = sample_many(texts, sampler, model=model, memory=memory, progress=progress, **settings)
    for index, drawn in results:
        line = {"id": todo[index], "prompt": texts[index], "samples": [s.to_dict() for s in drawn]}
        with out.open("ab") as file:
            os.truncate(out, whole_bytes)
            for entry in [line] if whole_bytes else [header, line]:
                whole_bytes += file.write(f"{json.dumps(entry)}\n".encode())
        lines[todo[index]] = line
    grades = [
        {"id": name}
        | grade([s["text"] for s in lines[name]["samples"]], entry.answer, grader, extract)
        for name, entry in entries.items()
    ]
    return summarise(grades) | {"resumed": len(entries) - len(todo), "prompts": grades}


def _described(sampler: Sampler) -> dict[str, Any]:
    fields = asdict(sampler)
    if isinstance(sampler, Anneal):  # a function cannot be stored, but its values can
        fields["schedule"] = [round(sampler.schedule(tenths / 10), 9) for tenths in range(11)]
    return {"name": type(sampler).__name__, **fields}


def _finished_lines(out: Path, header: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """The lines by id, and the bytes that they take. A line that a crash cut short is not one."""
    data = out.read_bytes() if out.exists() else b""
    if not data:
        return {}, 0
    whole = data[: data.rfind(b"\n") + 1]
    try:
        first, *lines = [json.loads(line) for line in whole.splitlines() if line.strip()]
        differing = [key for key in header if key != "bip" and first.get(key) != header[key]]
        by_id = {} if differing else {line["id"]: line for line in lines}
    except (ValueError, AttributeError, KeyError, TypeError):
        differing = ["format"]
    if differing:
        raise InputError(
            f"the file exists, with another {differing[0]}", _START_ANEW, place=str(out)
        )
    return by_id, len(whole)
