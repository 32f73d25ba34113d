"""The figures of a visit and of progress. Lines differ in dash and markers in shape, not only in colour."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.clinic.progress.following import Course
from bclone.clinic.records.visit import VisitRecord
from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.games.balance.directions import SIDES
from bclone.games.balance.tilt_scale import lean_of
from bclone.physics.balance.recordings import TILT
from bclone.traces.trace import Trace

_BAND = "#dfe8ec"
_MOST_POINTS = 6000


def lean_figure(record: VisitRecord, runs: Sequence[Trace]) -> Figure:
    """Where the lean went in play, inside the reach that was measured. Each counts from its own place of rest."""
    scale = record.conditions.tilt_scale_mm
    figure, (axes,) = panels(1, (5.2, 4.2), across=1)
    stride = 1 + sum(map(len, runs)) // _MOST_POINTS
    for index, run in enumerate(runs):
        lean = lean_of(run.stack(TILT)[::stride], scale or (100, 100))
        axes.plot(*lean.T, color=RECORDED, linewidth=0.6, alpha=0.7, label=None if index else "lean in play")
    if len(reach := record.reach_mm) == len(SIDES):
        order = ("left", "forward", "right", "back", "left")
        tips = np.array([np.eye(2)[SIDES[side][0]] * SIDES[side][1] * reach[side] for side in order])
        axes.plot(*tips.T, "D--", color=CLONE, markersize=5, label="reach test")
    for line in (axes.axhline, axes.axvline):
        line(0, color="#888", linewidth=0.6, zorder=0)
    unit = "mm from rest" if scale or record.assessed else "% of full tilt"
    axes.set(xlabel=f"left – right, {unit}", ylabel="back – forward")
    axes.set_aspect("equal", "datalim")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def progress_figure(course: Course) -> Figure:
    """One small figure for each measure, so that a page can set as many side by side as it has room for."""
    figure, (axes,) = panels(1, (2.2, 1.6), across=1)
    known = [(number, value) for number, value in enumerate(course.values, 1) if value]
    axes.plot([number for number, _ in known], [value.value for _, value in known], "o-", color=RECORDED, markersize=4)
    for number, value in known:
        if value.interval:
            axes.plot([number, number], value.interval, color=RECORDED, linewidth=1)
    if course.change:
        axes.axhspan(*course.change.band, color=_BAND, zorder=0)
    if course.changed:
        axes.plot(known[-1][0], known[-1][1].value, "*", color=CLONE, markersize=15)
    if course.measure.family.relative:
        axes.set_ylim(0, 1.15 * axes.get_ylim()[1])
    count = len(course.values)
    axes.set(xlim=(0.5, count + 0.5), xticks=range(1, count + 1, 1 + count // 9))
    axes.set_xlabel("visit", fontsize=8, labelpad=1)
    axes.set_ylabel(known[0][1].unit, fontsize=8)
    axes.set_title(textwrap.fill(course.measure.label, 26), fontsize=9, parse_math=False)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return figure
