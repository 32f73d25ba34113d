"""How near the ball is to holes and walls, between the cells' centres too."""

import math

from bclone.physics.balance.board import Board, centre, locate
from bclone.physics.compiled import inlined
from bclone.physics.vectors import Vector, dot, scale, shorten
from bclone.traces.trace import Floats

#: In cells. Nothing further away is noticed.
SIGHT = 2
_PUSH_REACH = 1.5


@inlined
def surroundings(board: Board, gaps: Floats, position: Vector) -> tuple[float, Vector]:
    """The distance to the nearest hole or wall in cells, and a push away from the near ones, of length up to 1.

    `gaps` is the terrain's `hole_gap` or `wall_gap`, which is negative on the cells themselves.
    """
    rows, columns = board.cells.shape
    row, column = locate(board, position)
    least, push = float(SIGHT), 0j
    if gaps[row * columns + column] > SIGHT + 0.5:
        return least, push
    for near_row in range(max(row - SIGHT, 0), min(row + SIGHT + 1, rows)):
        for near_column in range(max(column - SIGHT, 0), min(column + SIGHT + 1, columns)):
            if gaps[near_row * columns + near_column] < 0:
                offset = scale(position - centre(board, near_row, near_column), board.cells_per_metre)
                away = offset - complex(min(max(offset.real, -0.5), 0.5), min(max(offset.imag, -0.5), 0.5))
                gap = math.sqrt(dot(away, away))
                least = min(least, gap)
                push += scale(away, max(1 - gap / _PUSH_REACH, 0.0) ** 2 / (gap + 1e-9))
    return least, shorten(push, 1.0)
