"""The food trucks of Baker, Jara-Ettinger, Saxe and Tenenbaum (2017), with 16 people's ratings.

The authors state no licence, so their files may be fetched but not passed on.
"""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.errors import InputError

_FOLDER = (
    "https://raw.githubusercontent.com/clbaker/BToM/"
    "e9ab9c14a23cf2a2e49209ca6b83053be7dc5595/BeliefDesireInference/data"
)
SOURCES = {
    "stimuli.mat": PinnedFile(
        f"{_FOLDER}/stimuli.mat",
        size=9_162,
        sha256="17b2032f1e031fe6c5acdf8bbca7f63441218700af1ad2d860ab1271684dbedd",
    ),
    "human_data.mat": PinnedFile(
        f"{_FOLDER}/human_data.mat",
        size=409_748,
        sha256="42795b261f4bd3d4886c49efb40d6bb4b2e8bbb53f0eb3b0c09518e15af86c6c",
    ),
}
_TRUCKS, _FAR = ("Korean", "Lebanese", "Mexican"), ("Lebanese", "Mexican", "nothing")
_MOVES = {(0, 1): "up", (0, -1): "down", (-1, 0): "left", (1, 0): "right", (0, 0): "stay"}

Rows = list[dict[str, Any]]


def load_foodtrucks(data: Path | None) -> tuple[Rows, Rows]:
    """Grid scenarios, and ratings of them. Paths that the authors call irrational are left out."""
    try:
        stimuli, people = (
            loadmat(str(data / name if data else fetch(source)), simplify_cells=True)
            for name, source in SOURCES.items()
        )
        kept = {i: trial for i, trial in enumerate(stimuli["scenario"]) if not trial["irrational"]}
        scenarios = [{"id": str(index + 1), **_scenario(trial)} for index, trial in kept.items()]
        return scenarios, [row for index in kept for row in _ratings(people, index)]
    except InputError:
        raise
    except (OSError, MatReadError, ValueError, KeyError, IndexError, TypeError) as error:
        hint = f"give the folder that holds {' and '.join(SOURCES)}, from the BToM repository"
        raise InputError(f"the data cannot be read ({error})", hint, place=str(data)) from None


def _scenario(trial: dict[str, Any]) -> dict[str, Any]:
    """The authors count cells from 1, row by row from the bottom; one more ends a path."""
    world = trial["world"][trial["world_ind"] - 1]
    width, height = map(int, world["graph_sz"])
    cells = [
        ((i - 1) % width, (i - 1) // width) for i in map(int, trial["path"]) if i <= width * height
    ]
    grid = np.full((width, height), ".")
    (x, y), (across, up) = world["obst_pose"].astype(int) - 1, world["obst_sz"]
    grid[x : x + across, y : y + up] = "#"
    near, far = (tuple(spot) for spot in world["goal_space"].T.astype(int) - 1)
    grid[near], grid[far], grid[cells[0]] = "A", "B", "@"
    moves = [_MOVES[right, rise] for right, rise in np.diff(cells, axis=0).tolist()]
    return {
        "world": "grid",
        "map": "\n".join("".join(row) for row in grid.T[::-1]),
        "spots": {"A": _TRUCKS[0], "B": _FAR[trial["world_ind"] - 1]},
        "might_hold": {"B": _FAR},
        "actions": moves + ["take"] * (len(trial["path"]) - len(cells)),
    }


def _ratings(people: dict[str, Any], index: int) -> Rows:
    """Beliefs are scaled as the authors do: from 0, so that a scenario's three means sum to 1."""
    given = (people[key][:, index] for key in ("des_inf", "bel_inf"))
    desires, beliefs = (np.where(table > 0, table, np.nan) for table in given)  # 0 is no rating
    beliefs = (beliefs - 1) / np.nanmean(beliefs - 1, axis=1).sum()
    questions = ("desire", _TRUCKS, desires), ("initial belief", [f"B: {t}" for t in _FAR], beliefs)
    return [
        {
            "scenario": str(index + 1),
            "about": about,
            "hypothesis": name,
            "rater": str(rater),
            "rating": rating,
        }
        for about, names, table in questions
        for name, row in zip(names, table.tolist(), strict=True)
        for rater, rating in enumerate(row, start=1)
        if not np.isnan(rating)
    ]
