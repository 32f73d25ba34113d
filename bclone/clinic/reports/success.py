"""How often a player won under each condition of a task, beside their clone."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from bclone.core.clones.clone import Clone
from bclone.core.play.previewer import previewer_of
from bclone.traces.trace import Trace

_MOST_ROWS = 12


class Success(NamedTuple):
    conditions: str
    wins: int
    runs: int
    expected: float
    #: The shares of so many runs that the clone wins, nine times in ten.
    low: float
    high: float


def success_by_condition(clone: Clone, recordings: Sequence[Trace]) -> list[Success]:
    """Empty for a game whose levels are not conditions. Of very many, neighbours share a row."""
    game = clone.domain
    runs = [run for run in recordings if game.has_outcome(run) and game.finished(run)]
    tasks: list[Any] = list(map(game.task, runs))
    if not (runs and isinstance(tasks[0], Mapping)):
        return []
    chances = np.array(previewer_of(game).chances(clone, runs, 0))
    wins, ordered, rows = np.array(list(map(game.won, runs))), sorted(dict.fromkeys(tasks), key=game.situation), []
    for places in np.array_split(np.arange(len(ordered)), min(len(ordered), _MOST_ROWS)):
        own = ordered[places[0] : places[-1] + 1]
        chosen = np.array([task in own for task in tasks])
        count, expected = int(chosen.sum()), float(chances[chosen].mean())
        low, high = (float(each) / count for each in scipy.stats.binom.interval(0.9, count, expected))
        name = str(own[0]) if len(own) == 1 else f"{own[0]} to {own[-1]}"
        rows.append(Success(name, int(wins[chosen].sum()), count, expected, low, high))
    return rows
