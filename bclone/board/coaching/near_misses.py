"""How close a run came to losing the ball. It says more than the outcome, so a few runs place a player."""

import math
from functools import lru_cache

import numpy as np
import scipy

from bclone.physics.balance.board import board_of
from bclone.physics.balance.level import HOLE, Level
from bclone.physics.balance.recordings import BALL, level_of
from bclone.traces.trace import Floats, Trace

_FINENESS, _INTERVAL = 10, 0.08
# In cells: this much further from a hole counts e times less.
_FADING = 0.12
_LEAST = 1e-4


def log_exposure(run: Trace) -> float:
    """The logarithm of the way that the ball rolled beside a hole, in cells, with the nearest parts counting most."""
    level = level_of(run)
    board, gaps = board_of(level), _gaps(level)
    times = np.append(np.arange(run.t[-1], run.t[0], -_INTERVAL), run.t[0])
    path = np.interp(times, run.t, run.stack(BALL) @ [1, 1j])
    rows, columns = (_FINENESS * each / board.cell for each in (board.top - path.imag, path.real - board.left))
    near = np.exp(-scipy.ndimage.map_coordinates(gaps, [rows - 0.5, columns - 0.5], order=0, mode="nearest") / _FADING)
    return math.log(float(near @ np.abs(np.gradient(path))) / board.cell + _LEAST)


@lru_cache(maxsize=32)
def _gaps(level: Level) -> Floats:
    floor = (board_of(level).cells != HOLE).repeat(_FINENESS, axis=0).repeat(_FINENESS, axis=1)
    return np.maximum(np.asarray(scipy.ndimage.distance_transform_edt(floor), float) - 0.5, 0) / _FINENESS
