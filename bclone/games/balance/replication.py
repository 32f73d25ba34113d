"""The statistics of recordings, and of plays under the same conditions, seen through the same sensor."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.terrain import Terrain, terrain_of
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.parts.outcomes import broken_off
from bclone.games.balance.rollouts import Rolled, roll_out, run_of, starts_of
from bclone.games.balance.run_statistics import STATISTICS, Sampled, measure
from bclone.games.balance.whole_runs import between_rows, idle_steps, opening
from bclone.physics.balance.board import DT, RATE, WON, Board, Run, board_of
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt, level_of, won
from bclone.physics.compiler.compiled import inlined, kernel, outlined
from bclone.physics.compiler.rng import branch, branches, jitter
from bclone.physics.compiler.vectors import Vector, Vectors, scale
from bclone.traces.distances import idle_end
from bclone.traces.trace import Floats, Trace

_SHORTEST_INTERVAL = 0.04
_SENSOR_STREAM = -7
_COUNT = len(STATISTICS)


class _Sensor(NamedTuple):
    #: Seconds between the recording's rows, and between the samples that are measured.
    row_interval: float
    interval: float
    position_noise: float
    #: After the idle start. A play ends where its recording was broken off.
    most_seconds: float


def measure_recording(trace: Trace) -> Floats:
    level, interval = level_of(trace), _interval(trace)
    times = np.arange(idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS), trace.t[-1] + 1e-9, interval)
    times = trace.t[-1] - (times - times[0])[::-1]
    positions = np.interp(times, trace.t, trace.stack(BALL) @ [1, 1j])
    tilts = np.interp(times, trace.t, trace.stack(TILT) @ [1, 1j]) if has_tilt(trace) else positions * np.nan
    lost = np.nan if broken_off(trace) else float(not won(trace))
    values = np.empty(_COUNT)
    measure(board_of(level), terrain_of(level), Sampled(positions, tilts, len(times), interval, lost), values)
    return values


def build_replicator(agent: Agent, recordings: Sequence[Trace]) -> Replicator:
    by_level: dict[Level, list[int]] = defaultdict(list)
    for index, trace in enumerate(recordings):
        by_level[level_of(trace)].append(index)
    openings = np.array([opening(trace, board_of(level_of(trace))) for trace in recordings])
    sensors = np.array([_sensor(trace) for trace in recordings])

    def replicate(batch: Floats, seeds: Sequence[int]) -> Floats:
        values = np.empty((len(batch), len(recordings), _COUNT))
        for level, runs in by_level.items():
            candidates, own = np.arange(len(batch))[:, None], np.empty((len(batch) * len(runs), _COUNT))
            starts = starts_of(candidates, branches(np.array(seeds)[candidates], runs), *openings[runs].T)
            seen_by = np.tile(sensors[runs], (len(batch), 1))
            for done, rolled, _ in roll_out(agent, level, batch, starts):
                _measure_all(board_of(level), terrain_of(level), rolled, seen_by[done], starts.seeds[done], own[done])
            values[:, runs] = own.reshape(len(batch), len(runs), _COUNT)
        return values

    return replicate


def _sensor(trace: Trace) -> _Sensor:
    most = trace.t[-1] - idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS) if broken_off(trace) else np.inf
    return _Sensor(trace.seconds / (len(trace) - 1), _interval(trace), _position_noise(trace), most)


def _interval(trace: Trace) -> float:
    return max(trace.seconds / (len(trace) - 1), _SHORTEST_INTERVAL)


def _position_noise(trace: Trace) -> float:
    """From how far each row lies off the line between its neighbours. Coarse rows show only the ball's own turns."""
    if len(trace) < 20 or _interval(trace) > 1.5 * _SHORTEST_INTERVAL:
        return 0.0
    ball, share = trace.stack(BALL), ((trace.t[1:-1] - trace.t[:-2]) / (trace.t[2:] - trace.t[:-2]))[:, None]
    residuals = ball[1:-1] - (1 - share) * ball[:-2] - share * ball[2:]
    return float(1.48 * np.median(np.abs(residuals)) / np.sqrt(1.5))


@kernel
def _measure_all(
    board: Board, terrain: Terrain, rolled: Rolled, sensors: Floats, seeds: NDArray[np.int64], values: Floats
) -> None:
    room = int(rolled.room * DT / _SHORTEST_INTERVAL) + 2
    positions, tilts = np.empty(room, np.complex128), np.empty(room, np.complex128)
    for index in range(len(seeds)):
        run, sensor = (
            run_of(rolled, index),
            _Sensor(sensors[index, 0], sensors[index, 1], sensors[index, 2], sensors[index, 3]),
        )
        count = _record(run, len(run.positions), sensor, branch(seeds[index], _SENSOR_STREAM), positions, tilts)
        measure(
            board, terrain, Sampled(positions, tilts, count, sensor.interval, 1.0 - (run.outcome == WON)), values[index]
        )


@outlined
def _record(run: Run, rows: int, given: _Sensor, seed: int, positions: Vectors, tilts: Vectors) -> int:
    """Samples that end on the last step, so that a fall is among them. Returns their number."""
    idle = idle_steps(run.positions, rows)
    rows = int(min(rows, idle + given.most_seconds * RATE + 2))
    count = int((rows - 1 - idle) * DT / given.interval) + 1
    for index in range(count):
        rows_before_end = (count - 1 - index) * given.interval / given.row_interval
        positions[index] = _sensed(run.positions, rows, rows_before_end, given.row_interval, given.position_noise, seed)
        tilts[index] = _sensed(run.tilts, rows, rows_before_end, given.row_interval, 0.0, seed)
    return count


@inlined
def _sensed(
    values: Vectors, steps: int, rows_before_end: float, row_interval: float, noise: float, seed: int
) -> Vector:
    """Between the two rows that the sensor would have logged."""
    row, total = int(rows_before_end), 0j
    for own, share in ((row, 1 - (rows_before_end - row)), (row + 1, rows_before_end - row)):
        if share:
            logged = between_rows(values, max(steps - 1 - own * row_interval * RATE, 0.0))
            total += scale(logged + scale(jitter(seed, own), noise) if noise else logged, share)
    return total
