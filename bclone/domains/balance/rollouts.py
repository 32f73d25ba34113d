"""Whole runs: an agent and a board in a closed loop, on either engine."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance import pilots
from bclone.controllers.balance.route import Route
from bclone.controllers.balance.terrain import terrain_of
from bclone.controllers.parameters import Params
from bclone.domains.balance.choices import routes_for, wanders
from bclone.physics.balance import twin
from bclone.physics.balance.board import PLAYING, Ball, Board, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiled import Record, kernel
from bclone.physics.vectors import Vector

Vectors = NDArray[np.complex128]


class Run(NamedTuple):
    """One row a step: where the ball was, and the tilt applied from then on."""

    positions: Vectors
    tilts: Vectors
    outcome: int


@kernel
def roll(
    params: Record, memory: Record, board: Board, route: Route, ball: Ball, tilt: Vector, out: Run
) -> tuple[int, int]:
    """Play on the twin into the arrays of `out`. Returns the number of rows and the outcome."""
    pilots.begin(params, memory, board, ball, tilt)
    while outcome(board, ball) == PLAYING:
        tilt = pilots.act(params, memory, board, route, ball.position)
        out.positions[ball.step], out.tilts[ball.step] = ball.position, tilt
        ball = twin.step(board, ball, tilt)
    out.positions[ball.step], out.tilts[ball.step] = ball.position, tilt
    return ball.step + 1, outcome(board, ball)


@kernel
def empty_run(board: Board) -> Run:
    return Run(np.empty(board.last_step + 1, np.complex128), np.empty(board.last_step + 1, np.complex128), PLAYING)


def play_fast(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    record, memory, board, route = _prepare(agent, params, level, ball.seed)
    out = empty_run(board)
    rows, state = roll(record, memory, board, route, ball, tilt, out)
    return Run(out.positions[:rows], out.tilts[:rows], state)


def play_pymunk(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    from bclone.physics.balance.pymunk_world import PymunkWorld

    record, memory, board, route = _prepare(agent, params, level, ball.seed)
    world = PymunkWorld(level)
    world.restore(ball)
    pilots.begin(record, memory, board, ball, tilt)
    positions, tilts = [ball.position], []
    while outcome(board, ball) == PLAYING:
        tilt = pilots.act(record, memory, board, route, ball.position)
        ball = world.step(tilt)
        tilts.append(tilt)
        positions.append(ball.position)
    return Run(np.array(positions), np.array([*tilts, tilt]), outcome(board, ball))


ENGINES = {"pymunk": play_pymunk, "fast": play_fast}


def _prepare(agent: Agent, params: Params, level: Level, seed: int) -> tuple[Any, Any, Board, Route]:
    record = agent.space.records(agent.space.numbers(params))[0]
    routes = routes_for(record, terrain_of(level))
    route = routes.other if wanders(record, seed) else routes.usual
    return record, pilots.new_memory(agent, 1)[0], board_of(level), route
