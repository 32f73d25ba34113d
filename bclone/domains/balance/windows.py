"""Scoring candidates on short windows.

A shadow of the agent watches the whole recording, with its tilt replaced by the recorded one, which
rebuilds its memory. At the start of each window a copy of the shadow takes over and plays freely.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.route import Route
from bclone.controllers.balance.terrain import Terrain
from bclone.controllers.balance.view import act, look
from bclone.controllers.pilots import LIVE, SHADOW, model, per_model
from bclone.domains.balance.choices import routes_for, same_routes, wandered
from bclone.domains.balance.gaps import Measure, gap
from bclone.domains.balance.rollouts import begin_run
from bclone.domains.balance.whole_runs import opening
from bclone.domains.energy import energy
from bclone.physics.balance import twin
from bclone.physics.balance.board import RATE, Ball, Board
from bclone.physics.balance.recordings import has_tilt
from bclone.physics.balance.states import states_of
from bclone.physics.compiled import Record, inlined, kernel, outlined
from bclone.physics.dice import branch
from bclone.physics.vectors import Vector, Vectors
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.trace import Floats, Trace

# Explaining a run as a detour costs a little, so that the way taken most often becomes the usual route.
_DETOUR = 1.003


class Windows(NamedTuple):
    """Recordings on one level, step by step and laid end to end."""

    positions: Vectors
    velocities: Vectors
    tilts: Vectors
    #: True at the steps where play is compared with the recording.
    compared: NDArray[np.bool_]
    #: One entry a window: its first and last step, and its run.
    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]
    runs: NDArray[np.int64]
    #: The most steps in a window.
    longest: int
    #: The windows of run n are `run_bounds[n]:run_bounds[n + 1]`.
    run_bounds: NDArray[np.int64]
    #: One entry a run.
    first_tilts: Vectors
    has_tilt: NDArray[np.bool_]
    seeds: NDArray[np.int64]


class _Plays(NamedTuple):
    """Shape (samples, steps of a window)."""

    positions: Vectors
    tilts: Vectors


def pack_windows(traces: Sequence[Trace], board: Board, seeds: Sequence[int], seconds: float) -> Windows:
    all_states = [states_of(trace, board) for trace in traces]
    offsets = np.cumsum([0, *(len(states.seen) for states in all_states)])
    compared = np.zeros(offsets[-1], bool)
    edges = []
    for states, offset in zip(all_states, offsets, strict=False):
        marks = _thin(np.flatnonzero(states.seen), min(SAMPLE_SECONDS, seconds))
        compared[offset + marks] = True
        edges.append(offset + _thin(marks, seconds))
    return Windows(
        positions=np.concatenate([states.positions for states in all_states]),
        velocities=np.concatenate([states.velocities for states in all_states]),
        tilts=np.concatenate([states.tilts for states in all_states]),
        compared=compared,
        firsts=np.concatenate([steps[:-1] for steps in edges]),
        lasts=np.concatenate([steps[1:] for steps in edges]),
        runs=np.repeat(np.arange(len(traces)), [len(steps) - 1 for steps in edges]),
        longest=int(max(np.diff(steps).max() for steps in edges)) + 1,
        run_bounds=np.cumsum([0, *(len(steps) - 1 for steps in edges)], dtype=np.int64),
        first_tilts=np.array([opening(trace, board)[2] for trace in traces]),
        has_tilt=np.array([has_tilt(trace) for trace in traces]),
        seeds=np.array(seeds, np.int64),
    )


def _thin(steps: NDArray[np.int64], seconds: float) -> NDArray[np.int64]:
    """The first of these steps in each stretch of `seconds`, and the last of all."""
    _, firsts = np.unique(steps // max(round(seconds * RATE), 1), return_index=True)
    return np.union1d(steps[firsts], steps[-1:])


@per_model(kernel)
def score_windows(
    batch: Any, settings: Any, memories: Any, board: Board, terrain: Terrain, windows: Windows, measure: Measure
) -> Floats:
    """Shape (candidates, windows)."""
    scores = np.empty((len(batch), len(windows.firsts)))
    shape = measure.samples, windows.longest
    plays = _Plays(np.empty(shape, np.complex128), np.empty(shape, np.complex128))
    routes = routes_for(settings[0], terrain)
    for candidate in range(len(batch)):
        params = batch[candidate]
        if candidate > 0 and not same_routes(settings[candidate], settings[candidate - 1]):
            routes = routes_for(settings[candidate], terrain)
        for run in range(len(windows.seeds)):
            first, end = windows.run_bounds[run], windows.run_bounds[run + 1]
            took_other = wandered(board, routes, windows.positions, windows.firsts[first], windows.lasts[end - 1])
            route = routes.other if took_other else routes.usual
            ball = _recorded_ball(board, windows, windows.firsts[first], windows.seeds[run])
            tilt = windows.first_tilts[run]
            begin_run(params, memories, board, route, ball, tilt)
            memories[SHADOW] = memories[LIVE]
            for window in range(first, end):
                for play in range(measure.samples):
                    memories[LIVE] = memories[SHADOW]
                    _play(params, memories[LIVE], board, route, windows, window, tilt, plays, play)
                scores[candidate, window] = _score(measure, windows, window, plays) * (_DETOUR if took_other else 1.0)
                tilt = _watch(params, memories[SHADOW], board, route, windows, window, tilt)
    return scores


@inlined
def _recorded_ball(board: Board, windows: Windows, step: int, seed: int) -> Ball:
    _, push = twin.collide(board, windows.positions[step], 0j, 0j)
    return Ball(windows.positions[step], windows.velocities[step] - push, push, step, seed)


@per_model(outlined)
def _play(
    params: Record,
    memory: Record,
    board: Board,
    route: Route,
    windows: Windows,
    window: int,
    tilt: Vector,
    plays: _Plays,
    play: int,
) -> None:
    first, run = windows.firsts[window], windows.runs[window]
    ball = _recorded_ball(board, windows, first, branch(windows.seeds[run], play))
    elapsed = first - windows.firsts[windows.run_bounds[run]]
    model.fork(params, memory, look(board, route, ball, tilt, elapsed))
    for offset in range(windows.lasts[window] - first + 1):
        tilt = act(params, memory, board, route, ball, tilt, elapsed + offset)
        plays.positions[play, offset], plays.tilts[play, offset] = ball.position, tilt
        ball = twin.step(board, ball, tilt)


@outlined
def _score(measure: Measure, windows: Windows, window: int, plays: _Plays) -> float:
    first, run = windows.firsts[window], windows.runs[window]
    to_recording = between_plays = 0.0
    count = 0
    for step in range(first + 1, windows.lasts[window] + 1):
        if not windows.compared[step]:
            continue
        count += 1
        # The last row of a run only repeats the tilt before it.
        tilt_known = windows.has_tilt[run] and step < windows.lasts[windows.run_bounds[run + 1] - 1]
        for play in range(measure.samples):
            ball, tilt = plays.positions[play, step - first], plays.tilts[play, step - first]
            to_recording += gap(
                measure, ball, tilt, windows.positions[step], windows.tilts[step] if tilt_known else tilt
            )
            for other in range(play if measure.energy else 0):
                other_tilt = plays.tilts[other, step - first] if tilt_known else tilt
                between_plays += gap(measure, ball, tilt, plays.positions[other, step - first], other_tilt)
    return energy(to_recording, between_plays, measure.samples) / count


@per_model(outlined)
def _watch(
    params: Record, memory: Record, board: Board, route: Route, windows: Windows, window: int, tilt: Vector
) -> Vector:
    """Returns the last tilt: the recorded one, or the shadow's own if the recording has none."""
    run = windows.runs[window]
    start = windows.firsts[windows.run_bounds[run]]
    for step in range(windows.firsts[window], windows.lasts[window]):
        ball = _recorded_ball(board, windows, step, windows.seeds[run])
        if windows.has_tilt[run]:
            model.watch(params, memory, look(board, route, ball, tilt, step - start), windows.tilts[step])
            tilt = windows.tilts[step]
        else:
            tilt = act(params, memory, board, route, ball, tilt, step - start)
    return tilt
