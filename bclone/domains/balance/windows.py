"""Scoring candidates on short windows.

A shadow of the agent watches the whole recording, with its tilt replaced by the recorded one, which
rebuilds its memory. At the start of each window a copy of the shadow takes over and plays freely.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance import pilots
from bclone.controllers.balance.route import Route, plan, style_of
from bclone.controllers.balance.terrain import Terrain
from bclone.domains.balance.gaps import Measure, gap
from bclone.domains.balance.recordings import has_tilt
from bclone.domains.balance.rollouts import Vectors
from bclone.domains.balance.states import states_of
from bclone.domains.balance.whole_runs import opening
from bclone.physics.balance import twin
from bclone.physics.balance.board import RATE, Ball, Board
from bclone.physics.compiled import Record, inlined, kernel
from bclone.physics.dice import branch
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.trace import Floats, Trace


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
    #: One entry a run.
    first_tilts: Vectors
    has_tilt: NDArray[np.bool_]
    seeds: NDArray[np.int64]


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
        first_tilts=np.array([opening(trace, board)[2] for trace in traces]),
        has_tilt=np.array([has_tilt(trace) for trace in traces]),
        seeds=np.array(seeds, np.int64),
    )


def _thin(steps: NDArray[np.int64], seconds: float) -> NDArray[np.int64]:
    """The first of these steps in each stretch of `seconds`, and the last of all."""
    _, firsts = np.unique(steps // max(round(seconds * RATE), 1), return_index=True)
    return np.union1d(steps[firsts], steps[-1:])


@kernel
def score_windows(
    batch: Any, memories: Any, board: Board, terrain: Terrain, windows: Windows, measure: Measure
) -> Floats:
    """Shape (candidates, windows). `memories` has room for the shadow and its copy."""
    scores = np.empty((len(batch), len(windows.firsts)))
    route = plan(terrain, style_of(batch[0]))
    for candidate in range(len(batch)):
        params = batch[candidate]
        if candidate > 0 and style_of(params) != style_of(batch[candidate - 1]):
            route = plan(terrain, style_of(params))
        for window in range(len(windows.firsts)):
            run = windows.runs[window]
            if window == 0 or run != windows.runs[window - 1]:
                ball = _recorded_ball(board, windows, windows.firsts[window], windows.seeds[run])
                pilots.begin(params, memories[0], ball, windows.first_tilts[run])
            total = 0.0
            for repeat in range(measure.samples):
                memories[1] = memories[0]
                seed = branch(windows.seeds[run], repeat)
                total += _play(params, memories[1], board, route, windows, window, measure, seed)
            scores[candidate, window] = total / measure.samples
            _watch(params, memories[0], board, route, windows, window)
    return scores


@inlined
def _recorded_ball(board: Board, windows: Windows, step: int, seed: int) -> Ball:
    _, push = twin.collide(board, windows.positions[step], 0j, 0j)
    return Ball(windows.positions[step], windows.velocities[step] - push, push, step, seed)


@inlined
def _play(
    params: Record,
    memory: Record,
    board: Board,
    route: Route,
    windows: Windows,
    window: int,
    measure: Measure,
    seed: int,
) -> float:
    first = windows.firsts[window]
    ball = _recorded_ball(board, windows, first, seed)
    tilt = pilots.act(params, memory, board, route, ball.position)
    total, count = 0.0, 0
    for step in range(first + 1, windows.lasts[window] + 1):
        ball = twin.step(board, ball, tilt)
        tilt = pilots.act(params, memory, board, route, ball.position)
        if windows.compared[step]:
            # The last row of a run only repeats the tilt before it.
            ended = step == windows.lasts[window] and (
                window + 1 == len(windows.firsts) or windows.firsts[window + 1] != step
            )
            recorded_tilt = windows.tilts[step] if windows.has_tilt[windows.runs[window]] and not ended else tilt
            total += gap(measure, windows.positions[step], recorded_tilt, ball.position, tilt)
            count += 1
    return total / count


@inlined
def _watch(params: Record, memory: Record, board: Board, route: Route, windows: Windows, window: int) -> None:
    for step in range(windows.firsts[window], windows.lasts[window]):
        pilots.act(params, memory, board, route, windows.positions[step])
        if windows.has_tilt[windows.runs[window]]:
            pilots.follow(params, memory, windows.tilts[step])
