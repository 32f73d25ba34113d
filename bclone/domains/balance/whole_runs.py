"""Scoring candidates on whole runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.route import plan, style_of
from bclone.controllers.balance.terrain import Terrain
from bclone.domains.balance.gaps import Measure, gap
from bclone.domains.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt
from bclone.domains.balance.rollouts import Run, Vectors, roll
from bclone.domains.balance.states import states_of
from bclone.physics.balance.board import RATE, Ball, Board
from bclone.physics.compiled import inlined, kernel
from bclone.physics.dice import branch
from bclone.physics.vectors import Vector, norm
from bclone.traces.distances import SAMPLE_SECONDS, last_idle_row, sample
from bclone.traces.trace import Floats, Trace

_STRIDE = round(SAMPLE_SECONDS * RATE)


class Runs(NamedTuple):
    """Recordings on one level, sampled every 0.1 s and laid end to end."""

    positions: Vectors
    tilts: Vectors
    #: Run n is `bounds[n]:bounds[n + 1]`.
    bounds: NDArray[np.int64]
    first_positions: Vectors
    first_velocities: Vectors
    first_tilts: Vectors
    seeds: NDArray[np.int64]


def sample_after_idle(trace: Trace, columns: Sequence[str]) -> Floats:
    return sample(trace, columns, last_idle_row(trace.stack(BALL), IDLE_RADIUS))


def opening(trace: Trace, board: Board) -> tuple[Vector, Vector, Vector]:
    """The position, velocity and tilt that a clone of this run starts with."""
    states = states_of(trace, board)
    # A run that begins at rest begins level: its first tilt is already the player's doing.
    rolling = abs(states.velocities[0]) > 0.1 * board.top_speed
    position = complex(states.positions[0])
    return (position, complex(states.velocities[0]), complex(states.tilts[0])) if rolling else (position, 0j, 0j)


def pack_runs(traces: Sequence[Trace], board: Board, seeds: Sequence[int]) -> Runs:
    positions = [sample_after_idle(trace, BALL) @ [1, 1j] for trace in traces]
    tilts = [
        sample_after_idle(trace, TILT) @ [1, 1j] if has_tilt(trace) else np.zeros_like(path)
        for trace, path in zip(traces, positions, strict=True)
    ]
    bounds = np.cumsum([0, *map(len, positions)], dtype=np.int64)
    position, velocity, tilt = np.array([opening(trace, board) for trace in traces]).T.copy()
    packed = np.concatenate(positions, dtype=complex), np.concatenate(tilts, dtype=complex)
    return Runs(*packed, bounds, position, velocity, tilt, np.array(seeds, np.int64))


@kernel
def score_runs(batch: Any, memories: Any, board: Board, terrain: Terrain, runs: Runs, measure: Measure) -> Floats:
    """Shape (candidates, runs)."""
    scores = np.empty((len(batch), len(runs.seeds)))
    out = Run(np.empty(board.last_step + 1, np.complex128), np.empty(board.last_step + 1, np.complex128), 0)
    route = plan(terrain, style_of(batch[0]))
    for candidate in range(len(batch)):
        params = batch[candidate]
        if candidate > 0 and style_of(params) != style_of(batch[candidate - 1]):
            route = plan(terrain, style_of(params))
        for run in range(len(runs.seeds)):
            total = 0.0
            for repeat in range(measure.samples):
                seed = branch(runs.seeds[run], repeat)
                ball = Ball(runs.first_positions[run], runs.first_velocities[run], 0j, 0, seed)
                rows, _ = roll(params, memories[0], board, route, ball, runs.first_tilts[run], out)
                total += _distance(measure, runs, run, out, rows)
            scores[candidate, run] = total / measure.samples
    return scores


@inlined
def _distance(measure: Measure, runs: Runs, run: int, played: Run, rows: int) -> float:
    idle = 0
    for row in range(rows):
        if norm(played.positions[row] - played.positions[0]) > IDLE_RADIUS:
            idle = row - 1
            break
    first, last = runs.bounds[run], runs.bounds[run + 1] - 1
    count = max(last - first, (rows - 1 - idle + _STRIDE - 1) // _STRIDE) + 1
    total = 0.0
    for index in range(count):
        theirs, ours = min(first + index, last), min(idle + index * _STRIDE, rows - 1)
        total += gap(measure, runs.positions[theirs], runs.tilts[theirs], played.positions[ours], played.tilts[ours])
    return float(total / (last - first + 1 if measure.strict else count))
