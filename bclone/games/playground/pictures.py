"""Recordings of the playground beside their clones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.games.playground.measures import INTERVAL, activity_counts, shares
from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import ACTIVITIES

_MOST_RUNS = 5


def behaviour_figure(pairs: Sequence[tuple[Recess, Recess]], recorded_label: str) -> Figure:
    """A row for each run. A faint line is one child, and a strong one is their mean."""
    figure, all_axes = panels(3 * min(len(pairs), _MOST_RUNS), (3.4, 1.8), across=3)
    for place, axes in enumerate(all_axes):
        for recess, colour, label in zip(pairs[place // 3], (RECORDED, CLONE), (recorded_label, "clone"), strict=True):
            share = shares(activity_counts(recess))[recess.focus, :, place % 3]
            ticks = (np.arange(share.shape[1]) + 0.5) * INTERVAL
            axes.plot(ticks, share[:8].T, color=colour, alpha=0.15, linewidth=0.8)
            axes.plot(ticks, share.mean(axis=0), ".-", color=colour, label=label, markersize=3)
        axes.set(
            ylim=(0, 1),
            ylabel=f"share of {ACTIVITIES[place % 3]}",
            xlabel="ticks" if place >= len(all_axes) - 3 else "",
        )
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
