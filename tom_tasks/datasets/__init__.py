"""Benchmarks and users' item files, all as one item type."""

import random
from fnmatch import fnmatchcase
from pathlib import Path

from tom_tasks.datasets.bigtom import load_bigtom
from tom_tasks.datasets.exploretom import load_exploretom
from tom_tasks.datasets.hitom import load_hitom
from tom_tasks.datasets.item import Item, Problem, read_items
from tom_tasks.datasets.mmtom import load_mmtom
from tom_tasks.datasets.muma import load_muma
from tom_tasks.datasets.simpletom import load_simpletom
from tom_tasks.datasets.tomi import load_tomi
from tom_tasks.errors import InputError, quoted, suggest

__all__ = ["Item", "Problem", "load_items"]

_LOADERS = {"bigtom": load_bigtom, "mmtom": load_mmtom, "tomi": load_tomi, "hitom": load_hitom}
_LOADERS |= {"muma": load_muma, "simpletom": load_simpletom, "exploretom": load_exploretom}
_SPLITS = ("dev", "test", "all")


def load_items(
    source: str | Path,
    *,
    data: str | Path | None = None,
    split: str = "all",
    only: str | None = None,
    limit: int | None = None,
    sample: int | None = None,
) -> list[Item]:
    """The items of a benchmark or a file.

    `data` is a local copy of the benchmark, `only` a glob on group names, and `limit` keeps the
    first items of what is left. `sample` keeps so many of those, drawn the same way every time.
    """
    if split not in _SPLITS:
        raise InputError(f"unknown split {quoted(split)}", suggest(split, _SPLITS))
    for name, size in (("limit", limit), ("sample", sample)):
        if size is not None and size < 1:
            raise InputError(f"a {name} of {size} selects no items", "give 1 or more")
    if isinstance(source, str) and source.lower() in _LOADERS:
        items = _LOADERS[source.lower()](Path(data).expanduser() if data else None, split)
    else:
        items = _file_items(Path(source).expanduser(), data, split)
    if not items:
        raise InputError(f"the split {quoted(split)} holds no items", place=str(source))
    selected = [item for item in items if only is None or fnmatchcase(item.group or "", only)]
    if not selected:
        groups = sorted({item.group for item in items if item.group})
        raise InputError(
            f"no group matches {quoted(str(only))}",
            f"the groups are: {', '.join(groups)}" if groups else "these items have no groups",
            place=str(source),
        )
    selected = selected[:limit]
    drawn = random.Random(0).sample(range(len(selected)), min(sample or 0, len(selected)))
    return [selected[index] for index in sorted(drawn)] if sample else selected


def _file_items(path: Path, data: str | Path | None, split: str) -> list[Item]:
    if not path.suffix and not path.exists():
        raise InputError(f"unknown data set {quoted(str(path))}", suggest(path.name, _LOADERS))
    if data:
        raise InputError("--data is for a named data set", "leave it out", place=str(path))
    if split != "all":
        raise InputError(
            f"an item file has no {split} split",
            "leave out --split, and keep dev and test items in separate files",
            place=str(path),
        )
    return read_items(path)
