"""The moments behind a portrait's sentences, as one still picture and as short replays."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.core.display.figures import CLONE, RECORDED, literal, panels
from bclone.core.style.watcher import Moment
from bclone.games.balance.pictures import ARROW, COLOURS, draw_level
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, WALL, Level, runs_of
from bclone.physics.balance.ramps import heading_of
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats, is_simulated

_DOT_SECONDS, _FRAME_SECONDS = 0.2, 0.04
_ARROW_CELLS = 3.0


def moments_figure(moments: Sequence[Moment]) -> Figure:
    """For each sentence, the run's path with the moment picked out, and the tilt during that moment."""
    figure, all_axes = panels(2 * len(moments), (2.5, 2.0), across=len(moments))
    grid = figure.add_gridspec(2, len(moments), height_ratios=(3, 1))
    for column, (moment, above, below) in enumerate(zip(moments, all_axes, all_axes[len(moments) :], strict=False)):
        above.set_subplotspec(grid[0, column])
        below.set_subplotspec(grid[1, column])
        draw_level(above, level_of(moment.run))
        above.set_title(textwrap.fill(moment.remark.text, 34), fontsize=8)
        above.plot(moment.run["x"], moment.run["y"], color=RECORDED, linewidth=0.9)
        dots = _sampled(moment, BALL, np.arange(*moment.seconds, _DOT_SECONDS))
        above.plot(dots.real, dots.imag, "o", color=CLONE, markersize=2.5)
        times = np.arange(*moment.seconds, _FRAME_SECONDS / 2)
        tilt = _sampled(moment, TILT, times)
        below.plot(times - moment.run.t[0], tilt.real, color=CLONE, linewidth=0.9)
        below.plot(times - moment.run.t[0], tilt.imag, color="#555", linewidth=0.9)
        below.set(ylim=(-1, 1), yticks=(-1, 0, 1))
        below.set_xlabel(literal(moment.place), fontsize=8)
        below.tick_params(labelsize=7)
    whose = " The player is simulated." if is_simulated(moments[0].run) else ""
    caption = f"Dots are {_DOT_SECONDS} s apart. Below is the tilt: sideways in orange, and forward in grey.{whose}"
    figure.supxlabel(caption, fontsize=8, wrap=True)
    return figure


def moving_picture(moment: Moment) -> str:
    """An SVG that plays the moment over and over, in real time and with no script."""
    level, times = level_of(moment.run), np.arange(*moment.seconds, _FRAME_SECONDS)
    height, width = level.grid.shape
    ball = (_sampled(moment, BALL, times) / level.cell).conj() + complex(width, height) / 2
    tilt = _ARROW_CELLS * _sampled(moment, TILT, times).conj()

    def moving(attribute: str, values: Floats) -> str:
        steps = ";".join(f"{each:.2f}" for each in values)
        duration = len(values) * _FRAME_SECONDS
        return f'<animate attributeName="{attribute}" values="{steps}" dur="{duration:.2f}s" repeatCount="indefinite"/>'

    cells = [
        f'<rect x="{first}" y="{row}" width="{end - first}" height="1" fill="{COLOURS[symbol]}"/>'
        for symbol in (WALL, HOLE, GOAL, *RAMPS.values())
        for row, first, end in runs_of(level.grid == symbol)
    ]
    path = " ".join(f"{each.real:.2f},{each.imag:.2f}" for each in ball)
    tip = ball + tilt
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
        f'<rect width="{width}" height="{height}" fill="{COLOURS[FLOOR]}"/>'
        f'<g shape-rendering="crispEdges">{"".join(cells)}</g>{_ramp_marks(level)}'
        f'<polyline points="{path}" fill="none" stroke="{RECORDED}" stroke-width=".06" opacity=".5"/>'
        f'<circle r="{level.physics.ball_radius}" fill="{RECORDED}">'
        f"{moving('cx', ball.real)}{moving('cy', ball.imag)}</circle>"
        f'<line stroke="{CLONE}" stroke-width=".12" stroke-linecap="round">{moving("x1", ball.real)}'
        f"{moving('y1', ball.imag)}{moving('x2', tip.real)}{moving('y2', tip.imag)}</line></svg>"
    )


def _ramp_marks(level: Level) -> str:
    """An arrow on each cell, which points uphill."""
    marks, pen = [], 'fill="none" stroke="#7a4a00" stroke-width=".08" stroke-linejoin="round"'
    for direction, symbol in RAMPS.items():
        for row, column in np.argwhere(level.grid == symbol):
            corners = (ARROW * heading_of(direction)).conj() + complex(column + 0.5, row + 0.5)
            marks.append("M" + "L".join(f"{each.real:.2f},{each.imag:.2f}" for each in corners))
    return f'<path d="{"".join(marks)}" {pen}/>' if marks else ""


def _sampled(moment: Moment, columns: tuple[str, str], times: Floats) -> Vectors:
    """Zeros where the run lacks those columns."""
    if not all(name in moment.run.columns for name in columns):
        return np.zeros(len(times), complex)
    return np.asarray(np.interp(times, moment.run.t, moment.run.stack(columns) @ [1, 1j]), complex)
