"""How far it is through a grid, and how much time that needs."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, START, WALL, Grid, Level
from bclone.physics.balance.ramps import ramps_of

# A quarter of a usual player's speed, in m/s.
_SLOW_PACE = 0.08
_TRIES_AT_A_RAMP = 2


def steps_from_start(grid: Grid) -> NDArray[np.float64]:
    """Straight steps to each cell; infinite where there is no way."""
    passable, number = ~np.isin(grid, (WALL, HOLE)), np.arange(grid.size, dtype=np.int32).reshape(grid.shape)
    across, down = number[:, :-1][passable[:, :-1] & passable[:, 1:]], number[:-1][passable[:-1] & passable[1:]]
    ends = np.concatenate([across, down]), np.concatenate([across + 1, down + grid.shape[1]])
    graph = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(grid.size, grid.size)).tocsr()
    return scipy.sparse.csgraph.dijkstra(graph, directed=False, indices=np.flatnonzero(grid == START)[:1]).reshape(
        grid.shape
    )


def way_length(level: Level) -> float:
    """Metres from the start to the nearest goal, in straight steps."""
    return float(steps_from_start(level.grid)[level.grid == GOAL].min()) * level.cell


def ample_time(level: Level) -> float:
    """A time limit within which a slow player arrives."""
    # A tiny ball is held to 40 of its radii a second.
    pace = min(_SLOW_PACE, 10 * level.physics.ball_radius * level.cell)
    seconds = way_length(level) / pace + _TRIES_AT_A_RAMP * sum(ramp.hold for ramp in ramps_of(level))
    return min(max(60.0, 10.0 * math.ceil(seconds / 10)), 36_000.0)
