"""Find another game's physics from its recordings.

Away from walls, three rows and the tilt between them give one linear equation in the acceleration. With
that and the damping known, the stretches that hold a bounce give the restitution.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.core.recordings.door import Recordings, open_recordings
from bclone.games.balance.domain import Balance
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, RATE, Ball, Board, board_of
from bclone.physics.balance.level import Level
from bclone.physics.balance.placement import at_ramps
from bclone.physics.balance.recordings import TILT, level_of
from bclone.physics.balance.states import States, states_of
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces

_SPAN_STEPS = round(0.2 * RATE)
_LEAST_FLIGHTS, _LEAST_BOUNCES = 10, 5
_MOST_BOUNCES = 400
# Stretches with any row this many cells from a wall are not free flight, whatever the ball's size.
_CLEARANCE = 0.49


@dataclass(frozen=True)
class Calibration:
    """The physics that were found in another game's recordings.

    Attributes:
        level: The level with the physics that was found.
        acceleration: At full tilt, in m/s².
        bounces: Stretches that showed a bounce. With too few, restitution and ball size keep the level's values.
        miss: How far, in metres, the physics typically misplaces the ball 0.2 s ahead in free flight.
    """

    level: Level
    acceleration: float
    damping: float
    restitution: float
    ball_radius: float
    bounces: int
    miss: float
    warnings: list[str]


@dataclass(frozen=True)
class _Rows:
    """All recordings end to end, step by step, and the steps of rows about 0.2 s apart."""

    positions: Vectors
    tilts: Vectors
    #: Shape (stretches, 4): four such rows in a row, with no ramp between them.
    stretches: NDArray[np.int64]

    def shifted(self, lead: float) -> "_Rows":
        """With the tilt acting this many seconds sooner."""
        steps = np.arange(len(self.tilts))
        return replace(self, tilts=np.interp(steps + lead * RATE, steps, self.tilts))


def calibrate(traces: Traces | Recordings, level: Level | str | Path | None = None) -> Calibration:
    """Fit a level's acceleration, damping, restitution and ball size to recordings with tilt."""
    recordings = open_recordings(traces, Balance.name, level).prepared
    maze = level_of(recordings[0])
    for recording in recordings:
        recording.stack(TILT)
        if level_of(recording) != maze:
            raise recording.error("calibration takes recordings of one level, and this is of another.")
    rows = _rows([states_of(recording, board_of(maze)) for recording in recordings], maze)
    near = _near_walls(board_of(_with(maze, ball_radius=_CLEARANCE)), rows.positions).cumsum()
    first, middle, last = rows.stretches[:, :3].T
    free = near[last] == near[np.maximum(first - 1, 0)]
    if free.sum() < _LEAST_FLIGHTS:
        obstacles = "the walls and ramps" if maze.has_ramps else "the walls"
        raise InputError(f"the ball rolls clear of {obstacles} in only {free.sum()} stretches. Record more open play.")
    for _ in range(2):  # The tilt's angle bends the response a little, and is itself being found.
        maze, lead, miss = _fit_flight(maze, rows, rows.stretches[free])
    rows = rows.shifted(lead)
    # A bounce may lie in the later part of a stretch, while its first part gives the ball's velocity.
    maze, bounces = _fit_bounces(maze, rows, rows.stretches[near[middle] == near[np.maximum(first - 1, 0)]], miss)
    physics = maze.physics
    warnings = [] if bounces >= _LEAST_BOUNCES else ["Too few clear bounces: restitution and ball size are unchanged."]
    return Calibration(
        maze, physics.acceleration, physics.damping, physics.restitution, physics.ball_radius, bounces, miss, warnings
    )


def _with(level: Level, **physics: float) -> Level:
    return replace(level, physics=replace(level.physics, **physics))


def _rows(all_states: Sequence[States], level: Level) -> _Rows:
    stretches, offset = [np.empty((0, 4), np.int64)], 0
    for states in all_states:
        seen = np.flatnonzero(states.seen)
        chain = [np.arange(len(seen))]
        for _ in range(3):
            chain.append(np.searchsorted(seen, seen[np.minimum(chain[-1], len(seen) - 1)] + _SPAN_STEPS))
        stretches.append(offset + seen[np.column_stack(chain)[chain[-1] < len(seen)]])
        offset += len(states.seen)
    positions, tilts = (np.concatenate([getattr(s, name) for s in all_states]) for name in ("positions", "tilts"))
    found, climbed = np.vstack(stretches), np.concatenate([[0], at_ramps(positions, level).cumsum()])
    return _Rows(positions, tilts, found[climbed[found[:, -1] + 1] == climbed[found[:, 0]]])


def _flight(rows: _Rows, stretches: NDArray[np.int64], board: Board) -> tuple[Vectors, Vectors]:
    """With no walls: the velocity at each stretch's second row that its first two imply, and the miss at the third."""
    angles = rows.tilts * board.max_tilt_radians
    velocity = scipy.signal.lfilter(
        [0, DT], [1, -board.keep], board.pull * (np.sin(angles.real) + 1j * np.sin(angles.imag))
    )
    unexplained = rows.positions - np.concatenate([[0], np.cumsum(velocity[:-1])]) * DT
    first, middle, last = stretches[:, :3].T
    coasting = np.concatenate([[0], np.cumsum(board.keep ** np.arange((last - first).max()))]) * DT
    extra = (unexplained[middle] - unexplained[first]) / coasting[middle - first] * board.keep ** (middle - first)
    return velocity[middle] + extra, unexplained[last] - unexplained[middle] - extra * coasting[last - middle]


def _fit_flight(level: Level, rows: _Rows, stretches: NDArray[np.int64]) -> tuple[Level, float, float]:
    """The level, the tilt's lead and the typical miss. A log whose tilt is a frame off would look damped."""
    board, full = board_of(level), math.sin(math.radians(level.physics.max_tilt))

    def misses(guess: NDArray[np.float64]) -> NDArray[np.float64]:
        trial = board._replace(pull=guess[0] / full, keep=math.exp(-guess[1] * DT))
        return _flight(rows.shifted(guess[2]), stretches, trial)[1].view(np.float64)

    guess = np.array([level.physics.acceleration, 0.5, 0.001])
    for _ in range(3):  # Each pass tightens what counts as an outlier.
        typical = max(float(np.median(np.abs(misses(guess)))), 1e-9)
        guess = scipy.optimize.least_squares(
            misses, guess, bounds=((0, 0, -0.1), (np.inf, 50, 0.1)), loss="cauchy", f_scale=2 * typical
        ).x
    acceleration, damping, lead = guess.tolist()
    if acceleration < 0.01:
        raise InputError("the ball does not roll the way that the board tilts. Check the signs of the tilt columns.")
    physics = level.physics
    gravity = max(physics.gravity, acceleration / physics.rolling / math.sin(math.radians(45)))
    max_tilt = max(math.degrees(math.asin(acceleration / physics.rolling / gravity)), 0.1)
    found = _with(level, gravity=gravity, max_tilt=round(max_tilt, 4), damping=round(damping, 4))
    return found, lead, float(np.median(np.abs(misses(guess))))


def _fit_bounces(level: Level, rows: _Rows, stretches: NDArray[np.int64], miss: float) -> tuple[Level, int]:
    if len(stretches):
        velocities, misses = _flight(rows, stretches, board_of(level))
        bounced = np.flatnonzero(np.abs(misses) > max(10 * miss, 0.03 * level.cell))
        bounced = bounced[:: 1 + len(bounced) // _MOST_BOUNCES]
    if not len(stretches) or len(bounced) < _LEAST_BOUNCES:
        return level, len(bounced) if len(stretches) else 0

    def cost(radius: float, restitution: float) -> float:
        board = board_of(_with(level, ball_radius=radius, restitution=restitution))
        off = _replay_misses(board, rows.positions, rows.tilts, stretches[bounced], velocities[bounced])
        return float(np.log1p((off / (0.05 * level.cell)) ** 2).sum())

    grid = [(radius / 100, restitution / 50) for radius in range(5, 50) for restitution in range(51)]
    radius, restitution = min(grid, key=lambda pair: cost(*pair))
    return _with(level, ball_radius=radius, restitution=restitution), len(bounced)


@kernel
def _near_walls(board: Board, positions: Vectors) -> NDArray[np.bool_]:
    return np.array([twin.collide(board, position, 0j, 0j)[1] != 0 for position in positions])


@kernel
def _replay_misses(
    board: Board, positions: Vectors, tilts: Vectors, stretches: NDArray[np.int64], velocities: Vectors
) -> NDArray[np.float64]:
    """How far the twin is from each stretch's last two rows, from its second."""
    misses = np.zeros(len(stretches))
    for index in range(len(stretches)):
        _, start, third, end = stretches[index]
        ball = Ball(positions[start], velocities[index], 0j, 0, 0)
        for step in range(start + 1, end + 1):
            ball = twin.step(board, ball, tilts[step - 1])
            if step in (third, end):
                misses[index] += abs(ball.position - positions[step]) / 2
    return misses
