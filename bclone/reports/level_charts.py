"""Levels with what a clone does on them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bclone.domains.balance.pictures import draw_level
from bclone.figures import CLONE, RECORDED, literal, panels
from bclone.level_design.preview import Preview

_MARKERS = {"fell": "X", "timeout": "s"}
_MOST_LOSSES = 60


def previews_figure(previews: Sequence[Preview]) -> Figure:
    figure, all_axes = panels(len(previews), (5, 5) if len(previews) == 1 else (3.6, 3.7), across=3)
    for axes, preview in zip(all_axes, previews, strict=True):
        _draw(axes, preview)
        if len(previews) > 1:
            axes.set_title(
                literal(f"{preview.level.name}: wins {preview.win_rate:.0%}, {preview.median_seconds:.0f} s"),
                fontsize=10,
            )
    marks = {
        "time spent": Patch(color=RECORDED, alpha=0.7),
        "falls": Line2D([], [], color=CLONE, marker="X", markersize=9, linestyle=""),
        "out of time": Line2D([], [], color=CLONE, marker="s", linestyle=""),
    }
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3, frameon=False)
    return figure


def heat_shades(preview: Preview) -> np.ndarray[tuple[int, int], np.dtype[np.float64]]:
    """From 0 to 1. The start, where every run lingers, must not outshine the rest."""
    return np.sqrt((preview.heat / np.percentile(preview.heat[preview.heat > 0], 95)).clip(0, 1))


def _draw(axes: Axes, preview: Preview) -> None:
    level = preview.level
    draw_level(axes, level)
    right, far = level.half_size
    blue = np.dstack([np.tile((0.0, 0.45, 0.7), (*preview.heat.shape, 1)), 0.8 * heat_shades(preview)])
    axes.imshow(blue, extent=(-right, right, -far, far), interpolation="bilinear")
    for column, row, how, share in preview.losses[:_MOST_LOSSES]:
        at, size = level.centre((column, row)), 4 + 26 * np.sqrt(share)
        axes.plot(
            at.real, at.imag, _MARKERS[how], color=CLONE, markeredgecolor="white", markeredgewidth=0.6, markersize=size
        )
