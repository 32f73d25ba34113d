"""How far it is through a grid, and how much time that needs."""

import math

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, START, WALL, Grid, Level
from bclone.physics.balance.ramps import ramps_of

# A quarter of a usual player's speed, in m/s.
_SLOW_PACE = 0.08
_TRIES_AT_A_RAMP = 2


def steps_from(symbol: int, grid: Grid) -> NDArray[np.float64]:
    """Straight steps to each cell from the nearest one with this symbol; infinite where there is no way."""
    ringed = np.pad(grid, 1, constant_values=WALL)
    width, unseen = ringed.shape[1], (~np.isin(ringed, (WALL, HOLE, symbol))).ravel().tolist()
    steps = np.where(ringed == symbol, 0.0, np.inf).ravel().tolist()
    for cell in (queue := np.flatnonzero(ringed == symbol).tolist()):
        for neighbour in (cell - 1, cell + 1, cell - width, cell + width):
            if unseen[neighbour]:
                unseen[neighbour], steps[neighbour] = False, steps[cell] + 1
                queue.append(neighbour)
    return np.reshape(steps, ringed.shape)[1:-1, 1:-1]


def way_length(level: Level) -> float:
    """Metres from the start to the nearest goal, in straight steps."""
    return float(steps_from(START, level.grid)[level.grid == GOAL].min()) * level.cell


def ample_time(level: Level) -> float:
    """A time limit within which a slow player arrives."""
    # A tiny ball is held to 40 of its radii a second.
    pace = min(_SLOW_PACE, 10 * level.physics.ball_radius * level.cell)
    seconds = way_length(level) / pace + _TRIES_AT_A_RAMP * sum(ramp.hold for ramp in ramps_of(level))
    return min(max(60.0, 10.0 * math.ceil(seconds / 10)), 36_000.0)
