"""An agent's path, above what was inferred at each step."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from bip.models.worlds.world import Floor
from bip.plots.tables import printable

_MOST_LINES, _MOST_NAMED_STEPS = 8, 30


def plot_episode(
    path: Floor | list[str],
    actions: Sequence[str],
    courses: Mapping[str, Sequence[Mapping[str, float]]],
) -> Figure:
    rows = (
        len(path.walls) / len(path.walls.T) * 7 if isinstance(path, Floor) else len(set(path)) / 4
    )
    heights = [min(0.6 + rows, 6), *[2.0] * len(courses)]
    figure = Figure(figsize=(9, sum(heights) + 1), dpi=150, layout="constrained")
    top, *panels = figure.subplots(len(heights), 1, height_ratios=heights)
    top.set_title("Path", loc="left")
    if isinstance(path, Floor):
        _draw_floor(top, path)
    else:
        _draw_stations(top, path)
        top.sharex(panels[0])
    for axes, (title, course) in zip(panels, courses.items(), strict=True):
        _draw_course(axes, title, course)
        if axes is not panels[0]:
            axes.sharex(panels[0])
    for axes in (top, *panels):
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelbottom=axes is panels[-1])
    if len(actions) <= _MOST_NAMED_STEPS:
        names = ["start", *(f"{t}. {_short(action)}" for t, action in enumerate(actions, start=1))]
        panels[-1].set_xticks(range(len(names)), names, rotation=40, ha="right", parse_math=False)
    else:
        panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
        panels[-1].set_xlabel("actions seen")
    return figure


def _draw_course(axes: Axes, title: str, course: Sequence[Mapping[str, float]]) -> None:
    peaks = {name: max(step[name] for step in course) for name in course[0]}
    shown = sorted(peaks, key=lambda name: -peaks[name])[:_MOST_LINES]
    names = [name for name in peaks if name in shown]
    lines = axes.plot([[step[n] for n in names] for step in course], "o-", ms=3, clip_on=False)
    # Thinner and more broken as they pile up, so that lines of equal value all show.
    for index, line in enumerate(lines):
        line.set(linewidth=max(3.2 - 0.6 * index, 1.2), linestyle=("-", "--", ":")[index % 3])
    part = f" (top {len(names)} of {len(peaks)})" if len(names) < len(peaks) else ""
    axes.set_title(printable(title) + part, loc="left", parse_math=False)
    axes.set_ylim(0, 1)
    legend = axes.legend(
        lines,
        map(_short, names),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=8,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def _draw_stations(axes: Axes, stations: list[str]) -> None:
    names = list(dict.fromkeys(stations))
    axes.plot([names.index(name) for name in stations], "o-", color="0.25", ms=4)
    axes.set_yticks(range(len(names)), map(_short, names), parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)


def _draw_floor(axes: Axes, floor: Floor) -> None:
    axes.pcolormesh(floor.walls, cmap="Greys", vmin=-0.08, vmax=1.5, edgecolors="white", lw=0.5)
    # A slight drift keeps a way back apart from the way there.
    points = (
        np.array(floor.path)[:, ::-1] + 0.5 + np.linspace(-0.18, 0.18, len(floor.path))[:, None]
    )
    axes.plot(*points.T, "-", color="C3")
    axes.plot(*points[0], "o", color="C3", mfc="white", ms=8)
    axes.plot(*points[-1], "o", color="C3", ms=8)
    for (row, column), label in floor.labels.items():
        axes.add_patch(Rectangle((column, row), 1, 1, color="C0", alpha=0.3, lw=0))
        side = "left" if column < floor.walls.shape[1] / 2 else "right"
        x = column + (0.05 if side == "left" else 0.95)
        axes.text(x, row + 0.97, _short(label), ha=side, va="bottom", fontsize=8, parse_math=False)
    axes.set(aspect="equal", ylim=(len(floor.walls), 0))
    axes.set_axis_off()


def _short(text: str) -> str:
    return textwrap.fill(printable(text), 34, max_lines=1, placeholder="…")
