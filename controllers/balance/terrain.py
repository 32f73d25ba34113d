"""What every route on a level has in common, worked out once."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.board import board_of
from bclone.physics.balance.level import GOAL, HOLE, WALL, Level
from bclone.traces.trace import Floats

#: (rows, columns): four straight moves, four diagonal ones, and eight of a knight.
MOVES = (
    *((0, 1), (1, 0), (0, -1), (-1, 0)),
    *((1, 1), (1, -1), (-1, -1), (-1, 1)),
    *((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)),
)
MOVE_LENGTHS = np.array([math.hypot(*move) for move in MOVES])


class Terrain(NamedTuple):
    """Arrays with one entry for each of `Board.cells`, numbered row by row."""

    width: int
    ball_radius: float
    #: Bit n is set where move n is possible. A wall or a hole has none.
    moves: NDArray[np.uint16]
    #: What each move adds to a cell's number.
    strides: NDArray[np.int64]
    wall_gap: Floats
    #: An open edge counts as a hole; a walled one does not.
    hole_gap: Floats
    on_ramp: NDArray[np.bool_]
    start: int
    goals: NDArray[np.int64]


@lru_cache(maxsize=128)
def terrain_of(level: Level) -> Terrain:
    cells = board_of(level).cells
    width, open_cells = cells.shape[1], ~np.isin(cells, (WALL, HOLE))
    return Terrain(
        width=width,
        ball_radius=level.physics.ball_radius,
        moves=possible_moves(open_cells).ravel(),
        strides=np.array([rows * width + columns for rows, columns in MOVES], np.int64),
        wall_gap=_gap_to(cells == WALL),
        hole_gap=_gap_to((cells == HOLE) & scipy.ndimage.binary_dilation(open_cells)),
        on_ramp=board_of(level).uphill != 0,
        start=(level.start[1] + 1) * width + level.start[0] + 1,
        goals=np.flatnonzero(cells == GOAL).astype(np.int64),
    )


def possible_moves(open_cells: NDArray[np.bool_]) -> NDArray[np.uint16]:
    """A move needs the whole rectangle between its ends open, so none jumps a cell or cuts a corner."""
    moves = np.zeros(open_cells.shape, np.uint16)
    for bit, (rows, columns) in enumerate(MOVES):
        rectangle = np.zeros((5, 5), bool)
        rectangle[2 + min(rows, 0) : 3 + max(rows, 0), 2 + min(columns, 0) : 3 + max(columns, 0)] = True
        moves[scipy.ndimage.binary_erosion(open_cells, rectangle)] |= 1 << bit
    return moves


def _gap_to(marked: NDArray[np.bool_]) -> Floats:
    if not marked.any():
        return np.full(marked.size, np.inf)
    return np.asarray(scipy.ndimage.distance_transform_edt(~marked), np.float64).ravel() - 0.5
