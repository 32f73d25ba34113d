"""The game's own engine: live play, replay and the last check of every fit run on Pymunk."""

import math
from typing import Any

import pymunk

from bclone.physics.balance.board import (
    DT,
    PUSH_SHARE,
    RATE,
    Ball,
    Board,
    acceleration,
    ball_at_start,
    board_of,
    is_wall,
    locate,
)
from bclone.physics.balance.level import WALL, Level, runs_of
from bclone.physics.compiler.vectors import Vector, shorten


class PymunkWorld:
    """A ball on a board. An action is the tilt, as x + iy with each part from −1 to 1."""

    def __init__(self, level: Level) -> None:
        self._level, self._board = level, board_of(level)
        self._space, self._body = build_space(self._board)
        self._space.on_collision(pre_solve=self._ignore_seams)
        self._ball = ball_at_start(level, 0)
        self._place(self._ball)

    def reset(self, seed: int) -> Ball:
        self.restore(ball_at_start(self._level, seed))
        return self._ball

    def step(self, action: Vector) -> Ball:
        gravity = acceleration(self._board, self._ball, action)
        self._space.gravity = gravity.real, gravity.imag
        self._space.step(DT)
        self._ball = self._read_ball()
        self._place(self._ball)
        return self._ball

    def snapshot(self) -> Ball:
        return self._ball

    def restore(self, state: Ball) -> None:
        self._ball = state
        self._place(state)

    def _read_ball(self) -> Ball:
        position, velocity = complex(*self._body.position), complex(*self._body.velocity)
        # Pymunk hides its push out of walls. Moving a stopped ball for a second shows it, and clears it.
        self._body.velocity = 0, 0
        pymunk.Body.update_position(self._body, 1.0)
        push = complex(*self._body.position) - position
        return Ball(position, shorten(velocity, self._board.top_speed), push, self._ball.step + 1, self._ball.seed)

    def _place(self, ball: Ball) -> None:
        pushed = ball.position + ball.push * DT
        self._body.position = pushed.real, pushed.imag
        self._body.velocity = ball.velocity.real, ball.velocity.imag

    def _ignore_seams(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        """Where two rectangles form one flat wall, the ball would trip over their buried corners."""
        inwards = arbiter.normal if isinstance(arbiter.shapes[0], pymunk.Circle) else -arbiter.normal
        seam = False
        if min(abs(inwards.x), abs(inwards.y)) > 1e-9:
            row, column = locate(self._board, complex(*self._body.position))
            side_x, side_y = int(math.copysign(1, inwards.x)), int(math.copysign(1, inwards.y))
            seam = is_wall(self._board, row, column + side_x) or is_wall(self._board, row - side_y, column)
        # Turning a contact off lasts until the shapes part, so a seam must be turned on again by hand.
        arbiter.process_collision = not seam


def build_space(board: Board) -> tuple[pymunk.Space, pymunk.Body]:
    """The walls and the ball, without friction."""
    space = pymunk.Space()
    space.damping = board.keep**RATE
    # Otherwise a contact that comes back within three steps starts from its old impulse, and can pull.
    space.collision_persistence = 1
    space.collision_slop = board.slop
    space.collision_bias = (1 - PUSH_SHARE) ** RATE
    for row, first, end in runs_of(board.cells == WALL):
        top, left, right = (
            board.top - row * board.cell,
            board.left + first * board.cell,
            board.left + end * board.cell,
        )
        wall = pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(left, top - board.cell, right, top))
        wall.elasticity = 1.0
        space.add(wall)
    body = pymunk.Body(mass=1.0, moment=math.inf)
    ball = pymunk.Circle(body, board.radius)
    ball.elasticity = board.restitution
    space.add(body, ball)
    return space, body
