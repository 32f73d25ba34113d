"""What the flexible model takes in at each decision. Play and estimation share it."""

import math
from typing import Any

import numpy as np

from bclone.controllers.balance.route import Route
from bclone.controllers.balance.terrain import Terrain
from bclone.physics.balance.board import DT, RATE, Board
from bclone.physics.compiler.compiled import inlined, outlined
from bclone.physics.compiler.lanes import across, some, where
from bclone.physics.compiler.vectors import Vector, dot, norm, scale, shorten
from bclone.traces.trace import Floats

STEPS_A_DECISION = 4
DECISION_SECONDS = STEPS_A_DECISION * DT
#: Decisions that are remembered: more than the oldest input, and a power of two.
PAST = 8

SENSES = {
    "tilt": "the tilt",
    "velocity": "the ball's velocity",
    "way": "the route's direction at the ball",
    "ahead": "the route's direction where the ball is heading",
    "hole": "the push from holes where the ball is heading",
    "wall": "the push from walls",
}
#: Each input is one sense, as a mean from one age to another, in decisions. Holes are not among them: a visit passes
#: too few to weigh them, and such weights carry over badly to other levels.
INPUTS = (
    *(("tilt", age, age) for age in range(4)),
    ("tilt", 4, 7),
    *(("velocity", age, age) for age in range(6)),
    *((name, *ages) for name in ("way", "ahead") for ages in ((0, 1), (2, 3), (4, 6))),
    ("wall", 0, 2),
    ("wall", 3, 6),
)
_TABLE = np.array([(list(SENSES).index(name), first, last) for name, first, last in INPUTS])
_WAY, _HOLE = list(SENSES).index("way"), list(SENSES).index("hole")
#: The input whose weight changes with the level's drag.
BRAKING_INPUT = INPUTS.index(("velocity", 2, 2))

_SECONDS_AHEAD = 0.3
_SIGHT = 1.5
_MOST_MOVES = 12
#: Of the built-in mazes: the tilt that keeps up a speed of 1 m/s, and the side of a cell in metres.
_USUAL_DRAG, _USUAL_CELL = 1.1, 0.14


@outlined
def unusualness(board: Board) -> tuple[float, float]:
    """How far a level's drag and the size of its cells lie from the usual ones, as logarithms within 1 of 0."""
    drag = (1 - board.keep) * RATE / (board.pull * math.sin(board.max_tilt_radians))
    return min(math.log((1 + drag / _USUAL_DRAG) / 2), 1.0), min(max(math.log(board.cell / _USUAL_CELL), -1.0), 1.0)


@outlined
def sense(
    past: Any, now: int, board: Board, route: Route, position: Vector, velocity: Vector, tilt: Vector, gaze: float
) -> None:
    """Note this decision's senses in `past`, shape (PAST, senses). The first decision fills all of it."""
    # No further than the next cell, or the eye would jump a wall.
    ahead = position + shorten(scale(velocity, _SECONDS_AHEAD), board.cell)
    way, terrain = _direction(board, route, position, gaze), route.terrain
    here, there = fine_cell_at(board, terrain, position), fine_cell_at(board, terrain, ahead)
    is_open = terrain.moves[there] != 0
    values = (
        tilt,
        velocity,
        way,
        where(is_open, _direction(board, route, ahead, gaze), way),
        _push(terrain, terrain.hole_gap, where(is_open, there, here)),
        _push(terrain, terrain.wall_gap, here),
    )
    for index in range(len(values)):
        past[now & (PAST - 1), index] = values[index]
        for age in range(PAST if now == 0 else 0):
            # Before a run, the player had not begun to steer.
            past[(age - 1) & (PAST - 1), index] = where(index < 2 or age == 1, values[index], 0j)


@inlined
def input_of(past: Any, now: int, index: int) -> Vector:
    column, first, last = _TABLE[index, 0], _TABLE[index, 1], _TABLE[index, 2]
    total = past[(now - first) & (PAST - 1), column]
    for age in range(first + 1, last + 1):
        total += past[(now - age) & (PAST - 1), column]
    return scale(total, 1 / (last - first + 1))


@inlined
def present_way(past: Any, now: int) -> Vector:
    return complex(past[now & (PAST - 1), _WAY])


@inlined
def hole_push(past: Any, now: int) -> Vector:
    return complex(past[(now - 1) & (PAST - 1), _HOLE])


@inlined
def fine_cell_at(board: Board, terrain: Terrain, position: Vector) -> int:
    """Never on the outermost ring, so that its neighbours exist."""
    rows, columns = board.cells.shape
    fineness = terrain.width / columns
    row = int((board.top - position.imag) * board.cells_per_metre * fineness)
    column = int((position.real - board.left) * board.cells_per_metre * fineness)
    return min(max(row, 1), int(rows * fineness) - 2) * terrain.width + min(max(column, 1), terrain.width - 2)


@inlined
def _direction(board: Board, route: Route, position: Vector, gaze: float) -> Vector:
    """Towards the place that lies `gaze` cells further along the route from here."""
    width = route.terrain.width
    size, cell = board.cell * board.cells.shape[1] / width, fine_cell_at(board, route.terrain, position)
    way, looking = across(cell, 0j), across(cell, True)
    for _ in range(_MOST_MOVES):
        cell = route.onward[route.first + cell]
        row = int((cell + 0.5) * (1 / width))  # No processor divides integers in lanes.
        centre = complex(board.left + (cell - row * width + 0.5) * size, board.top - (row + 0.5) * size)
        way = where(looking, centre - position, way)
        looking = dot(way, way) < (gaze * board.cell) ** 2
        if not some(looking):
            break
    return scale(way, 1 / (norm(way) + 1e-9))


@inlined
def _push(terrain: Terrain, gaps: Floats, cell: int) -> Vector:
    """Away from the nearest hole or wall, and up to 1 at its edge."""
    slope = complex(gaps[cell + 1] - gaps[cell - 1], gaps[cell - terrain.width] - gaps[cell + terrain.width])
    return scale(slope, _nearness(gaps[cell]) / (norm(slope) + 0.1))


@inlined
def _nearness(gap: float) -> float:
    return max(1 - gap / _SIGHT, 0.0) ** 2
