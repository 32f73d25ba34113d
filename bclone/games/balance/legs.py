"""The straight legs of a run on a measuring level, and the lean along and across each."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from bclone.games.balance.directions import SIDES
from bclone.physics.balance.level import GOAL, WALL, Level
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.traces.posturography.board_log import COP
from bclone.traces.trace import Floats, Trace

_STEPS = {"left": (-1, 0), "right": (1, 0), "forward": (0, -1), "back": (0, 1)}
_SAMPLE_SECONDS, _BLOCK = 0.02, 25
# The lean is still building up after a turn, and is given up before the next.
_CELLS_AFTER_A_TURN, _CELLS_BEFORE_A_TURN = 0.5, 0.6
# Across the leg, a turn shows for longer.
_CLEAR_AFTER_A_TURN, _CLEAR_BEFORE_A_TURN = 0.7, 1.1
_FULL_TILT = 0.97


class Leg(NamedTuple):
    """One value for each half second in the middle of the leg. Leans count from the run's own centre."""

    side: str
    #: 1 if the level's middle lies to the right of the leg or ahead of it, and otherwise -1.
    inward: int
    seconds: Floats
    #: Towards `side`.
    along: Floats
    #: To the right or forward, whichever lies across the leg.
    across: Floats
    #: The share of the half second that was spent at full tilt.
    full: Floats
    #: The share of it that was clear of both turns.
    clear: Floats


def scale_of(run: Trace) -> Floats | None:
    """The mm that gave a full tilt in this run, sideways and forward."""
    scale = _pair(run, "tilt_scale_mm")
    return scale if scale is not None and (scale > 0).all() else None


def legs_of(run: Trace) -> Iterator[Leg]:
    """In mm if the run has a scale, and otherwise in % of full tilt."""
    level = level_of(run)
    times = np.arange(run.t[0], min(run.t[-1], run.t[0] + level.time_limit), _SAMPLE_SECONDS)
    ball, tilt, lean = (
        np.column_stack([np.interp(times, run.t, column) for column in each.T])
        for each in (run.stack(BALL), run.stack(TILT), _lean(run))
    )
    for side, start, cells in _course(level):
        axis, sign = SIDES[side]
        place = (ball - (start.real, start.imag)) / level.cell
        gone = sign * place[:, axis]
        inside = (abs(place[:, 1 - axis]) < 0.5) & (gone > _CELLS_AFTER_A_TURN) & (gone < cells - _CELLS_BEFORE_A_TURN)
        rows = np.flatnonzero(inside)
        if blocks := len(rows) // _BLOCK:
            full = sign * tilt[:, axis] > _FULL_TILT
            clear = (gone > _CLEAR_AFTER_A_TURN) & (gone < cells - _CLEAR_BEFORE_A_TURN)
            columns = times - times[0], sign * lean[:, axis], lean[:, 1 - axis], full, clear
            means = (each[rows[-blocks * _BLOCK :]].reshape(blocks, -1).mean(axis=1) for each in columns)
            yield Leg(side, 1 if (start.imag, start.real)[axis] < 0 else -1, *means)


def _lean(run: Trace) -> Floats:
    scale, centre = scale_of(run), _pair(run, "centre_mm")
    if scale is None:
        return 100 * run.stack(TILT)
    # The tilt is cut off at the scale, and the centre of pressure is not.
    if all(name in run.columns for name in COP):
        return run.stack(COP) - (0.0 if centre is None else centre)
    return run.stack(TILT) * scale


def _pair(run: Trace, key: str) -> Floats | None:
    try:
        pair = np.array([float(word) for word in run.meta.get(key, "").split()])
    except ValueError:
        return None
    return pair if len(pair) == 2 and np.isfinite(pair).all() else None


@cache
def _course(level: Level) -> list[tuple[str, complex, int]]:
    """Each leg of a level that is one channel: its side, where it starts, and its length in cells."""
    legs: list[tuple[str, complex, int]] = []
    (column, row), axis = level.start, None
    while level.grid[row, column] != GOAL:
        side, (right, down) = next(
            (side, (right, down))
            for side, (right, down) in _STEPS.items()
            if SIDES[side][0] != axis and level.grid[row + down, column + right] != WALL
        )
        start, cells, axis = level.centre((column, row)), 0, SIDES[side][0]
        while level.grid[row + down, column + right] != WALL:
            column, row, cells = column + right, row + down, cells + 1
        legs.append((side, start, cells))
    return legs
