"""What both engines share: the level as plain numbers, the ball's state, and the rules outside contact."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, WALL, Grid, Level
from bclone.physics.balance.ramps import uphill_of, velocity_on_ramp
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.elementary import sine
from bclone.physics.compiler.lanes import across, some, where
from bclone.physics.compiler.rng import jitter
from bclone.physics.compiler.vectors import Vector, Vectors, dot, scale

#: Raise this when a change makes a recorded run replay differently.
RULES = 1
RATE = 50.0
DT = 1 / RATE

PLAYING, WON, FELL, TIMED_OUT = range(4)
OUTCOMES = ("playing", "won", "fell", "timeout")

#: The share of an overlap with a wall that one step undoes.
PUSH_SHARE = 0.4


class Board(NamedTuple):
    #: The grid inside a ring of one cell: walls with a rim, else holes.
    cells: Grid
    #: For each cell, numbered row by row: what it is, and which of its neighbours are walls, as `is_wall_beside` reads.
    ground: NDArray[np.int64]
    walls_around: NDArray[np.int64]
    #: The unit vector up each cell's ramp, or 0.
    uphill: Vectors
    cell: float
    cells_per_metre: float
    #: The far left corner of that ring.
    left: float
    top: float
    radius: float
    #: An overlap this small is left alone, so that a resting ball does not chatter.
    slop: float
    #: Under one radius a step, so that the ball's centre never enters a wall.
    top_speed: float
    pull: float
    max_tilt_radians: float
    #: The share of velocity that one step keeps.
    keep: float
    restitution: float
    disturbance: float
    #: 0 on a level without ramps.
    ramp_lean: float
    ramp_speed: float
    last_step: int


class Ball(NamedTuple):
    position: Vector
    velocity: Vector
    #: Moves the ball out of a wall in the next step, without giving it speed.
    push: Vector
    step: int
    seed: int


class Run(NamedTuple):
    """One row a step: where the ball was, and the tilt applied from then on."""

    positions: Vectors
    tilts: Vectors
    outcome: int


@lru_cache(maxsize=128)
def board_of(level: Level) -> Board:
    physics = level.physics
    radius = physics.ball_radius * level.cell
    right, far = level.half_size
    cells = np.pad(level.grid, 1, constant_values=WALL if level.rim else HOLE)
    neighbours = sliding_window_view(np.pad(cells == WALL, 1), (3, 3)).reshape(-1, 9)
    return Board(
        cells=cells,
        ground=cells.ravel().astype(np.int64),
        walls_around=neighbours @ 2 ** np.arange(9, dtype=np.int64),
        uphill=uphill_of(cells).ravel(),
        cell=level.cell,
        cells_per_metre=1 / level.cell,
        left=-right - level.cell,
        top=far + level.cell,
        radius=radius,
        slop=0.01 * radius,
        top_speed=0.8 * radius * RATE,
        pull=physics.rolling * physics.gravity,
        max_tilt_radians=math.radians(physics.max_tilt),
        keep=math.exp(-physics.damping * DT),
        restitution=physics.restitution,
        disturbance=physics.disturbance,
        ramp_lean=physics.ramp_lean if level.has_ramps else 0.0,
        ramp_speed=physics.ramp_speed,
        last_step=round(level.time_limit * RATE),
    )


def ball_at_start(level: Level, seed: int) -> Ball:
    return Ball(level.centre(level.start), 0j, 0j, 0, seed)


@inlined
def ball_across(lanes: int, ball: Ball) -> Ball:
    position, velocity, push = across(lanes, ball.position), across(lanes, ball.velocity), across(lanes, ball.push)
    return Ball(position, velocity, push, ball.step, across(lanes, ball.seed))


@inlined
def locate(board: Board, position: Vector) -> tuple[int, int]:
    """The row and column in `board.cells`. Anything further out counts as the ring."""
    rows, columns = board.cells.shape
    row = int((board.top - position.imag) * board.cells_per_metre)
    column = int((position.real - board.left) * board.cells_per_metre)
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@inlined
def cell_at(board: Board, position: Vector) -> int:
    row, column = locate(board, position)
    return row * board.cells.shape[1] + column


@inlined
def centre(board: Board, row: int, column: int) -> Vector:
    return complex(board.left + (column + 0.5) * board.cell, board.top - (row + 0.5) * board.cell)


@inlined
def is_wall(board: Board, row: int, column: int) -> bool:
    rows, columns = board.cells.shape
    return 0 <= row < rows and 0 <= column < columns and board.cells[row, column] == WALL


@inlined
def is_wall_beside(walls_around: int, rows_down: int, columns_right: int) -> bool:
    return (walls_around >> (4 + 3 * rows_down + columns_right)) & 1 == 1


@inlined
def acceleration(board: Board, ball: Ball, tilt: Vector) -> Vector:
    angle = scale(tilt, board.max_tilt_radians)
    slope = complex(board.pull * sine(angle.real), board.pull * sine(angle.imag))
    if board.disturbance > 0:
        slope += scale(jitter(ball.seed, ball.step), board.disturbance)
    if board.ramp_lean > 0:
        # Where this step's move ends, so that a fast ball gets no second step up a ramp.
        uphill = board.uphill[cell_at(board, ball.position + scale(ball.velocity + ball.push, DT))]
        if some(dot(uphill, uphill) > 0):
            wanted = velocity_on_ramp(uphill, board.ramp_lean, board.ramp_speed, ball.velocity, tilt)
            slope = where(dot(uphill, uphill) > 0, scale(wanted - scale(ball.velocity, board.keep), RATE), slope)
    return slope


@inlined
def outcome(board: Board, ball: Ball) -> int:
    under = board.ground[cell_at(board, ball.position)]
    return where(under == GOAL, WON, where(under == HOLE, FELL, TIMED_OUT if ball.step >= board.last_step else PLAYING))
