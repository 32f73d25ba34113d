"""What a model sees of the board, and what it may do there."""

import cmath
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.balance.route import Route, waypoint_cell
from bclone.controllers.balance.steering import cell_centre
from bclone.controllers.compiled_model import Interface, model, per_model
from bclone.physics.balance.board import DT, Ball, Board, cell_at
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.compiler.vectors import Vector, clip
from bclone.traces.trace import Floats

_NOISE_STREAM, _CHANCE_STREAM = -4, -5


class View(NamedTuple):
    """What a controller sees; docs/models.md describes it."""

    position: Vector
    velocity: Vector
    #: The tilt of the step before.
    tilt: Vector
    time: float
    step: int
    noise: Vector
    chance: float
    seed: int
    board: Board
    route: Route


class BoardView(NamedTuple):
    """What a policy sees. Each is an array of x and y."""

    position: Floats
    velocity: Floats
    #: The next point on the route.
    waypoint: Floats
    #: The tilt of the step before.
    tilt: Floats


@per_model(inlined)
def look(board: Board, route: Route, ball: Ball, tilt: Vector, step: int) -> View:
    """`step` counts from the start of the run. Compiled code leaves out the work for what its model never reads.

    A view holds arrays without counting references to them, so only `inlined` and `outlined` code may ask for one.
    """
    noise, chance = jitter(branch(ball.seed, _NOISE_STREAM), step), uniform(branch(ball.seed, _CHANCE_STREAM), step)
    return View(ball.position, ball.velocity, tilt, step * DT, step, noise, chance, ball.seed, board, route)


@per_model(inlined)
def act(params: Record, memory: Record, board: Board, route: Route, ball: Ball, tilt: Vector, step: int) -> Vector:
    return clip(complex(model.step(params, memory, look(board, route, ball, tilt, step))), 1.0, 1.0)


@inlined
def waypoint(view: View, position: Vector) -> Vector:
    """For a controller on the board: the point to head for from `position`, on the player's route to the goal."""
    return cell_centre(view.board, waypoint_cell(view.route, cell_at(view.board, position)))


def _as_tilt(action: Any) -> Vector:
    if not isinstance(action, complex):
        x, y = action
        action = complex(x, y)
    if not cmath.isfinite(action):
        raise ValueError
    return action


def _observation(view: View) -> BoardView:
    seen = np.array([view.position, view.velocity, waypoint(view, view.position), view.tilt], complex)
    return BoardView(*seen.view(float).reshape(4, 2))


BOARD = Interface(_as_tilt, "a tilt in x and y, such as complex(x, y)", _observation)
