"""Whole runs: an agent and a board in a closed loop, on either engine."""

from typing import Any

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.balance.fine_terrain import terrain_for
from bclone.controllers.balance.route import Route, route_settings
from bclone.controllers.balance.view import BOARD, act, look
from bclone.controllers.parameters import Params
from bclone.controllers.pilots import BLANK, LIVE, Pilot, model, per_model, pilot_of
from bclone.domains.balance.choices import routes_for, wanders
from bclone.physics.balance import twin
from bclone.physics.balance.board import PLAYING, Ball, Board, Run, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiled import Record, inlined, kernel
from bclone.physics.vectors import Vector


@per_model(inlined)
def begin_run(params: Record, memories: Any, board: Board, route: Route, ball: Ball, tilt: Vector) -> None:
    memories[LIVE] = memories[BLANK]
    model.begin(params, memories[LIVE], look(board, route, ball, tilt, 0))


@per_model(kernel)
def roll(
    params: Record, memories: Any, board: Board, route: Route, ball: Ball, tilt: Vector, out: Run
) -> tuple[int, int]:
    """Play on the twin into the arrays of `out`. Returns the number of rows and the outcome."""
    begin_run(params, memories, board, route, ball, tilt)
    memory = memories[LIVE]
    while outcome(board, ball) == PLAYING:
        tilt = act(params, memory, board, route, ball, tilt, ball.step)
        out.positions[ball.step], out.tilts[ball.step] = ball.position, tilt
        ball = twin.step(board, ball, tilt)
    out.positions[ball.step], out.tilts[ball.step] = ball.position, tilt
    return ball.step + 1, outcome(board, ball)


@kernel
def empty_run(board: Board) -> Run:
    return Run(np.empty(board.last_step + 1, np.complex128), np.empty(board.last_step + 1, np.complex128), PLAYING)


def play_fast(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    pilot, record, board, route = _prepare(agent, params, level, ball.seed)
    out = empty_run(board)
    rows, state = pilot.call(roll, record, pilot.memories(), board, route, ball, tilt, out)
    return Run(out.positions[:rows], out.tilts[:rows], state)


def play_pymunk(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    from bclone.physics.balance.pymunk_world import PymunkWorld

    pilot, record, board, route = _prepare(agent, params, level, ball.seed)
    world, memories = PymunkWorld(level), pilot.memories()
    world.restore(ball)
    pilot.call(begin_run, record, memories, board, route, ball, tilt)
    positions, tilts, memory = [ball.position], [], memories[LIVE]
    while outcome(board, ball) == PLAYING:
        tilt = pilot.call(act, record, memory, board, route, ball, tilt, ball.step)
        ball = world.step(tilt)
        tilts.append(tilt)
        positions.append(ball.position)
    return Run(np.array(positions), np.array([*tilts, tilt]), outcome(board, ball))


ENGINES = {"pymunk": play_pymunk, "fast": play_fast}


def _prepare(agent: Agent, params: Params, level: Level, seed: int) -> tuple[Pilot, Record, Board, Route]:
    pilot, numbers = pilot_of(agent, BOARD), agent.space.numbers(params)
    settings = route_settings(agent.space, numbers)[0]
    routes = routes_for(settings, terrain_for(agent, level))
    return pilot, pilot.params(numbers)[0], board_of(level), routes.other if wanders(settings, seed) else routes.usual
