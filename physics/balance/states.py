"""A recording at any rate, turned into the state of the game at every step."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.board import DT, RATE, Board
from bclone.physics.balance.filters import leaky_sums, resampled, smoothed
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.distances import idle_end, jitter_of
from bclone.traces.trace import Floats, Trace

# A ball leaves the idle radius within this long of the first real lean.
_LEAD_IN_SECONDS = 1.0
_CLEAN_JITTER = 5e-5
_SMOOTHING_STEPS, _TILT_SMOOTHING_STEPS = 13, 7


class States(NamedTuple):
    """One entry a step, from the end of the idle start."""

    positions: Vectors
    #: What moves the ball to its next position, which includes any push out of a wall.
    velocities: Vectors
    #: Zero throughout if the recording has no tilt.
    tilts: Vectors
    #: True at the step nearest to each recorded row; the others are interpolated.
    seen: NDArray[np.bool_]


_known: WeakKeyDictionary[Trace, tuple[Board, States]] = WeakKeyDictionary()


def states_of(trace: Trace, board: Board) -> States:
    """Every stage and check of a fit asks again, so the arrays are shared and must not be changed."""
    known = _known.get(trace)
    if known is None or known[0] is not board:
        known = _known[trace] = board, _reconstruct(trace, board)
    return known[1]


def _reconstruct(trace: Trace, board: Board) -> States:
    first = _first_row(trace)
    times = trace.t[first:] - trace.t[first]
    ball = trace.stack(BALL)[first:]
    steps = np.arange(max(int(times[-1] * RATE + 1e-6), 1) + 1) / RATE
    positions = resampled(times, ball, steps)
    tilts = np.zeros(len(steps), complex)
    if has_tilt(trace):
        tilts = np.interp(steps, times, _complex(trace.stack(TILT)[first:].clip(-1, 1)))
    nearest = np.minimum(np.rint(times * RATE).astype(int), len(steps) - 1)
    seen = np.zeros(len(steps), bool)
    seen[nearest] = True
    velocities = np.pad(np.diff(positions) * RATE, (0, 1), "edge").astype(complex)
    if np.median(np.diff(times)) > 2.5 * DT:
        if has_tilt(trace):
            rows = np.flatnonzero(seen)
            velocities[rows] = _coarse_velocities(rows, positions[rows], tilts, board)
    elif len(times) > _SMOOTHING_STEPS and len(steps) > _SMOOTHING_STEPS and jitter_of(ball) > _CLEAN_JITTER:
        # Differences of a noisy sensor would look like a wild player.
        positions = smoothed(positions, _SMOOTHING_STEPS)
        velocities = np.pad(np.diff(positions) * RATE, (0, 1), "edge").astype(complex)
        tilts = smoothed(tilts, _TILT_SMOOTHING_STEPS)
    return States(positions, velocities, tilts, seen)


def _first_row(trace: Trace) -> int:
    """Where play begins: after rows in which nothing changes, and shortly before the ball rolls off."""
    changing = trace.stack(BALL + TILT if has_tilt(trace) else BALL)
    # A tilt reaches the ball's position two steps later.
    frozen = max(int((changing != changing[0]).any(axis=1).argmax()) - (1 if has_tilt(trace) else 2), 0)
    rolls_off = idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS)
    return min(max(frozen, int(np.searchsorted(trace.t, rolls_off - _LEAD_IN_SECONDS))), len(trace) - 2)


def _coarse_velocities(rows: NDArray[np.int64], positions: Vectors, tilts: Vectors, board: Board) -> Vectors:
    """The velocity at each row of a coarse recording.

    With the tilt known, two rows fix the velocity all the way between them, unless the ball bounced there.
    A bounce shows as a mismatch at both ends of its interval, so each row trusts its quieter side.
    """
    slope = board.pull * (
        np.sin(tilts.real * board.max_tilt_radians) + 1j * np.sin(tilts.imag * board.max_tilt_radians)
    )
    free_velocity = leaky_sums(slope, DT, board.keep)[:-1]
    free_position = np.concatenate([[0], np.cumsum(free_velocity[:-1])]) * DT
    spans = np.diff(rows)
    coasting = DT * (spans if board.keep == 1 else (1 - board.keep**spans) / (1 - board.keep))
    extra = (np.diff(positions) - np.diff(free_position[rows])) / coasting
    leaving, arriving = free_velocity[rows[:-1]] + extra, free_velocity[rows[1:]] + extra * board.keep**spans
    forward, backward = np.append(leaving, arriving[-1]), np.insert(arriving, 0, leaving[0])

    def quieter(ahead: Floats, behind: Floats) -> Floats:
        mismatch = np.pad(np.abs(ahead - behind), 1)
        return np.where(mismatch[2:] <= mismatch[:-2], ahead, behind)

    return np.asarray(quieter(forward.real, backward.real) + 1j * quieter(forward.imag, backward.imag))


def _complex(pairs: Floats) -> Vectors:
    return np.asarray(pairs[:, 0] + 1j * pairs[:, 1])
