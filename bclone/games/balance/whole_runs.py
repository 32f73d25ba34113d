"""Scoring candidates on whole runs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.core.contract.energy import energy
from bclone.core.contract.parts.outcomes import broken_off
from bclone.games.balance.gaps import Measure, gap
from bclone.games.balance.rollouts import Rolled, Starts, roll_out, run_of, starts_of
from bclone.physics.balance.board import RATE, Board, Run
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt
from bclone.physics.balance.states import states_of
from bclone.physics.compiler.compiled import kernel, outlined
from bclone.physics.compiler.rng import branches
from bclone.physics.compiler.vectors import Vector, Vectors, norm, scale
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
    broken_off: NDArray[np.bool_]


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
    recorded = Samples(*packed, bounds[:-1], bounds[1:] - 1)
    return Runs(recorded, position, velocity, tilt, np.array(seeds, np.int64), np.array(list(map(broken_off, traces))))


def replays(runs: Runs, candidates: int, plays: int) -> Starts:
    """From the start of each recording, in the order candidate, recording, play."""
    openings = (column[:, None] for column in (runs.first_positions, runs.first_velocities, runs.first_tilts))
    seeds = branches(runs.seeds[:, None], np.arange(plays))
    return starts_of(np.arange(candidates)[:, None, None], seeds, *openings)


def score_runs(agent: Agent, level: Level, runs: Runs, measure: Measure, batch: Floats) -> Floats:
    """Shape (candidates, runs)."""
    scores, count = np.empty(len(batch) * len(runs.seeds)), measure.samples
    for done, rolled, _ in roll_out(agent, level, batch, replays(runs, len(batch), count), count):
        _score(rolled, runs.recorded, runs.broken_off, measure, done.start // count, scores)
    return scores.reshape(len(batch), -1)


@kernel
def _score(
    rolled: Rolled, recorded: Samples, cut_short: NDArray[np.bool_], measure: Measure, first: int, scores: Floats
) -> None:
    plays = empty_samples(rolled, measure.samples)
    for group in range(len(rolled.rows) // measure.samples):
        run, to_recording, between_plays = (first + group) % len(recorded.firsts), 0.0, 0.0
        for play in range(measure.samples):
            keep_samples(run_of(rolled, group * measure.samples + play), plays, play)
            if cut_short[run]:  # Nothing is known of how the player would have gone on.
                last = plays.firsts[play] + recorded.lasts[run] - recorded.firsts[run]
                plays.lasts[play] = min(plays.lasts[play], last)
            to_recording += _distance(measure, recorded, run, plays, play, measure.strict)
            for earlier in range(play if measure.energy else 0):
                between_plays += _distance(measure, plays, earlier, plays, play, False)
        scores[first + group] = energy(to_recording, between_plays, measure.samples)


@kernel
def empty_samples(rolled: Rolled, count: int) -> Samples:
    room, firsts, lasts = rolled.room // _STRIDE + 2, np.empty(count, np.int64), np.empty(count, np.int64)
    for play in range(count):
        firsts[play] = play * room
    return Samples(np.empty(count * room, np.complex128), np.empty(count * room, np.complex128), firsts, lasts)


@outlined
def keep_samples(run: Run, into: Samples, play: int) -> None:
    rows = len(run.positions)
    idle = idle_steps(run.positions, rows)
    count = math.ceil((rows - 1 - idle) / _STRIDE - 1e-6) + 1
    for index in range(count):
        step, slot = min(idle + index * _STRIDE, rows - 1), into.firsts[play] + index
        into.positions[slot], into.tilts[slot] = between_rows(run.positions, step), between_rows(run.tilts, step)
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
