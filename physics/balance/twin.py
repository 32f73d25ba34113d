"""The fast engine: Pymunk's step for one ball among square cells, compiled.

The order is Chipmunk's: move, find contacts, take the bounce from the velocity before gravity, apply
damping and gravity, then solve the contacts. A ball narrower than a cell touches one corner, or up to two
faces at right angles. Such contacts do not affect each other, so one pass gives what Chipmunk iterates to.
"""

from bclone.physics.balance.board import (
    DT,
    PUSH_SHARE,
    RATE,
    Ball,
    Board,
    acceleration,
    ball_at_start,
    board_of,
    centre,
    is_wall_beside,
    locate,
)
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import across, some, where
from bclone.physics.compiler.vectors import Vector, dot, norm, scale, shorten


@inlined
def step(board: Board, ball: Ball, tilt: Vector) -> Ball:
    position = ball.position + scale(ball.velocity + ball.push, DT)
    velocity = scale(ball.velocity, board.keep) + scale(acceleration(board, ball, tilt), DT)
    velocity, push = collide(board, position, ball.velocity, velocity)
    return Ball(position, shorten(velocity, board.top_speed), push, ball.step + 1, ball.seed)


@inlined
def collide(board: Board, position: Vector, before: Vector, velocity: Vector) -> tuple[Vector, Vector]:
    """The velocity and the push after any contact at `position`."""
    row, column = locate(board, position)
    offset = position - centre(board, row, column)
    gap_x, gap_y = board.cell / 2 - abs(offset.real), board.cell / 2 - abs(offset.imag)
    side_x, side_y = where(offset.real > 0, 1, -1), where(offset.imag > 0, 1, -1)
    walls, push = board.walls_around[row * board.cells.shape[1] + column], across(position, 0j)
    face_x = (gap_x < board.radius) & is_wall_beside(walls, 0, side_x)
    face_y = (gap_y < board.radius) & is_wall_beside(walls, -side_y, 0)
    if some(face_x):
        velocity, push = _contact(board, face_x, complex(-side_x, 0), gap_x, before, velocity, push)
    if some(face_y):
        velocity, push = _contact(board, face_y, complex(0, -side_y), gap_y, before, velocity, push)
    from_corner = complex(-side_x * gap_x, -side_y * gap_y)
    near_corner = (dot(from_corner, from_corner) > 0) & (dot(from_corner, from_corner) < board.radius * board.radius)
    corner = near_corner & (not (face_x | face_y)) & is_wall_beside(walls, -side_y, side_x)
    if some(corner):
        gap = norm(from_corner)
        velocity, push = _contact(board, corner, scale(from_corner, 1 / gap), gap, before, velocity, push)
    return velocity, push


@inlined
def _contact(
    board: Board, touching: bool, outwards: Vector, gap: float, before: Vector, velocity: Vector, push: Vector
) -> tuple[Vector, Vector]:
    rebound = -board.restitution * dot(before, outwards)
    impulse = max(rebound - dot(velocity, outwards), 0.0)
    overlap = max(board.radius - gap - board.slop, 0.0)
    return (
        where(touching, velocity + scale(outwards, impulse), velocity),
        where(touching, push + scale(outwards, PUSH_SHARE * overlap * RATE), push),
    )


class TwinWorld:
    """The twin behind the world contract, for callers that step from Python."""

    def __init__(self, level: Level) -> None:
        self._level, self._board = level, board_of(level)
        self.reset(0)

    def reset(self, seed: int) -> Ball:
        self._ball = ball_at_start(self._level, seed)
        return self._ball

    def step(self, action: Vector) -> Ball:
        self._ball = step(self._board, self._ball, action)
        return self._ball

    def snapshot(self) -> Ball:
        return self._ball

    def restore(self, state: Ball) -> None:
        self._ball = state
