"""Levels, paths and routes as figures."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bclone.core.display.figures import CLONE, MOST_PANELS, RECORDED, label_for, literal, panels
from bclone.games.balance.heat import shades_of
from bclone.games.balance.losses import Loss
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, START, WALL, Cell, Level
from bclone.physics.balance.ramps import uphill_of
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Floats, Trace

COLOURS = {FLOOR: "#f6eedd", START: "#f6eedd", WALL: "#a98a5f", HOLE: "#22201c", GOAL: "#a8d5a2"}
RAMP_COLOUR, INK = "#f3c969", "#4a4238"
COLOURS |= dict.fromkeys(RAMPS.values(), RAMP_COLOUR)
#: A line that draws a ramp's arrow, in cells from the middle, for one that rises to the right.
ARROW = np.array([-0.3, 0.3, 0.05 + 0.22j, 0.3, 0.05 - 0.22j])
MOST_LOSSES = 60
_MARKERS = {"fell": "X", "timeout": "s"}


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
        interpolation_stage="rgba",
    )
    if level.has_ramps:
        _draw_ramps(axes, level)
    goal_rows, goal_columns = np.nonzero(level.grid == GOAL)
    for letter, cell in (("S", level.start), ("G", (int(goal_columns[0]), int(goal_rows[0])))):
        centre = level.centre(cell)
        axes.text(centre.real, centre.imag, letter, ha="center", va="center", color=INK, weight="bold")
    axes.set(xticks=[], yticks=[], title=literal(level.name))
    axes.set_frame_on(level.rim)


def draw_heat(axes: Axes, level: Level, heat: Floats, losses: Sequence[Loss], mark_scale: float = 1.0) -> None:
    """The level, shaded where the ball spends its time."""
    draw_level(axes, level)
    right, far = level.half_size
    blue = np.dstack([np.tile(to_rgb(RECORDED), (*heat.shape, 1)), 0.8 * shades_of(heat)])
    axes.imshow(blue, extent=(-right, right, -far, far), interpolation="bilinear")
    draw_losses(axes, level, losses, mark_scale)


def draw_losses(axes: Axes, level: Level, losses: Sequence[Loss], mark_scale: float = 1.0) -> None:
    # Room for falls over an open edge, whether or not there are any, so that like levels are drawn alike.
    right, far = np.add(level.half_size, level.cell * (not level.rim))
    axes.set(xlim=(-right, right), ylim=(-far, far))
    for column, row, how, share in losses[:MOST_LOSSES]:
        at, size = level.centre((column, row)), 4 + 26 * mark_scale * np.sqrt(share)
        axes.plot(
            at.real, at.imag, _MARKERS[how], color=CLONE, markeredgecolor="white", markeredgewidth=0.6, markersize=size
        )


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
