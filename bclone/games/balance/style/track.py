"""A run as a watcher sees it: at an even rate, in cells, and with the level around the ball."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.games.balance.directions import DIRECTIONS
from bclone.physics.balance.distances import steps_from
from bclone.physics.balance.level import GOAL, HOLE, WALL, Level
from bclone.physics.balance.placement import at_ramps
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats, Trace

STEP = 0.04
_SHORTEST_SECONDS = 2.0
# The run begins when the ball has gone this many cells, which no sensor's noise does.
_UNDER_WAY_CELLS = 0.15
_ROOMY_CELLS = 0.8
# The lean for a ramp builds up before it, and is let go after it.
_AROUND_A_RAMP_SECONDS = 0.4
_SPOTS_A_CELL, _MOST_SPOTS = 10, 1_000_000


class Track(NamedTuple):
    t: Floats
    position: Vectors
    velocity: Vectors
    #: The velocity over about a second, which is where the player is heading.
    course: Vectors
    tilt: Vectors | None
    #: Seconds between the recording's own rows.
    row_interval: float
    #: From the ball's surface to the nearest wall, and from its middle to the nearest hole or open edge.
    wall_gap: Floats
    hole_gap: Floats
    #: For each direction, whether the next cell that way is nearer to the goal, along rows and columns.
    leads_to_the_goal: dict[str, NDArray[np.bool_]]
    #: Away from ramps. On one, the pace and the lean are the level's and not the player's.
    flat: NDArray[np.bool_]


def track_of(run: Trace) -> Track | None:
    """None if the ball rolled too briefly to show anything."""
    level = level_of(run)
    t = np.arange(run.t[0], run.t[-1], STEP)
    position = np.interp(t, run.t, run.stack(BALL) @ [1, 1j]) / level.cell
    under_way = np.maximum.accumulate(np.abs(position - position[0]) > _UNDER_WAY_CELLS)
    climbing = at_ramps(position * level.cell, level)
    flat = ~scipy.ndimage.binary_dilation(climbing, iterations=round(_AROUND_A_RAMP_SECONDS / STEP))
    if (under_way & flat).sum() * STEP < _SHORTEST_SECONDS:
        return None
    t, position = t[under_way], position[under_way]
    tilted = all(name in run.columns for name in TILT)
    to_walls, to_holes, to_goal = _fields(level)
    if to_walls.max() < _ROOMY_CELLS:
        to_walls = np.full(to_walls.shape, np.inf)  # A narrow channel leaves no choice, so it counts as no wall.
    steps = _at(to_goal, level, position)
    return Track(
        t,
        position,
        np.gradient(smoothed(position, 0.08), STEP),
        np.gradient(smoothed(position, 0.3), STEP),
        np.interp(t, run.t, run.stack(TILT) @ [1, 1j]) if tilted else None,
        float(np.median(np.diff(run.t))),
        _at(to_walls, level, position) - level.physics.ball_radius,
        _at(to_holes, level, position),
        {side: _at(to_goal, level, position + direction) < steps for side, direction in DIRECTIONS.items()},
        flat[under_way],
    )


def smoothed(values: Vectors, seconds: float) -> Vectors:
    return scipy.ndimage.gaussian_filter1d(values, seconds / STEP, mode="nearest")


def stretches(marked: NDArray[np.bool_], least_seconds: float = 0.0) -> list[slice]:
    """The unbroken stretches that are marked."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [slice(first, end) for first, end in edges if (end - first) * STEP >= least_seconds]


@lru_cache(maxsize=16)
def _fields(level: Level) -> tuple[Floats, Floats, Floats]:
    """The distances to walls, to holes and to the goal, over the level and a ring of one cell around it."""
    cells = np.pad(level.grid, 1, constant_values=WALL if level.rim else HOLE)
    fine = int(np.clip(np.sqrt(_MOST_SPOTS / cells.size), 1, _SPOTS_A_CELL))
    spots = cells.repeat(fine, 0).repeat(fine, 1)

    def gap_to(symbol: int) -> Floats:
        if symbol not in cells:
            return np.full(spots.shape, np.inf)
        return (np.asarray(scipy.ndimage.distance_transform_edt(spots != symbol)) - 0.5) / fine

    return gap_to(WALL), gap_to(HOLE), steps_from(GOAL, cells)


def _at(field: Floats, level: Level, position: Vectors) -> Floats:
    height, width = level.grid.shape
    fine = len(field) / (height + 2)
    places = [(height / 2 + 1 - position.imag) * fine - 0.5, (width / 2 + 1 + position.real) * fine - 0.5]
    return np.asarray(scipy.ndimage.map_coordinates(field, places, order=0, mode="nearest"), float)
