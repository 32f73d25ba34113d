"""Scoring candidates on whole runs."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.detour import Routes
from bclone.controllers.balance.terrain import Terrain
from bclone.controllers.pilots import per_model
from bclone.domains.balance.choices import routes_for, same_routes, wanders
from bclone.domains.balance.gaps import Measure, gap
from bclone.domains.balance.rollouts import empty_run, roll
from bclone.domains.energy import energy
from bclone.physics.balance.board import RATE, Ball, Board, Run
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt
from bclone.physics.balance.states import states_of
from bclone.physics.compiled import Record, kernel, outlined
from bclone.physics.dice import branch
from bclone.physics.vectors import Vector, Vectors, norm, scale
from bclone.traces.distances import GONE_RADII, SAMPLE_SECONDS, idle_end, sample
from bclone.traces.trace import Floats, Trace

_STRIDE = round(SAMPLE_SECONDS * RATE)


class Samples(NamedTuple):
    """Runs sampled every 0.1 s and laid end to end, with the first and the last row of each."""

    positions: Vectors
    tilts: Vectors
    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]


class Runs(NamedTuple):
    """Recordings on one level, and how each begins."""

    recorded: Samples
    first_positions: Vectors
    first_velocities: Vectors
    first_tilts: Vectors
    seeds: NDArray[np.int64]


def sample_after_idle(trace: Trace, columns: Sequence[str]) -> Floats:
    return sample(trace, columns, idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS))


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
    return Runs(Samples(*packed, bounds[:-1], bounds[1:] - 1), position, velocity, tilt, np.array(seeds, np.int64))


@per_model(kernel)
def score_runs(
    batch: Any, settings: Any, memories: Any, board: Board, terrain: Terrain, runs: Runs, measure: Measure
) -> Floats:
    """Shape (candidates, runs)."""
    scores = np.empty((len(batch), len(runs.seeds)))
    out, plays = empty_run(board), empty_samples(board, measure.samples)
    routes = routes_for(settings[0], terrain)
    for candidate in range(len(batch)):
        if candidate > 0 and not same_routes(settings[candidate], settings[candidate - 1]):
            routes = routes_for(settings[candidate], terrain)
        for run in range(len(runs.seeds)):
            to_recording = between_plays = 0.0
            for play in range(measure.samples):
                replay(batch[candidate], settings[candidate], memories, board, routes, runs, run, play, out, plays)
                to_recording += _distance(measure, runs.recorded, run, plays, play, measure.strict)
                for earlier in range(play if measure.energy else 0):
                    between_plays += _distance(measure, plays, earlier, plays, play, False)
            scores[candidate, run] = energy(to_recording, between_plays, measure.samples)
    return scores


@kernel
def empty_samples(board: Board, count: int) -> Samples:
    room = board.last_step // _STRIDE + 2
    firsts = np.arange(count) * room
    return Samples(np.empty(count * room, np.complex128), np.empty(count * room, np.complex128), firsts, firsts.copy())


@per_model(kernel)
def replay(
    params: Record,
    settings: Record,
    memories: Any,
    board: Board,
    routes: Routes,
    runs: Runs,
    run: int,
    play: int,
    out: Run,
    into: Samples,
) -> int:
    """Play from the start of a recording, keep the samples as number `play` of `into`, and return the outcome."""
    seed = branch(runs.seeds[run], play)
    ball = Ball(runs.first_positions[run], runs.first_velocities[run], 0j, 0, seed)
    route = routes.other if wanders(settings, seed) else routes.usual
    rows, outcome = roll(params, memories, board, route, ball, runs.first_tilts[run], out)
    _keep_samples(out, rows, into, play)
    return outcome


@outlined
def _keep_samples(out: Run, rows: int, into: Samples, play: int) -> None:
    idle = idle_steps(out.positions, rows)
    count = math.ceil((rows - 1 - idle) / _STRIDE - 1e-6) + 1
    for index in range(count):
        step, slot = min(idle + index * _STRIDE, rows - 1), into.firsts[play] + index
        into.positions[slot], into.tilts[slot] = between_rows(out.positions, step), between_rows(out.tilts, step)
    into.lasts[play] = into.firsts[play] + count - 1


@outlined
def idle_steps(positions: Vectors, rows: int) -> float:
    """`idle_end` for a run without jitter, in steps."""
    idle, previous = 0.0, 0.0
    for row in range(1, rows):
        away = norm(positions[row] - positions[0])
        if previous <= IDLE_RADIUS < away:
            idle = row - (away - IDLE_RADIUS) / (away - previous)
        if away > GONE_RADII * IDLE_RADIUS:
            return idle
        previous = away
    return 0.0


@outlined
def between_rows(values: Vectors, step: float) -> Vector:
    row = int(step)
    return values[row] + scale(values[row + 1] - values[row], step - row) if step > row else values[row]


@outlined
def _distance(measure: Measure, a: Samples, in_a: int, b: Samples, in_b: int, strict: bool) -> float:
    length_a, length_b = a.lasts[in_a] - a.firsts[in_a] + 1, b.lasts[in_b] - b.firsts[in_b] + 1
    total = 0.0
    for index in range(max(length_a, length_b)):
        row_a, row_b = min(a.firsts[in_a] + index, a.lasts[in_a]), min(b.firsts[in_b] + index, b.lasts[in_b])
        total += gap(measure, a.positions[row_a], a.tilts[row_a], b.positions[row_b], b.tilts[row_b])
    return total / (length_a if strict else max(length_a, length_b))
