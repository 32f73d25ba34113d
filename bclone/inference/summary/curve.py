"""The learning curve as a picture."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.core.clones.profile import CurvePoint
from bclone.core.display.figures import panels


def curve_figure(curve: Sequence[CurvePoint]) -> Figure:
    """The learning curve: the whole-run error above, and what the search minimised below."""
    figure, (above, below) = panels(2, (7, 2.6), across=1)
    # Its labels are always alike, and measuring them would take longer than drawing it.
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.14, right=0.97, bottom=0.09, top=0.94, hspace=0.15)
    below.sharex(above)
    for stage in dict.fromkeys(point.stage for point in curve):
        points = [point for point in curve if point.stage == stage]
        evaluations = [point.evaluations for point in points]
        style = {"marker": ".", "markersize": 4, "drawstyle": "steps-post"}
        above.plot(evaluations, [point.error for point in points], **style)  # type: ignore[arg-type]
        below.plot(evaluations, [point.score for point in points], label=stage, **style)  # type: ignore[arg-type]
    for axes, label in ((above, "whole-run error"), (below, "best score")):
        values = np.concatenate([np.asarray(line.get_ydata(), float) for line in axes.lines])
        if values.min() > 0 and values.max() > 20 * values.min():
            axes.set_yscale("log")
        axes.set_ylabel(label)
        axes.grid(alpha=0.3)
    above.set_title("Learning curve")
    below.set_xlabel("evaluations")
    below.legend(title="searching on")
    return figure
