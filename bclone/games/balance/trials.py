"""Many runs of a clone on one level, with only their tallies kept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Batch, Clone
from bclone.core.play.win_rates import draws_for
from bclone.core.threads import ThreadPool
from bclone.games.balance.heat import blank_heat
from bclone.games.balance.rollouts import Rolled, roll_out, run_of, starts_of
from bclone.physics.balance.board import DT, WON, Board, board_of
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.rng import branches
from bclone.physics.compiler.vectors import Vector
from bclone.traces.trace import Floats

#: More are shared among threads.
_RUNS_A_PIECE = 4096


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


def joined(trials: Sequence[Trials]) -> Trials:
    """The runs of several players on one level."""
    outcomes, seconds, ends, lean, heat = zip(*trials, strict=True)
    return Trials(*map(np.concatenate, (outcomes, seconds, ends, lean)), sum(heat))  # type: ignore[call-arg]


def run_trials(clone: Clone, level: Level, runs: int, seed: int, barred: Vector = 0j) -> Trials:
    """Let the clone's draws take turns. `barred` is a direction in which the player cannot lean at all."""
    turns = np.arange(runs) % draws_for(clone, runs)
    return play_draws(clone.batches, (clone.first_turn(seed) + turns) % len(clone.draws), level, seed, barred)


def play_draws(
    batches: Sequence[Batch], players: NDArray[np.int64], level: Level, seed: int, barred: Vector = 0j
) -> Trials:
    """One run for each of the `players`, which are the places of draws in the batches."""
    runs, heat = len(players), blank_heat(level)
    trials = Trials(np.zeros(runs, np.int64), np.zeros(runs), np.zeros(runs, complex), np.zeros((runs, 4)), heat)
    in_order, pieces = players.argsort(kind="stable"), []
    for batch in batches:
        own = in_order[np.isin(players[in_order], batch.places)]
        rows = np.searchsorted(batch.places, players[own])
        pieces += [
            (batch, rows[n : n + _RUNS_A_PIECE], own[n : n + _RUNS_A_PIECE]) for n in range(0, len(own), _RUNS_A_PIECE)
        ]

    def play(piece: tuple[Batch, NDArray[np.int64], NDArray[np.int64]]) -> NDArray[np.int64]:
        batch, rows, own = piece
        used, candidates = np.unique(rows, return_inverse=True)
        starts = starts_of(candidates, branches(seed, own), level.centre(level.start))
        steps = np.zeros(heat.shape, np.int64)
        for done, rolled, _ in roll_out(batch.agent, level, batch.numbers[used], starts, barred=barred):
            _tally(board_of(level), rolled, own[done], trials, steps)
        return steps

    with ThreadPool(None) as threads:
        heat += DT * sum((threads.map if runs > _RUNS_A_PIECE else map)(play, pieces))
    return trials


@kernel
def _tally(board: Board, rolled: Rolled, numbers: NDArray[np.int64], trials: Trials, steps: NDArray[np.int64]) -> None:
    """`steps` counts those spent in each part of the board."""
    rows, columns = steps.shape
    per_metre = rows / (board.cells.shape[0] - 2) * board.cells_per_metre
    for index in range(len(numbers)):
        run, played, last = numbers[index], run_of(rolled, index), rolled.rows[index] - 1
        left = right = forward = back = 0.0
        for step in range(last):
            position, tilt = played.positions[step], played.tilts[step]
            left, right = left + max(-tilt.real, 0.0), right + max(tilt.real, 0.0)
            forward, back = forward + max(tilt.imag, 0.0), back + max(-tilt.imag, 0.0)
            row, column = int(rows / 2 - position.imag * per_metre), int(columns / 2 + position.real * per_metre)
            steps[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += 1
        for side, lean in enumerate((left, right, forward, back)):
            trials.lean[run, side] = lean * DT
        trials.outcomes[run], trials.seconds[run] = rolled.outcomes[index], last * DT
        trials.ends[run] = played.positions[last]
