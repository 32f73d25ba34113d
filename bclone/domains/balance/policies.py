"""A researcher's own agent on the board, in plain Python."""

from typing import NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.balance.route import Route, Style, plan, waypoint
from bclone.controllers.balance.steering import cell_at, cell_centre
from bclone.controllers.balance.terrain import terrain_of
from bclone.controllers.parameters import Params
from bclone.domains.balance.rollouts import Run
from bclone.physics.balance.board import PLAYING, Ball, Board, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.balance.twin import TwinWorld
from bclone.physics.compiled import kernel
from bclone.physics.vectors import Vector
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

#: The route that the built-in agents take by default.
USUAL_STYLE = Style(False, 1.0, True, False, 0.8, 5.0, 1.2)


class BoardView(NamedTuple):
    """What a policy sees. Each is an array of x and y."""

    position: Floats
    velocity: Floats
    #: The next point on the usual route.
    waypoint: Floats
    #: The policy's last action.
    tilt: Floats


def play_policy(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j, *, on_pymunk: bool) -> Run:
    from bclone.physics.balance.pymunk_world import PymunkWorld

    world, rng = PymunkWorld(level) if on_pymunk else TwinWorld(level), np.random.default_rng(ball.seed % 2**63)
    world.restore(ball)
    board, route = board_of(level), plan(terrain_of(level), USUAL_STYLE)
    positions, tilts = [ball.position], []
    while (sight := _look(board, route, ball))[0] == PLAYING:
        seen = np.array([ball.position, ball.velocity, sight[1], tilt]).view(float).reshape(4, 2)
        action = np.clip(agent.act(params, BoardView(*seen), rng), -1.0, 1.0)
        if action.shape != (2,):
            raise InputError(f"on the board an action is a tilt in x and y, and '{agent.name}' returned {action!r}.")
        tilt = complex(*action)
        ball = world.step(tilt)
        tilts.append(tilt)
        positions.append(ball.position)
    return Run(np.array(positions), np.array([*tilts, tilt]), sight[0])


@kernel
def _look(board: Board, route: Route, ball: Ball) -> tuple[int, Vector]:
    """In one call, since each call from Python costs more than the work."""
    return outcome(board, ball), cell_centre(board, waypoint(route, cell_at(board, ball.position)))
