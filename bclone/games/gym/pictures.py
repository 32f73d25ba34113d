"""Episodes over time, with one panel for each of the first observations."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bclone.core.display.figures import CLONE, RECORDED, label_for, literal, panels
from bclone.games.gym.conditions import Conditions
from bclone.traces.trace import Trace

_MOST_OBSERVATIONS, _MOST_PAIRS, _MOST_PLAYS = 3, 4, 12


def pairs_figure(names: Sequence[str], recordings: Sequence[Trace], clones: Sequence[Trace]) -> Figure:
    """One row for each of the last recordings."""
    shown, pairs = names[:_MOST_OBSERVATIONS], list(zip(recordings, clones, strict=True))[-_MOST_PAIRS:]
    figure, all_axes = panels(len(pairs) * len(shown), (9 / len(shown), 1.7), across=len(shown))
    for place, axes in enumerate(all_axes):
        row, column = divmod(place, len(shown))
        for run, colour, dashes in zip(pairs[row], (RECORDED, CLONE), ("-", "--"), strict=True):
            axes.plot(run.t, run[f"observation_{column}"], dashes, color=colour)
        axes.set_ylabel(shown[column].replace("_", " "))
        if column == 0 and (conditions := Conditions.of(pairs[row][0])):
            axes.set_title(literal(str(conditions)), loc="left", fontsize="medium")
    figure.supxlabel("seconds", fontsize="medium")
    figure.legend(all_axes[0].lines, [label_for(recordings), "clone"], loc="outside upper center", ncols=2)
    return figure


def plays_figure(names: Sequence[str], plays: Sequence[Trace], wins: Sequence[bool]) -> Figure:
    shown = names[:_MOST_OBSERVATIONS]
    figure, all_axes = panels(len(shown), (5, 3.6 / len(shown) ** 0.5), across=1)
    for column, axes in enumerate(all_axes):
        for run, won in zip(plays[:_MOST_PLAYS], wins, strict=False):
            values, ends = run[f"observation_{column}"], [] if won else [len(run) - 1]
            axes.plot(run.t, values, "-x", color=RECORDED if won else CLONE, markevery=ends, linewidth=0.9)
        axes.set_ylabel(shown[column].replace("_", " "))
    all_axes[-1].set_xlabel("seconds")
    keys = [Line2D([], [], color=RECORDED), Line2D([], [], color=CLONE, marker="x")]
    figure.legend(keys, ["won", "lost"], loc="outside upper center", ncols=2)
    return figure
