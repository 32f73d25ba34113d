"""Levels with what a clone does on them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle

from bclone.board.design.audience import AudiencePreview
from bclone.board.design.edits import Suggestion
from bclone.core.display.figures import CLONE, RECORDED, literal, panels
from bclone.games.balance.heat import shades_of
from bclone.games.balance.losses import PLACE_RADIUS
from bclone.games.balance.pictures import RAMP_COLOUR, draw_heat, draw_level
from bclone.games.balance.preview import Preview
from bclone.games.balance.ramp_stays import stays_at_ramps
from bclone.games.balance.repetitions import leans_towards
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import won
from bclone.traces.trace import Floats

_LONGEST_STRIP = 5


def previews_figure(previews: Sequence[Preview]) -> Figure:
    figure, all_axes = panels(len(previews), (5, 5) if len(previews) == 1 else (3.6, 3.7), across=3)
    for axes, preview in zip(all_axes, previews, strict=True):
        _draw(axes, preview)
        if len(previews) > 1:
            axes.set_title(
                literal(f"{preview.level.name}: wins {preview.win_rate:.0%}, {preview.median_seconds:.0f} s"),
                fontsize=10,
            )
    _add_legend(figure)
    return figure


def leans_figure(preview: Preview) -> Figure:
    """The tilt up the ramps in one of the clone's runs, which is a won one if there is any."""
    run = max(preview.examples, key=lambda each: (won(each), each.seconds * (not won(each))))
    stays, directions = stays_at_ramps(run), list(dict.fromkeys(each.direction for each in preview.leans))
    figure = Figure(figsize=(9, 0.9 + 1.7 * len(directions)), layout="constrained")
    for axes, direction in zip(figure.subplots(len(directions), squeeze=False).flat, directions, strict=True):
        axes.plot(run.t, leans_towards(run, direction), color=RECORDED, linewidth=1)
        axes.axhline(preview.level.physics.ramp_lean, color=CLONE, linestyle="--", linewidth=1)
        axes.axhline(0, color="grey", linewidth=0.5)
        for stay in (each for each in stays if each.movement.direction == direction):
            axes.axvspan(*run.t[stay.rows][[0, -1]], color=RAMP_COLOUR, alpha=0.5, linewidth=0)
        axes.set(ylabel=f"tilt {direction}", xlim=(0, run.seconds))
        axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(f"seconds of one simulated run, which is {'won' if won(run) else 'not won'}")
    marks = {
        "at a ramp": Patch(color=RAMP_COLOUR),
        "the lean that it needs": Line2D([], [], color=CLONE, linestyle="--"),
    }
    figure.legend(marks.values(), marks, loc="outside upper right", ncols=2, frameon=False)
    return figure


def series_figure(previews: Sequence[Preview], targets: Sequence[float]) -> Figure:
    """A strip of the levels over their difficulty curve."""
    across = min(len(previews), _LONGEST_STRIP)
    strips = math.ceil(len(previews) / across)
    figure = Figure(figsize=(max(2.8 * across, 6), 2.9 * strips + 2.4), layout="constrained")
    places = figure.add_gridspec(strips + 1, across, height_ratios=[1] * strips + [0.65])
    for index, preview in enumerate(previews):
        _draw(axes := figure.add_subplot(places[divmod(index, across)]), preview, mark_scale=0.55)
        axes.set_title(f"{index + 1}: wins {preview.win_rate:.0%}, {preview.median_seconds:.0f} s", fontsize=10)
    curve, numbers = figure.add_subplot(places[-1, :]), np.arange(1, len(previews) + 1)
    low, high = np.transpose([each.win_interval for each in previews])
    curve.vlines(numbers, low, high, color=RECORDED, alpha=0.25, linewidth=10, label="90% interval")
    simulated = " (simulated)" if previews[0].simulated else ""
    curve.plot(numbers, [each.win_rate for each in previews], "o-", color=RECORDED, label=f"predicted{simulated}")
    curve.plot(numbers, targets, "_", color="black", markersize=22, label="target")
    curve.set(xticks=numbers, xlim=(0.5, len(previews) + 0.5), ylim=(0, 1.03), ylabel="runs won")
    curve.yaxis.set_major_formatter("{x:.0%}")
    curve.spines[["top", "right"]].set_visible(False)
    _add_legend(figure, dict(zip(*curve.get_legend_handles_labels()[::-1], strict=True)))
    return figure


def audience_figure(found: AudiencePreview) -> Figure:
    figure, (axes,) = panels(1, (5, 5), across=1)
    _draw(axes, found)
    _number_the_cells(axes, found.level)
    if trouble := found.trouble:
        at, radius = found.level.centre(trouble[:2]), PLACE_RADIUS * found.level.cell
        axes.add_artist(Circle((at.real, at.imag), radius, fill=False, color=CLONE, linewidth=2.5))
    _add_legend(figure)
    return figure


def suggestions_figure(suggestions: Sequence[Suggestion]) -> Figure:
    figure, all_axes = panels(len(suggestions), (3.4, 3.2), across=3)
    for number, (axes, each) in enumerate(zip(all_axes, suggestions, strict=True), 1):
        draw_level(axes, each.level)
        _number_the_cells(axes, each.level)
        axes.set_title(f"{number}: wins {each.after:.0%}", fontsize=10)
        for column, row, _ in each.cells:
            corner, side = each.level.centre((column, row)) - each.level.cell * (0.5 + 0.5j), each.level.cell
            axes.add_artist(Rectangle((corner.real, corner.imag), side, side, fill=False, color=CLONE, linewidth=2))
    return figure


def _number_the_cells(axes: Axes, level: Level) -> None:
    rows, columns = (range(0, count, math.ceil(max(level.grid.shape) / 10)) for count in level.grid.shape)
    axes.set_xticks([level.centre((column, 0)).real for column in columns], map(str, columns), fontsize=8)
    axes.set_yticks([level.centre((0, row)).imag for row in rows], map(str, rows), fontsize=8)


def _add_legend(figure: Figure, more: Mapping[str, Artist] | None = None) -> None:
    marks = {
        "time spent": Patch(color=RECORDED, alpha=0.7),
        "ball lost": Line2D([], [], color=CLONE, marker="X", markersize=9, linestyle=""),
        "out of time": Line2D([], [], color=CLONE, marker="s", linestyle=""),
        **(more or {}),
    }
    across = len(marks) if figure.get_figwidth() > 8 else 3
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=across, frameon=False)


def heat_shades(preview: Preview | AudiencePreview) -> Floats:
    return shades_of(preview.heat)


def _draw(axes: Axes, preview: Preview | AudiencePreview, mark_scale: float = 1.0) -> None:
    draw_heat(axes, preview.level, preview.heat, preview.losses, mark_scale)
