"""The statistics of recordings, and of plays under the same conditions, seen through the same sensor."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.fine_terrain import terrain_for
from bclone.controllers.balance.route import route_settings
from bclone.controllers.balance.terrain import Terrain, terrain_of
from bclone.controllers.balance.view import BOARD
from bclone.controllers.pilots import per_model, pilot_of
from bclone.domains.balance.choices import routes_for, same_routes, wanders
from bclone.domains.balance.rollouts import empty_run, roll
from bclone.domains.balance.statistics import STATISTICS, Sampled, measure
from bclone.domains.balance.whole_runs import between_rows, idle_steps, opening
from bclone.domains.parts.checking import Replicator
from bclone.domains.parts.statistics import broken_off
from bclone.physics.balance.board import DT, RATE, WON, Ball, Board, Run, board_of
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt, level_of, won
from bclone.physics.compiled import inlined, kernel, outlined
from bclone.physics.dice import branch, jitter
from bclone.physics.vectors import Vector, Vectors, scale
from bclone.traces.distances import idle_end
from bclone.traces.trace import Floats, Trace

_SHORTEST_INTERVAL = 0.04
_SENSOR_DICE = -7
_COUNT = len(STATISTICS)


class _Conditions(NamedTuple):
    position: Vector
    velocity: Vector
    tilt: Vector
    #: Seconds between the recording's rows, and between the samples that are measured.
    row_interval: float
    interval: float
    position_noise: float
    #: After the idle start. A play ends where its recording was broken off.
    most_seconds: float
    run: int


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
    pilot, calls = pilot_of(agent, BOARD), []
    for index, trace in enumerate(recordings):
        board, terrain = board_of(level_of(trace)), terrain_of(level_of(trace))
        rows = trace.seconds / (len(trace) - 1)
        most = trace.t[-1] - idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS) if broken_off(trace) else np.inf
        calls.append(
            (
                board,
                terrain,
                terrain_for(agent, level_of(trace)),
                _Conditions(*opening(trace, board), rows, _interval(trace), _position_noise(trace), most, index),
            )
        )

    def replicate(batch: Floats, seeds: Sequence[int]) -> Floats:
        shared = pilot.params(batch), route_settings(agent.space, batch), pilot.memories(), np.array(seeds, np.int64)
        return np.stack([pilot.call(_replicate, *shared, *arguments) for arguments in calls], axis=1)

    return replicate


def _interval(trace: Trace) -> float:
    return max(trace.seconds / (len(trace) - 1), _SHORTEST_INTERVAL)


def _position_noise(trace: Trace) -> float:
    """From how far each row lies off the line between its neighbours. Coarse rows show only the ball's own turns."""
    if len(trace) < 20 or _interval(trace) > 1.5 * _SHORTEST_INTERVAL:
        return 0.0
    ball, share = trace.stack(BALL), ((trace.t[1:-1] - trace.t[:-2]) / (trace.t[2:] - trace.t[:-2]))[:, None]
    residuals = ball[1:-1] - (1 - share) * ball[:-2] - share * ball[2:]
    return float(1.48 * np.median(np.abs(residuals)) / np.sqrt(1.5))


@per_model(kernel)
def _replicate(
    batch: Any,
    settings: Any,
    memories: Any,
    seeds: NDArray[np.int64],
    board: Board,
    terrain: Terrain,
    own_terrain: Terrain,
    given: _Conditions,
) -> Floats:
    values, out = np.empty((len(batch), _COUNT)), empty_run(board)
    room = int(board.last_step * DT / given.interval) + 2
    positions, tilts = np.empty(room, np.complex128), np.empty(room, np.complex128)
    routes = routes_for(settings[0], own_terrain)
    for candidate in range(len(batch)):
        if candidate > 0 and not same_routes(settings[candidate], settings[candidate - 1]):
            routes = routes_for(settings[candidate], own_terrain)
        seed = branch(seeds[candidate], given.run)
        route = routes.other if wanders(settings[candidate], seed) else routes.usual
        ball = Ball(given.position, given.velocity, 0j, 0, seed)
        rows, outcome = roll(batch[candidate], memories, board, route, ball, given.tilt, out)
        count = _record(out, rows, given, branch(seed, _SENSOR_DICE), positions, tilts)
        measure(
            board, terrain, Sampled(positions, tilts, count, given.interval, 1.0 - (outcome == WON)), values[candidate]
        )
    return values


@outlined
def _record(run: Run, rows: int, given: _Conditions, seed: int, positions: Vectors, tilts: Vectors) -> int:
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
        logged = between_rows(values, max(steps - 1 - own * row_interval * RATE, 0.0)) + scale(jitter(seed, own), noise)
        total += scale(logged, share)
    return total
