"""What a watcher would notice about a run on the board."""

import math
from typing import NamedTuple

import numpy as np

from bclone.controllers.balance.surroundings import SIGHT, surroundings
from bclone.controllers.balance.terrain import Terrain
from bclone.core.contract.statistic import Statistic
from bclone.physics.balance.board import Board
from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.vectors import Vector, Vectors, dot, norm
from bclone.traces.trace import Floats

STATISTICS = (
    Statistic("pace", "Pace", "m/s", "is slower", "is faster", 0.005, 0.08),
    Statistic("pace_variation", "Variation in pace", "share", "keeps a steadier pace", "changes pace more", 0.02, 0.12),
    Statistic("stillness", "Time nearly still", "share", "stops less often", "stops more often", 0.03, 0.25),
    Statistic("weaving", "Weaving", "cells", "steers straighter", "weaves more", 0.01, 0.12),
    Statistic(
        "diagonals", "Rolling diagonally", "share", "keeps more to the axes", "rolls diagonally more", 0.05, 0.05
    ),
    Statistic("time_at_walls", "Time at a wall", "share", "touches walls less", "touches walls more", 0.03, 0.2),
    Statistic(
        "wall_clearance",
        "Distance from walls",
        "cells",
        "keeps nearer to walls",
        "keeps further from walls",
        0.06,
        0.05,
    ),
    Statistic(
        "near_holes", "Time near a hole", "share", "keeps further from holes", "stays nearer to holes", 0.01, 0.15
    ),
    Statistic(
        "hole_clearance",
        "Closest pass of a hole",
        "cells",
        "passes holes more closely",
        "passes holes more widely",
        0.08,
        0.1,
    ),
    Statistic("losses", "Runs lost", "share", "loses less often", "loses more often", 0.08, 0.05),
    Statistic("tilt_size", "Size of the tilt", "tilt", "leans less", "leans further", 0.01, 0.1),
    Statistic("tilt_swing", "Tilt at about 1 Hz", "tilt", "corrects more calmly", "corrects more wildly", 0.004, 0.15),
    Statistic("tilt_shake", "Tilt at about 4 Hz", "tilt", "shakes less", "shakes more", 0.003, 0.2),
    Statistic(
        "lean_x", "Lean right, less lean left", "tilt", "leans more to the left", "leans more to the right", 0.04
    ),
    Statistic("lean_y", "Lean forward, less lean back", "tilt", "leans more back", "leans more forward", 0.04),
)

_STILL_SHARE_OF_PACE = 0.3
_CLEARANCE_INTERVAL = 0.08
_TOUCHING_CELLS, _NEAR_HOLE_CELLS = 0.1, 1.0
# The lags, in seconds, of the differences behind each statistic.
_SPEED_LAG, _WEAVE_LAG, _SWING_LAG, _SHAKE_LAG = 0.2, 0.5, 0.44, 0.12


class Sampled(NamedTuple):
    """A run at even intervals, from the end of its idle start. Only the first `rows` entries hold it."""

    positions: Vectors
    tilts: Vectors
    rows: int
    interval: float
    #: 1 or 0, or NaN for a run that was broken off.
    lost: float


@outlined
def measure(board: Board, terrain: Terrain, run: Sampled, out: Floats) -> None:
    """Fills `out` in the order of `STATISTICS`."""
    pace, variation, stillness, diagonals = _movement(run)
    at_walls = wall_clearance = near_holes = 0.0
    hole_clearance = SIGHT
    rows = range(run.rows - 1, -1, -max(round(_CLEARANCE_INTERVAL / run.interval), 1))
    for row in rows:
        wall_gap = surroundings(board, terrain.wall_gap, run.positions[row])[0]
        hole_gap = surroundings(board, terrain.hole_gap, run.positions[row])[0]
        at_walls += (wall_gap < terrain.ball_radius + _TOUCHING_CELLS) / len(rows)
        wall_clearance += wall_gap / len(rows)
        near_holes += max(1 - hole_gap / _NEAR_HOLE_CELLS, 0.0) / len(rows)
        hole_clearance = min(hole_clearance, hole_gap)
    has_holes = terrain.hole_gap[terrain.start] < np.inf
    values = (
        pace,
        variation,
        stillness,
        _weaving(run) * board.cells_per_metre,
        diagonals,
        at_walls,
        wall_clearance,
        near_holes if has_holes else np.nan,
        hole_clearance if has_holes else np.nan,
        run.lost,
        _band(run, 0.0),
        _band(run, _SWING_LAG),
        _band(run, _SHAKE_LAG),
        _peak_lean(run, 1 + 0j) - _peak_lean(run, -1 + 0j),
        _peak_lean(run, 1j) - _peak_lean(run, -1j),
    )
    for index in range(len(values)):
        out[index] = values[index]


@outlined
def _movement(run: Sampled) -> tuple[float, float, float, float]:
    lag = max(round(_SPEED_LAG / run.interval), 1)
    moves = run.rows - lag
    total, squares, diagonal, still = 1e-12, 0.0, 0.0, 0.0
    for row in range(moves):
        move = run.positions[row + lag] - run.positions[row]
        total, squares = total + norm(move), squares + dot(move, move)
        diagonal += 2 * abs(move.real * move.imag) / (norm(move) + 1e-12)
    if moves < 2:
        return np.nan, np.nan, np.nan, np.nan
    mean = total / moves
    for row in range(moves):
        still += (norm(run.positions[row + lag] - run.positions[row]) < _STILL_SHARE_OF_PACE * mean) / moves
    return (
        mean / (lag * run.interval),
        math.sqrt(max(squares / moves - mean * mean, 0.0)) / mean,
        still,
        diagonal / total,
    )


@outlined
def _weaving(run: Sampled) -> float:
    """The mean distance from the straight line between where the ball was and where it will be."""
    lag, total = max(round(_WEAVE_LAG / run.interval), 1), 0.0
    for row in range(lag, run.rows - lag):
        chord = run.positions[row + lag] - run.positions[row - lag]
        total += abs(dot(run.positions[row] - run.positions[row - lag], chord * 1j)) / (norm(chord) + 1e-9)
    return total / (run.rows - 2 * lag) if run.rows > 2 * lag else np.nan


@outlined
def _band(run: Sampled, seconds: float) -> float:
    """The tilt's root mean square. A second difference at this lag keeps the band around a period of twice the lag."""
    lag, total = round(seconds / run.interval), 0.0
    if (seconds > 0 and seconds < 0.9 * run.interval) or run.rows <= 2 * lag:
        return np.nan
    for row in range(lag, run.rows - lag):
        value = (2 * run.tilts[row] - run.tilts[row - lag] - run.tilts[row + lag]) / 4 if lag else run.tilts[row]
        total += dot(value, value)
    return math.sqrt(total / (run.rows - 2 * lag))


@outlined
def _peak_lean(run: Sampled, direction: Vector) -> float:
    """A mean of fourth powers, so that the furthest leans count most."""
    total = 0.0
    for row in range(run.rows):
        lean = dot(run.tilts[row], direction)
        total += ((lean + abs(lean)) / 2) ** 4
    return math.sqrt(math.sqrt(total / run.rows))
