"""Pictures of files as they were read."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from matplotlib.figure import Figure

from bclone.core.display.figures import CLONE, MOST_PANELS, RECORDED, literal, panels
from bclone.games.balance.pictures import draw_level
from bclone.physics.balance.recordings import level_of
from bclone.traces.errors import InputError
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.sway import ellipse
from bclone.traces.reader import Reading
from bclone.traces.trace import Floats

_MOST_POINTS = 20_000


def reading_figure(reading: Reading) -> Figure:
    """For each recording, its path and its columns over time."""
    recordings = reading.recordings[: MOST_PANELS // 2]
    figure = Figure(figsize=(11, 3 * len(recordings) + 0.4), layout="constrained")
    figure.suptitle(literal(reading.path.name))
    rows = figure.subplots(len(recordings), 2, width_ratios=(1, 2.2), squeeze=False)
    for number, (trace, (plane, timeline)) in enumerate(zip(recordings, rows, strict=True), start=1):
        every = slice(None, None, 1 + len(trace) // _MOST_POINTS)
        for name, values in trace.columns.items():
            timeline.plot(trace.t[every], values[every], label=name, linewidth=1)
        plate = f", plate {trace.meta['plate']}" if "plate" in trace.meta else ""
        timeline.set(xlabel="seconds", title=literal(f"recording {number}{plate}"))
        if trace.columns:
            timeline.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        if reading.kind not in ("ball", "board"):
            plane.remove()
            continue
        if reading.kind == "ball" and "level" in trace.meta:
            with suppress(InputError):
                draw_level(plane, level_of(trace))
        names = COP if reading.kind == "board" else ("x", "y")
        plane.plot(*trace.stack(names)[every].T, color=RECORDED, linewidth=1)
        labels = ("to the right (mm)", "forward (mm)") if reading.kind == "board" else names
        plane.set(xlabel=labels[0], ylabel=labels[1])
        plane.set_aspect("equal", adjustable="box" if plane.images else "datalim")
        plane.autoscale()
    return figure


def sway_figure(paths: Mapping[str, Floats]) -> Figure:
    """Each centre of pressure with its 95% ellipse."""
    figure, all_axes = panels(min(len(paths), MOST_PANELS), (4.4, 4), across=3)
    turn = np.linspace(0, 2 * np.pi, 200)
    for axes, (title, path) in zip(all_axes, paths.items(), strict=False):
        sizes, directions = np.linalg.eigh(ellipse(path))
        edge = (directions * np.sqrt(sizes.clip(0))) @ [np.cos(turn), np.sin(turn)] + path.mean(axis=0)[:, None]
        lines = axes.plot(*path[:: 1 + len(path) // _MOST_POINTS].T, color=RECORDED, linewidth=0.7)
        lines += axes.plot(*edge, "--", color=CLONE)
        axes.set(xlabel="x, to the right (mm)", ylabel="y, forward (mm)")
        axes.set_title(literal(title if len(title) < 42 else f"…{title[-40:]}"), fontsize=9)
        axes.set_aspect("equal", adjustable="datalim")
    figure.legend(lines, ["centre of pressure", "95% ellipse"], loc="outside lower center", ncols=2, frameon=False)
    return figure
