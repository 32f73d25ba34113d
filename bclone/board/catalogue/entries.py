"""From the elites of a search to one level for each cell, with figures that the search had no say in."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bclone.board.catalogue.archive import Archive, Axes, Elite, Place
from bclone.board.catalogue.layouts import OWN, Grown
from bclone.core.play.previewer import median_length
from bclone.core.seeds import derive
from bclone.physics.balance.board import TIMED_OUT
from bclone.physics.balance.level import Level

_ROUNDS = 8


@dataclass(frozen=True)
class Entry:
    """One level of a catalogue. Its figures are from seeds that the search never used.

    Attributes:
        column, row: From 0. The first column is the easiest.
        win_interval: 90%, from chance in the runs and doubt about how like the players their clones are.
        kind: `holes`, `gates`, `ledges`, `islands`, `rings`, `maze`, or `own` if it grew from the map `grown_from`.
    """

    level: Level = field(repr=False)
    column: int
    row: int
    win_rate: float
    win_interval: tuple[float, float]
    median_seconds: float
    timeout_rate: float
    trait_value: float
    kind: str
    grown_from: str | None

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return vars(self) | {"level": self.level.name}


def publish(archive: Archive, runs: int, on_progress: Callable[[float], None]) -> list[Entry]:
    """Play an elite of each cell with new seeds. It goes where it then belongs, and cells left empty try another."""
    waiting, entries = list(archive.elites.values()), dict[Place, Entry]()
    for _ in range(_ROUNDS):
        chosen = _varied(waiting, {place: each.kind for place, each in entries.items()}, archive.axes)
        waiting = [each for each in waiting if each not in chosen]
        checked = []
        for elite, entry in zip(
            chosen, archive.threads.map(lambda each: _entry(archive, each, runs), chosen), strict=True
        ):
            checked += [(elite.place != (entry.column, entry.row), entry)] if entry else []
            on_progress(min((len(entries) + len(checked)) / (archive.axes.columns * archive.axes.rows), 1))
        for _, entry in sorted(checked, key=lambda each: each[0]):
            entries.setdefault((entry.column, entry.row), entry)
    return [entries[place] for place in sorted(entries)]


def _varied(elites: Sequence[Elite], taken: Mapping[Place, str], axes: Axes) -> list[Elite]:
    """One for each empty cell, of a kind that is rare around it. Cells with little choice choose first."""
    kinds, chosen, left = dict(taken), [], list(elites)
    choices = Counter(each.place for each in elites)
    for place in sorted(set(np.ndindex(axes.columns, axes.rows)) - set(taken), key=lambda at: (choices[at], at)):
        crowding = defaultdict(float, {OWN: -1.0})
        for other, kind in kinds.items():
            crowding[kind] += 0.03 + 0.7 / math.dist(place, other) ** 2
        # With none of its own, a cell tries those of the next difficulties, whose rates the search knew only roughly.
        near = [each for each in left if each.place == place] or [
            each for each in left if taken and each.place in ((place[0] - 1, place[1]), (place[0] + 1, place[1]))
        ]
        if near:
            chosen.append(best := min(near, key=lambda each: each.flaws + crowding[each.layout.kind]))
            kinds[place] = best.layout.kind
            left.remove(best)
    return chosen


def _entry(archive: Archive, elite: Elite, runs: int) -> Entry | None:
    trials = archive.crowd.play(elite.level, runs, derive(archive.seed, f"check {elite.level.rows}"))
    rate, timeouts = float(trials.wins.mean()), float(np.mean(trials.outcomes == TIMED_OUT))
    if not (place := archive.axes.place(rate, timeouts, elite.value)):
        return None
    origin = elite.level.name if isinstance(elite.layout, Grown) else None
    level = replace(elite.level, name=f"{chr(ord('a') + place[0])}{place[1] + 1}-{elite.layout.kind}")
    interval, seconds = archive.crowd.interval(level, trials.wins), median_length([trials])
    return Entry(level, *place, rate, interval, seconds, timeouts, elite.value, elite.layout.kind, origin)
