"""Find another game's physics from its recordings.

Away from walls, three rows and the tilt between them give one linear equation in the acceleration. With
that and the damping known, the stretches that hold a bounce give the restitution.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
import scipy

from bclone.core.recordings.door import Recordings, open_recordings
from bclone.games.balance.flights import Rows, flight, replay_misses, rows_of
from bclone.physics.balance.board import DT, RATE, board_of
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.recordings import TILT, level_of
from bclone.physics.balance.states import states_of
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces
from bclone.traces.trace import Floats, Trace

LEAST_BOUNCES = 5
#: Begins the warning about runs that need a calibration, which is no news to whoever asks for one.
OTHER_PHYSICS = "The ball does not move by its level's physics"

_LEAST_FLIGHTS = 10
_MOST_BOUNCES = 400
_MOST_LEVELS, _MOST_SECONDS = 8, 900
# Stretches with any row this many cells from a wall are not free flight, whatever the ball's size.
_CLEARANCE = 0.49
_MOST_LEAD, _MOST_LAG = 0.3, 1.0
# A lag counts if it is longer than a step, and takes this much off the miss.
_LAG_GAIN = 0.8


@dataclass(frozen=True)
class Calibration:
    """The physics that were found in another game's recordings.

    Attributes:
        level: The first level, with the physics that was found.
        acceleration: At full tilt, in m/s².
        bounces: Stretches that showed a bounce. With too few, restitution and ball size keep the level's values.
        miss: How far, in metres, the physics typically misplaces the ball 0.2 s ahead in free flight.
        lead: How many seconds late the tilt was logged.
        lag: The time constant with which the board follows the logged tilt, or 0.
    """

    level: Level
    acceleration: float
    damping: float
    restitution: float
    ball_radius: float
    bounces: int
    miss: float
    warnings: list[str]
    lead: float = 0.0
    lag: float = 0.0


def calibrate(traces: Traces | Recordings, level: Level | str | Path | None = None) -> Calibration:
    """Fit one acceleration, damping, restitution and ball size to recordings with tilt, on one level or many."""
    return calibrate_runs(open_uncalibrated(traces, level).prepared)


def open_uncalibrated(
    traces: Traces | Recordings, level: Level | str | Path | None, skip_bad: bool = False
) -> Recordings:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", OTHER_PHYSICS, InputWarning)
        return open_recordings(traces, "balance", level, skip_bad=skip_bad)


def calibrate_runs(runs: Sequence[Trace], clearance: float = _CLEARANCE) -> Calibration:
    """The same for runs that carry their levels. The ball is free wherever it is `clearance` cells from the walls."""
    for run in runs:
        run.stack(TILT)
    every = [rows_of([states_of(run, board_of(maze)) for run in own], maze) for maze, own in _sample(runs).items()]
    free = [rows.clear(clearance, 2) for rows in every]
    if (count := sum(len(rows.stretches) for rows in free)) < _LEAST_FLIGHTS:
        obstacles = "the walls and ramps" if any(rows.level.has_ramps for rows in every) else "the walls"
        raise InputError(f"the ball rolls clear of {obstacles} in only {count} stretches. Record more open play.")
    maze = level_of(runs[0])
    physics, timing, miss = _fit_flight(maze.physics, free, [0.001])
    lagging = _fit_flight(physics, free, [timing[0] / 2, 0.05])
    if lagging[2] < _LAG_GAIN * miss and lagging[1][1] > DT:
        physics, timing, miss = lagging
    # The tilt's angle bends the response a little, and is itself being found.
    physics, timing, miss = _fit_flight(physics, free, timing)
    lead, lag = (*timing, 0.0)[:2]
    # A bounce may lie in the later part of a stretch, while its first part gives the ball's velocity.
    physics, bounces = _fit_bounces(physics, [rows.retimed(lead, lag).clear(clearance, 1) for rows in every], miss)
    notes = [] if bounces >= LEAST_BOUNCES else ["Too few clear bounces: restitution and ball size are unchanged."]
    found = physics.acceleration, physics.damping, physics.restitution, physics.ball_radius
    return Calibration(replace(maze, physics=physics), *found, bounces, miss, notes, lead, lag)


def with_acceleration(physics: Physics, acceleration: float) -> Physics:
    gravity = max(physics.gravity, acceleration / physics.rolling / math.sin(math.radians(45)))
    max_tilt = max(math.degrees(math.asin(acceleration / physics.rolling / gravity)), 0.1)
    return replace(physics, gravity=gravity, max_tilt=round(max_tilt, 4))


def _sample(runs: Sequence[Trace]) -> dict[Level, list[Trace]]:
    """Runs from all over the most played levels. More would only take longer."""
    levels = defaultdict(list)
    for run in runs:
        levels[level_of(run)].append(run)
    most = sorted(levels, key=lambda level: -len(levels[level]))[:_MOST_LEVELS]
    stride = math.ceil(sum(run.seconds for level in most for run in levels[level]) / _MOST_SECONDS)
    return {level: levels[level][::stride] for level in most}


def _fit_flight(physics: Physics, free: list[Rows], timing: list[float]) -> tuple[Physics, list[float], float]:
    """The physics, the tilt's lead and perhaps its lag, and the typical miss. A tilt a frame off would look damped."""
    angle = math.radians(physics.max_tilt)
    boards = [board_of(rows.level)._replace(max_tilt_radians=angle) for rows in free]

    def misses(guess: Floats) -> Floats:
        pull, keep, (lead, lag) = guess[0] / math.sin(angle), math.exp(-guess[1] * DT), (*guess[2:], 0.0)[:2]
        trials = zip(free, (board._replace(pull=pull, keep=keep) for board in boards), strict=True)
        return np.concatenate([flight(rows.retimed(lead, lag), board)[1] for rows, board in trials]).view(np.float64)

    guess = np.array([physics.acceleration, 0.5, *timing])
    bounds = np.array([(0, 0, -_MOST_LEAD, 0), (np.inf, 50, _MOST_LEAD, _MOST_LAG)])[:, : len(guess)]
    for _ in range(3):  # Each pass tightens what counts as an outlier.
        typical = max(float(np.median(np.abs(misses(guess)))), 1e-9)
        guess = scipy.optimize.least_squares(
            misses, guess, bounds=tuple(bounds), loss="cauchy", f_scale=2 * typical, ftol=1e-5, max_nfev=30
        ).x
    acceleration, damping, *timing = guess.tolist()
    if acceleration < 0.01:
        raise InputError("the ball does not roll the way that the board tilts. Check the signs of the tilt columns.")
    found = replace(with_acceleration(physics, acceleration), damping=round(damping, 4))
    return found, timing, float(np.median(np.abs(misses(guess))))


def _fit_bounces(physics: Physics, every: list[Rows], miss: float) -> tuple[Physics, int]:
    trials = []
    for rows in every:
        board = board_of(replace(rows.level, physics=replace(physics, cell=rows.level.cell)))
        velocities, misses = flight(rows, board)
        bounced = np.flatnonzero(np.abs(misses) > max(10 * miss, 0.03 * board.cell))
        bounced = bounced[:: 1 + len(bounced) * len(every) // _MOST_BOUNCES]
        trials.append((board, (rows.positions, rows.tilts, rows.stretches[bounced], velocities[bounced])))
    if (count := sum(len(rows[2]) for _, rows in trials)) < LEAST_BOUNCES:
        return physics, count

    def cost(pair: tuple[int, int]) -> float:
        total = 0.0
        for board, rows in trials:
            radius = pair[0] / 100 * board.cell
            trial = board._replace(
                radius=radius, slop=0.01 * radius, top_speed=0.8 * radius * RATE, restitution=pair[1] / 50
            )
            total += float(np.log1p((replay_misses(trial, *rows) / (0.05 * board.cell)) ** 2).sum())
        return total

    radius, bounce = min(product(range(6, 50, 2), range(0, 51, 5)), key=cost)
    near = product(range(max(radius - 3, 5), min(radius + 4, 50)), range(max(bounce - 5, 0), min(bounce + 6, 51)))
    radius, bounce = min(near, key=cost)
    return replace(physics, ball_radius=radius / 100, restitution=bounce / 50), count
