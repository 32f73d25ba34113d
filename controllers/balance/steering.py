"""From a route to the direction in which the ball should go."""

import math

from bclone.controllers.balance.route import Route, waypoint_cell
from bclone.physics.balance.board import Board, centre, is_wall, locate
from bclone.physics.compiled import inlined
from bclone.physics.vectors import Vector, dot, norm, scale

# A wall is "alongside" while the heading is within about 25 degrees of parallel to it.
_ALONGSIDE = 0.42


@inlined
def cell_at(board: Board, position: Vector) -> int:
    row, column = locate(board, position)
    return int(row * board.cells.shape[1] + column)


@inlined
def cell_centre(board: Board, cell: int) -> Vector:
    row = cell // board.cells.shape[1]
    return centre(board, row, cell - row * board.cells.shape[1])


@inlined
def aim(board: Board, route: Route, position: Vector, cell: int, target: Vector) -> tuple[int, Vector]:
    """The cell that a player steers from, and its waypoint. A wall or a hole leaves both as they were."""
    entered = cell_at(board, position)
    if entered == cell or route.terrain.moves[entered] == 0:
        return cell, target
    return entered, cell_centre(board, waypoint_cell(route, entered))


@inlined
def wall_pressure(use_walls: float, leaning_angle: float) -> float:
    return math.tan(math.radians(leaning_angle)) if use_walls else 0.0


@inlined
def lean_on_wall(board: Board, position: Vector, heading: Vector, pressure: float) -> Vector:
    """Turn the heading into a wall that runs alongside it."""
    if pressure == 0:
        return heading
    row, column = locate(board, position)
    side_row, side_column = (1, 0) if abs(heading.real) > abs(heading.imag) else (0, 1)
    inwards = complex(side_column, -side_row)
    ahead = is_wall(board, row + side_row, column + side_column)
    behind = is_wall(board, row - side_row, column - side_column)
    if behind and (not ahead or dot(position - centre(board, row, column), inwards) < 0):
        inwards = -inwards
    length = norm(heading)
    if (ahead or behind) and abs(dot(heading, inwards)) < _ALONGSIDE * length:
        return heading + scale(inwards, pressure * length)
    return heading
