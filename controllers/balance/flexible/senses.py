"""What the flexible model takes in at each decision. Play and estimation share it."""

from typing import Any

import numpy as np

from bclone.controllers.balance.route import Route
from bclone.controllers.balance.surroundings import SIGHT, surroundings
from bclone.physics.balance.board import DT, Board, centre, locate
from bclone.physics.compiled import inlined, outlined
from bclone.physics.vectors import Vector, norm, scale, shorten

STEPS_A_DECISION = 4
DECISION_SECONDS = STEPS_A_DECISION * DT
#: Decisions that are remembered: more than the oldest input, and a power of two.
PAST = 8

SENSES = {
    "tilt": "the tilt",
    "velocity": "the ball's velocity",
    "way": "the route's direction at the ball",
    "ahead": "the route's direction where the ball is heading",
    "hole": "the push from holes at the ball",
    "hole_ahead": "the push from holes where the ball is heading",
    "wall": "the push from walls",
    "way_by_hole": "the route's direction beside a hole",
    "velocity_by_hole": "the ball's velocity beside a hole",
}
#: Each input is one sense, as a mean from one age to another, in decisions.
INPUTS = (
    *(("tilt", age, age) for age in range(4)),
    *(("velocity", age, age) for age in range(6)),
    *((name, *ages) for name in ("way", "ahead") for ages in ((0, 1), (2, 3), (4, 6))),
    *((name, *ages) for name in ("hole", "hole_ahead", "wall") for ages in ((0, 2), (3, 6))),
    ("way_by_hole", 0, 4),
    ("velocity_by_hole", 0, 4),
)
_TABLE = np.array([(list(SENSES).index(name), first, last) for name, first, last in INPUTS])
_SECONDS_AHEAD = 0.3


@outlined
def sense(
    past: Any, now: int, board: Board, route: Route, position: Vector, velocity: Vector, tilt: Vector, gaze: float
) -> None:
    """Note this decision's senses in `past`, shape (PAST, senses). The first decision fills all of it."""
    # No further than the next cell, or the eye would jump a wall.
    ahead = position + shorten(scale(velocity, _SECONDS_AHEAD), board.cell)
    way, terrain = _direction(board, route, position, gaze), route.terrain
    gap, hole = surroundings(board, terrain.hole_gap, position)
    nearness = (1 - gap / SIGHT) ** 2
    values = (
        tilt,
        velocity,
        way,
        _direction(board, route, ahead, gaze),
        hole,
        surroundings(board, terrain.hole_gap, ahead)[1],
        surroundings(board, terrain.wall_gap, position)[1],
        scale(way, nearness),
        scale(velocity, nearness),
    )
    for index in range(len(values)):
        past[now & (PAST - 1), index] = values[index]
        for age in range(PAST if now == 0 else 0):
            # Before a run, the player had not begun to steer.
            past[(age - 1) & (PAST - 1), index] = values[index] if index < 2 or age == 1 else 0j


@inlined
def input_of(past: Any, now: int, index: int) -> Vector:
    column, first, last = _TABLE[index, 0], _TABLE[index, 1], _TABLE[index, 2]
    total = 0j
    for age in range(first, last + 1):
        total += past[(now - age) & (PAST - 1), column]
    return scale(total, 1 / (last - first + 1))


@inlined
def _direction(board: Board, route: Route, position: Vector, gaze: float) -> Vector:
    """A smooth route: towards a blend of where the four nearest cells lead, `gaze` moves further on."""
    width, moves = route.terrain.width, route.terrain.moves
    row, column = locate(board, position)
    offset = scale(position - centre(board, row, column), board.cells_per_metre)
    own, last = row * width + column, len(moves) - 1
    beside = min(max(own + (1 if offset.real > 0 else -1), 0), last)
    across = min(max(own + (-width if offset.imag > 0 else width), 0), last)
    x, y = min(abs(offset.real), 0.5), min(abs(offset.imag), 0.5)
    corner = min(max(beside + across - own, 0), last) if moves[beside] or moves[across] else own
    total = 0j
    for cell, share in ((own, (1 - x) * (1 - y)), (beside, x * (1 - y)), (across, (1 - x) * y), (corner, x * y)):
        if moves[cell]:
            way = _point_on(board, route, cell, gaze) - position
            total += scale(way, share / (norm(way) + 1e-9))
    return scale(total, 1 / (norm(total) + 0.02))


@inlined
def _point_on(board: Board, route: Route, cell: int, moves: float) -> Vector:
    for _ in range(int(moves)):
        cell = route.onward[cell]
    here = _centre(board, cell)
    return here + scale(_centre(board, route.onward[cell]) - here, moves - int(moves))


@inlined
def _centre(board: Board, cell: int) -> Vector:
    """As `cell_centre`, without its division of integers, which is slow on many processors."""
    row = int((cell + 0.5) * (1 / board.cells.shape[1]))
    return centre(board, row, cell - row * board.cells.shape[1])
