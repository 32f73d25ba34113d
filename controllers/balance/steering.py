"""From a route to the direction in which the ball should go."""

import math

from bclone.controllers.balance.route import Route, waypoint_cell
from bclone.physics.balance.board import Board, cell_at, centre, is_wall_beside, locate
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import some, where
from bclone.physics.compiler.vectors import Vector, dot, norm, scale

# A wall is "alongside" while the heading is within about 25 degrees of parallel to it.
_ALONGSIDE = 0.42


@inlined
def cell_centre(board: Board, cell: int) -> Vector:
    row = int((cell + 0.5) * (1 / board.cells.shape[1]))  # No processor divides integers in lanes.
    return centre(board, row, cell - row * board.cells.shape[1])


@inlined
def aim(board: Board, route: Route, position: Vector, cell: int, target: Vector) -> tuple[int, Vector]:
    """The cell that a player steers from, and its waypoint. A wall or a hole leaves both as they were."""
    entered = cell_at(board, position)
    if some(entered != cell):
        moved = (entered != cell) & (route.terrain.moves[entered] != 0)
        return where(moved, entered, cell), where(moved, cell_centre(board, waypoint_cell(route, entered)), target)
    return cell, target


@inlined
def wall_pressure(use_walls: float, leaning_angle: float) -> float:
    return where(use_walls > 0, math.tan(leaning_angle * (math.pi / 180)), 0.0)


@inlined
def lean_on_wall(board: Board, position: Vector, heading: Vector, pressure: float) -> Vector:
    """Turn the heading into a wall that runs alongside it."""
    if not some(pressure > 0):
        return heading
    row, column = locate(board, position)
    side_row = where(abs(heading.real) > abs(heading.imag), 1, 0)
    side_column, walls = 1 - side_row, board.walls_around[row * board.cells.shape[1] + column]
    inwards = complex(side_column, -side_row)
    ahead, behind = is_wall_beside(walls, side_row, side_column), is_wall_beside(walls, -side_row, -side_column)
    nearer_behind = (not ahead) | (dot(position - centre(board, row, column), inwards) < 0)
    inwards, length = where(behind & nearer_behind, -inwards, inwards), norm(heading)
    alongside = (ahead | behind) & (abs(dot(heading, inwards)) < _ALONGSIDE * length)
    return where(alongside, heading + scale(inwards, pressure * length), heading)
