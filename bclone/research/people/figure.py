"""Success against a condition, observed beside predicted: a panel for everyone, and one for each person."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from bclone.core.display.figures import CLONE, RECORDED, legend_below, literal, panels
from bclone.research.people.success import Success
from bclone.traces.errors import InputError, unknown

_MOST_PEOPLE, _MOST_TICKS = 47, 8
_COLOURS = (RECORDED, CLONE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def success_figure(rows: Sequence[Success], condition: str | None) -> Figure:
    if not rows:
        raise InputError("no success was predicted, so there is nothing to draw.")
    names = list(rows[0].conditions)
    if condition is not None and condition not in names:
        raise unknown("condition", condition, names)
    along = condition or max(names, key=lambda name: len({row.conditions[name] for row in rows}), default="")
    lines = _Lines(rows, along)
    players = list(dict.fromkeys(row.player for row in rows))
    shown = {player: [row for row in rows if row.player == player] for player in players[:_MOST_PEOPLE]}
    parts = [(f"mean of {len(players)} people", rows)] * (len(players) > 1) + list(shown.items())
    across = max(min(len(parts), 4), int(np.sqrt(1.5 * len(parts))))
    figure, all_axes = panels(len(parts), (max(2.3, 7 / min(across, len(parts))), 2 if len(parts) > 4 else 2.8), across)
    everyone_simulated = all(row.simulated for row in rows)
    for place, (axes, (title, own)) in enumerate(zip(all_axes, parts, strict=True)):
        lines.draw(axes, own)
        mark = " (simulated)" * (own is not rows and own[0].simulated and "simulated" not in title)
        axes.set_title(literal(title[:30]) + mark, fontsize=9, fontweight="bold" if own is rows else None)
        axes.tick_params(labelleft=place % across == 0, labelsize=8)
        axes.set_xlabel(literal(along) if place >= len(parts) - across else "")
        axes.set_ylabel("success" if place % across == 0 else "")
    whose = "simulated people" if everyone_simulated else "people, some simulated"
    figure.suptitle(f"Observed and predicted success{f' of {whose}' * any(row.simulated for row in rows)}")
    legend_below(figure, {each.get_label(): each for each in lines.legend()})
    return figure


class _Lines:
    """One for each combination of the conditions that are not on the axis."""

    def __init__(self, rows: Sequence[Success], along: str) -> None:
        self._rows, self._along = rows, along
        self._others = [n for n in rows[0].conditions if n != along and len({r.conditions[n] for r in rows}) > 1]
        self._series = list(dict.fromkeys(map(self._series_of, rows)))
        values = list(dict.fromkeys(map(self._value_of, rows)))
        self._numeric = not any(isinstance(value, str | bool) for value in values)
        self._places = {value: value if self._numeric else place for place, value in enumerate(values)}

    def draw(self, axes: Axes, rows: Sequence[Success]) -> None:
        for number, series in enumerate(self._series):
            seen, expected = (_COLOURS[number % len(_COLOURS)],) * 2 if self._others else (RECORDED, CLONE)
            cells: dict[float, list[Success]] = {}
            for row in (row for row in rows if self._series_of(row) == series):
                cells.setdefault(self._places[self._value_of(row)], []).append(row)
            # Where only some people played, the prediction beside their mean is of them alone.
            cells = {place: [row for row in own if row.runs] or own for place, own in cells.items()}
            places = sorted(cells)
            middle, low, high = np.array([np.mean([row[-3:] for row in cells[x]], axis=0) for x in places]).T
            if self._numeric and len(places) > 1:
                axes.plot(places, middle, color=expected)
                axes.fill_between(places, low, high, color=expected, alpha=0.2, linewidth=0)
            else:
                axes.plot(places, middle, "_", color=expected, markersize=18)
                axes.vlines(places, low, high, color=expected, alpha=0.2, linewidth=12)
            for place in places:
                if played := [row for row in cells[place] if row.runs]:
                    face = seen if any(row.fitted for row in played) else "white"
                    rate = np.mean([row.observed for row in played])
                    axes.plot(place, rate, "o", color=seen, markerfacecolor=face, markersize=5, zorder=3)
        if not self._numeric:
            axes.set_xticks(list(self._places.values()), [literal(str(value)) for value in self._places])
            axes.set_xlim(-0.5, len(self._places) - 0.5)
        elif len(self._places) <= _MOST_TICKS:
            axes.set_xticks(list(self._places), [f"{value:g}" for value in self._places])
        axes.set_ylim(-0.05, 1.05)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)

    def legend(self) -> list[Any]:
        seen, expected = ("grey", "grey") if self._others else (RECORDED, CLONE)
        dots = {"observed, and used in the fit": (True, seen), "observed, and left out of the fit": (False, "white")}
        return [
            *(
                Line2D([], [], marker="o", linestyle="", color=seen, markerfacecolor=face, label=label)
                for label, (fitted, face) in dots.items()
                if any(row.runs and row.fitted == fitted for row in self._rows)
            ),
            Line2D([], [], color=expected, label="predicted by the clone"),
            Patch(color=expected, alpha=0.2, linewidth=0, label="90% interval of the true rate"),
            *(
                Patch(color=_COLOURS[number % len(_COLOURS)], label=literal(series))
                for number, series in enumerate(self._series)
                if series
            ),
        ]

    def _value_of(self, row: Success) -> Any:
        return row.conditions.get(self._along, "all runs")

    def _series_of(self, row: Success) -> str:
        return ", ".join(f"{name} = {row.conditions[name]}" for name in self._others)
