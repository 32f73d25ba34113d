"""Recordings of the navigator beside their clones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.games.navigator.flight import Flight
from bclone.physics.navigator.rules import RATE
from bclone.physics.navigator.sky import OUTCOME

_MOST_GAMES = 8


def scores_figure(pairs: Sequence[tuple[Flight, Flight]], recorded_label: str) -> Figure:
    """The score dips at each change of goal, for as long as the player takes to notice and relearn."""
    figure, all_axes = panels(min(len(pairs), _MOST_GAMES), (5, 2.4), across=2)
    for axes, pair in zip(all_axes, pairs, strict=False):
        for flight, colour, style, label in zip(
            pair, (RECORDED, CLONE), ("-", "--"), (recorded_label, "clone"), strict=True
        ):
            rows = flight.log[flight.log["what"] == OUTCOME]
            seconds, score = np.r_[0, rows["tick"], flight.tick] / RATE, np.r_[0, rows["points"], 0].cumsum()
            axes.step(seconds, score, style, where="post", color=colour, label=label)
        for change in pair[0].scenario.goals:
            if change.at < pair[0].tick / RATE:
                axes.axvline(change.at, color="0.8", zorder=0)
                axes.text(
                    change.at, 0.98, f" {change.goal}", transform=axes.get_xaxis_transform(), va="top", color="0.4"
                )
        axes.set(xlabel="seconds", ylabel="score")
        axes.margins(y=0.15)
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
