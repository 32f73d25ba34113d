"""Levels, paths and routes as figures."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bclone.core.display.figures import CLONE, MOST_PANELS, RECORDED, label_for, literal, panels
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, START, WALL, Cell, Level
from bclone.physics.balance.ramps import uphill_of
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Trace

COLOURS = {FLOOR: "#f6eedd", START: "#f6eedd", WALL: "#a98a5f", HOLE: "#22201c", GOAL: "#a8d5a2"}
RAMP_COLOUR = "#f3c969"
COLOURS |= dict.fromkeys(RAMPS.values(), RAMP_COLOUR)
#: A line that draws a ramp's arrow, in cells from the middle, for one that rises to the right.
ARROW = np.array([-0.3, 0.3, 0.05 + 0.22j, 0.3, 0.05 - 0.22j])


def draw_level(axes: Axes, level: Level) -> None:
    right, far = level.half_size
    shades = np.select([level.grid == symbol for symbol in COLOURS], list(range(len(COLOURS))))
    colours = ListedColormap(list(COLOURS.values()))
    axes.imshow(
        shades,
        colours,
        vmin=0,
        vmax=len(COLOURS) - 1,
        extent=(-right, right, -far, far),
        interpolation="nearest",
    )
    if level.has_ramps:
        _draw_ramps(axes, level)
    goal_rows, goal_columns = np.nonzero(level.grid == GOAL)
    for letter, cell in (("S", level.start), ("G", (int(goal_columns[0]), int(goal_rows[0])))):
        centre = level.centre(cell)
        axes.text(centre.real, centre.imag, letter, ha="center", va="center", color="#4a4238", weight="bold")
    axes.set(xticks=[], yticks=[], title=literal(level.name))
    axes.set_frame_on(level.rim)


def _draw_ramps(axes: Axes, level: Level) -> None:
    """An arrow on each cell points uphill."""
    uphill = uphill_of(level.grid)
    centres = np.array([level.centre((column, row)) for row, column in np.argwhere(uphill)])
    corners = centres[:, None] + level.cell * uphill[uphill != 0][:, None] * ARROW
    axes.add_collection(LineCollection(list(np.dstack([corners.real, corners.imag])), colors="#7a4a00", linewidths=1))


def paths_figure(recordings: Sequence[Trace], clones: Sequence[Trace]) -> Figure:
    """One panel a level."""
    by_level: dict[Level, list[tuple[Trace, Trace]]] = defaultdict(list)
    for recording, clone in zip(recordings, clones, strict=True):
        by_level[level_of(recording)].append((recording, clone))
    count = min(len(by_level), MOST_PANELS)
    figure, all_axes = panels(count, (5, 5) if count == 1 else (3.3, 3.4), across=2 if count == 4 else 3)
    for axes, (level, pairs) in zip(all_axes, by_level.items(), strict=False):
        draw_level(axes, level)
        for recording, clone in pairs:
            width = 1.3 if len(pairs) > 1 else 4
            axes.plot(recording["x"], recording["y"], color=RECORDED, alpha=0.6, linewidth=width, zorder=2)
            axes.plot(clone["x"], clone["y"], "--", color=CLONE, linewidth=1.6, zorder=3)
            for trace, colour in ((recording, RECORDED), (clone, CLONE)):
                if trace.meta.get("outcome") == "fell":
                    axes.plot(trace["x"][-1], trace["y"][-1], "X", color=colour, markeredgecolor="white", ms=9)
    lines = [Line2D([], [], color=RECORDED, linewidth=3), Line2D([], [], color=CLONE, linestyle="--")]
    labels = [label_for(recordings), "clone"]
    figure.legend(lines, labels, loc="outside lower center", ncols=2, frameon=False)
    return figure


def route_figure(level: Level, cells: Sequence[Cell], waypoints: Sequence[Cell]) -> Figure:
    figure, (axes,) = panels(1, (6, 6), across=1)
    draw_level(axes, level)
    for path, style, colour, label in (
        (cells, ".:", RECORDED, "cells"),
        (waypoints, "o-", CLONE, "waypoints"),
    ):
        points = np.array([level.centre(cell) for cell in path])
        axes.plot(points.real, points.imag, style, color=colour, label=label, markersize=5)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
