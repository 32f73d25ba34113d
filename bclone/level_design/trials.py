"""Many runs of a clone on one level, with only their tallies kept."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance import pilots
from bclone.controllers.balance.route import Route
from bclone.controllers.balance.terrain import Terrain, terrain_of
from bclone.domains.balance.choices import routes_for, wanders
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, PLAYING, WON, Ball, Board, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiled import Record, kernel, outlined
from bclone.physics.dice import branch
from bclone.physics.vectors import Vector, dot, scale
from bclone.traces.trace import Floats

#: Shape (parameter sets,), with named fields.
Records = np.ndarray[Any, np.dtype[np.void]]

_HEAT_SIDE = 96


class Trials(NamedTuple):
    """One entry a run. Run n uses the parameter set n modulo their number."""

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


def run_trials(level: Level, records: Records, memory: Records, runs: int, seed: int, barred: Vector = 0j) -> Trials:
    """`barred` is a direction in which the player cannot lean at all."""
    fineness = max(_HEAT_SIDE // max(level.grid.shape), 1)
    heat = np.zeros(np.multiply(level.grid.shape, fineness))
    trials = Trials(np.zeros(runs, np.int64), np.zeros(runs), np.zeros(runs, complex), np.zeros((runs, 4)), heat)
    start = level.centre(level.start)
    _play_all(records, memory.copy(), board_of(level), terrain_of(level), start, seed, barred, trials)
    return trials


@kernel
def _play_all(
    records: Any, memory: Any, board: Board, terrain: Terrain, start: Vector, seed: int, barred: Vector, trials: Trials
) -> None:
    for draw in range(min(len(records), len(trials.outcomes))):
        routes = routes_for(records[draw], terrain)
        for run in range(draw, len(trials.outcomes), len(records)):
            ball = Ball(start, 0j, 0j, 0, branch(seed, run))
            route = routes.other if wanders(records[draw], ball.seed) else routes.usual
            _play(records[draw], memory[0], board, route, ball, barred, trials, run)


@outlined
def _play(
    params: Record, memory: Record, board: Board, route: Route, ball: Ball, barred: Vector, trials: Trials, run: int
) -> None:
    rows, columns = trials.heat.shape
    per_metre = rows / (board.cells.shape[0] - 2) * board.cells_per_metre
    pilots.begin(params, memory, board, ball, 0j)
    while outcome(board, ball) == PLAYING:
        tilt = pilots.act(params, memory, board, route, ball.position)
        tilt -= scale(barred, max(dot(tilt, barred), 0.0))
        trials.lean[run, int(tilt.real > 0)] += abs(tilt.real) * DT
        trials.lean[run, 2 + int(tilt.imag < 0)] += abs(tilt.imag) * DT
        row, column = int(rows / 2 - ball.position.imag * per_metre), int(columns / 2 + ball.position.real * per_metre)
        trials.heat[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += DT
        ball = twin.step(board, ball, tilt)
    trials.outcomes[run], trials.seconds[run], trials.ends[run] = outcome(board, ball), ball.step * DT, ball.position
