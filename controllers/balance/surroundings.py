"""How near the ball is to holes and walls, between the cells' centres too."""

import math

from bclone.physics.balance.board import Board, locate
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.vectors import Vector, dot, scale, shorten
from bclone.traces.trace import Floats

#: In cells. Nothing further away is noticed.
SIGHT = 1.5


@inlined
def surroundings(board: Board, gaps: Floats, position: Vector) -> tuple[float, Vector]:
    """The distance to the nearest hole or wall in cells, and a push away from the near ones, of length up to 1.

    `gaps` is the terrain's `hole_gap` or `wall_gap`, which is negative on the cells themselves.
    """
    rows, columns = board.cells.shape
    row, column = locate(board, position)
    least, push = SIGHT, 0j
    if gaps[row * columns + column] > SIGHT + 0.25:
        return least, push
    # In cells, from the centre of the first. y runs downwards, as the rows do.
    x = (position.real - board.left) * board.cells_per_metre - 0.5
    y = (board.top - position.imag) * board.cells_per_metre - 0.5
    for near_row in range(max(int(y) - 1, 0), min(int(y) + 3, rows)):
        for near_column in range(max(int(x) - 1, 0), min(int(x) + 3, columns)):
            if gaps[near_row * columns + near_column] < 0:
                right, up = x - near_column, near_row - y
                away = complex(right - min(max(right, -0.5), 0.5), up - min(max(up, -0.5), 0.5))
                if dot(away, away) < SIGHT * SIGHT:
                    gap = math.sqrt(dot(away, away))
                    least = min(least, gap)
                    push += scale(away, (1 - gap / SIGHT) * (1 - gap / SIGHT) / (gap + 1e-9))
    return least, shorten(push, 1.0)
