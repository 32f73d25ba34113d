"""Many runs of a clone on one level, with only their tallies kept."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.fine_terrain import terrain_for
from bclone.controllers.balance.route import Route, route_settings
from bclone.controllers.balance.terrain import Terrain
from bclone.controllers.balance.view import BOARD, act
from bclone.controllers.pilots import LIVE, per_model, pilot_of
from bclone.domains.balance.choices import routes_for, wanders
from bclone.domains.balance.rollouts import begin_run
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, PLAYING, WON, Ball, Board, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiled import Record, kernel, outlined
from bclone.physics.dice import branch
from bclone.physics.vectors import Vector, dot, scale
from bclone.traces.trace import Floats

_HEAT_SIDE = 96


class Trials(NamedTuple):
    """One entry a run. Run n is played by draw n modulo their number."""

    outcomes: NDArray[np.int64]
    seconds: Floats
    ends: NDArray[np.complex128]
    #: Tilt times seconds to the left, right, forward and back; shape (runs, 4).
    lean: Floats
    #: Seconds that all runs spent in each part of the board, in the shape of its grid but finer.
    heat: Floats

    @property
    def wins(self) -> NDArray[np.bool_]:
        return self.outcomes == WON

    @property
    def demand(self) -> Floats:
        """Each direction's share of the lean."""
        return self.lean.sum(axis=0) / max(self.lean.sum(), 1e-12)


class Team(NamedTuple):
    """The draws of one model."""

    agent: Agent
    #: Shape (draws, parameters).
    numbers: Floats
    #: Their places among the draws of all models.
    places: NDArray[np.int64]


def run_trials(level: Level, teams: Sequence[Team], runs: int, seed: int, barred: Vector = 0j) -> Trials:
    """`barred` is a direction in which the player cannot lean at all."""
    fineness = max(_HEAT_SIDE // max(level.grid.shape), 1)
    heat = np.zeros(np.multiply(level.grid.shape, fineness))
    trials = Trials(np.zeros(runs, np.int64), np.zeros(runs), np.zeros(runs, complex), np.zeros((runs, 4)), heat)
    draws = sum(len(team.places) for team in teams)
    course = level.centre(level.start), seed, barred, trials
    for agent, numbers, places in teams:
        pilot, settings = pilot_of(agent, BOARD), route_settings(agent.space, numbers)
        pilot.call(
            _play_all,
            pilot.params(numbers),
            settings,
            pilot.memories(),
            places,
            draws,
            board_of(level),
            terrain_for(agent, level),
            *course,
        )
    return trials


@per_model(kernel)
def _play_all(
    batch: Any,
    settings: Any,
    memories: Any,
    places: NDArray[np.int64],
    draws: int,
    board: Board,
    terrain: Terrain,
    start: Vector,
    seed: int,
    barred: Vector,
    trials: Trials,
) -> None:
    for draw in range(len(places)):
        routes = routes_for(settings[draw], terrain)
        for run in range(places[draw], len(trials.outcomes), draws):
            ball = Ball(start, 0j, 0j, 0, branch(seed, run))
            route = routes.other if wanders(settings[draw], ball.seed) else routes.usual
            _play(batch[draw], memories, board, route, ball, barred, trials, run)


@per_model(outlined)
def _play(
    params: Record, memories: Any, board: Board, route: Route, ball: Ball, barred: Vector, trials: Trials, run: int
) -> None:
    rows, columns = trials.heat.shape
    per_metre = rows / (board.cells.shape[0] - 2) * board.cells_per_metre
    begin_run(params, memories, board, route, ball, 0j)
    memory, tilt = memories[LIVE], 0j
    while outcome(board, ball) == PLAYING:
        tilt = act(params, memory, board, route, ball, tilt, ball.step)
        tilt -= scale(barred, max(dot(tilt, barred), 0.0))
        trials.lean[run, int(tilt.real > 0)] += abs(tilt.real) * DT
        trials.lean[run, 2 + int(tilt.imag < 0)] += abs(tilt.imag) * DT
        row, column = int(rows / 2 - ball.position.imag * per_metre), int(columns / 2 + ball.position.real * per_metre)
        trials.heat[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += DT
        ball = twin.step(board, ball, tilt)
    trials.outcomes[run], trials.seconds[run], trials.ends[run] = outcome(board, ball), ball.step * DT, ball.position
