"""Runs playing side by side, as a GIF."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle
from PIL import Image

from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.games.balance.pictures import draw_level
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Trace

_FRAME_SECONDS = 0.08
_LAST_FRAME_SECONDS = 1.5


def side_by_side(runs: Mapping[str, Trace]) -> bytes:
    """Two runs in real time, each under its title."""
    figure, all_axes = panels(len(runs), (3.6, 3.5), across=len(runs))
    canvas = FigureCanvasAgg(figure)
    actors = []
    for axes, (title, trace), colour in zip(all_axes, runs.items(), (RECORDED, CLONE), strict=True):
        level = level_of(trace)
        draw_level(axes, level)
        axes.set_title(title, fontsize=11)
        ball = Circle((0, 0), level.physics.ball_radius * level.cell, color=colour, animated=True)
        axes.add_patch(ball)
        actors.append((axes, trace, axes.plot([], [], color=colour, alpha=0.6, animated=True)[0], ball))
    # The boards are drawn once, and only the balls for each frame.
    canvas.draw()  # type: ignore[no-untyped-call]
    boards = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
    frames = []
    for time in np.arange(0, max(trace.seconds for trace in runs.values()) + _FRAME_SECONDS, _FRAME_SECONDS):
        canvas.restore_region(boards)  # type: ignore[no-untyped-call]
        for axes, trace, trail, ball in actors:
            rows = int(np.searchsorted(trace.t, trace.t[0] + time, side="right"))
            trail.set_data(trace["x"][:rows], trace["y"][:rows])
            ball.set_center((trace["x"][rows - 1], trace["y"][rows - 1]))
            axes.draw_artist(trail)
            axes.draw_artist(ball)
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))  # type: ignore[no-untyped-call]
    palette = frames[-1].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [1000 * _FRAME_SECONDS] * len(rest) + [1000 * _LAST_FRAME_SECONDS]
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return buffer.getvalue()
