"""Scoring candidates on short windows.

A shadow of the agent watches the whole recording, with its tilt replaced by the recorded one, which
rebuilds its memory. At the start of each window a copy of the shadow takes over and plays freely.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.route import Route, route_at
from bclone.controllers.balance.view import BOARD, act, look
from bclone.controllers.compiled_model import LIVE, MEMORIES, SHADOW, compiled_model_of, model, per_model
from bclone.core.contract.energy import energy
from bclone.games.balance.atlas import Atlas, atlas_of, most_candidates, wandered
from bclone.games.balance.gaps import Measure, gap
from bclone.games.balance.rollouts import begin_run
from bclone.games.balance.whole_runs import opening
from bclone.physics.balance import twin
from bclone.physics.balance.board import RATE, Ball, Board, ball_across, board_of
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import has_tilt
from bclone.physics.balance.states import states_of
from bclone.physics.compiler.compiled import Record, inlined, kernel, outlined
from bclone.physics.compiler.lanes import WIDTH, across, count_lanes, own_copies, where
from bclone.physics.compiler.rng import branch
from bclone.physics.compiler.vectors import Vector, Vectors
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.trace import Floats, Trace

# Explaining a run as a detour costs a little, so that the way taken most often becomes the usual route.
_DETOUR = 1.003


class Windows(NamedTuple):
    """Recordings on one level, step by step and laid end to end."""

    positions: Vectors
    velocities: Vectors
    tilts: Vectors
    #: What walls add to the next move. It is not part of the velocity.
    pushes: Vectors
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
    """Room for each sample, step of a window and lane, in that order."""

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
    positions = np.concatenate([states.positions for states in all_states])
    pushes = _pushes(board, positions)
    return Windows(
        positions=positions,
        velocities=np.concatenate([states.velocities for states in all_states]) - pushes,
        pushes=pushes,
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


@kernel
def _pushes(board: Board, positions: Vectors) -> Vectors:
    pushes = np.empty(len(positions), np.complex128)
    for step in range(len(positions)):
        pushes[step] = twin.collide(board, positions[step], 0j, 0j)[1]
    return pushes


def score_windows(agent: Agent, level: Level, windows: Windows, measure: Measure, batch: Floats) -> Floats:
    """Shape (candidates, windows)."""
    compiled_model = compiled_model_of(agent, BOARD)
    board = board_of(level)
    most = most_candidates(agent, level)
    scores = np.empty((len(batch), len(windows.firsts)))
    plays = _Plays(*np.empty((2, measure.samples * windows.longest * WIDTH), complex))
    for own in (slice(first, first + most) for first in range(0, len(batch), most)):
        atlas = atlas_of(agent, level, batch[own])
        given = board, atlas, _routes_followed(board, atlas, windows), windows, measure, plays
        compiled_model.call(
            _score_all, compiled_model.params(batch[own]), compiled_model.memories(), *given, scores[own].reshape(-1)
        )
    return scores


@kernel
def _routes_followed(board: Board, atlas: Atlas, windows: Windows) -> NDArray[np.int64]:
    """For each candidate and recording, where the route that the recording took begins in the atlas."""
    runs = len(windows.seeds)
    followed = np.empty(len(atlas.usual) * runs, np.int64)
    for place in range(len(followed)):
        candidate, run = place // runs, place % runs
        first, end = windows.firsts[windows.run_bounds[run]], windows.lasts[windows.run_bounds[run + 1] - 1]
        if candidate > 0 and atlas.usual[candidate] == atlas.usual[candidate - 1]:
            followed[place] = followed[place - runs]
        elif wandered(board, atlas, candidate, windows.positions, first, end):
            followed[place] = atlas.other[candidate]
        else:
            followed[place] = atlas.usual[candidate]
    return followed


@per_model(outlined)
def _score_all(
    batch: Any,
    blank: Any,
    board: Board,
    atlas: Atlas,
    followed: NDArray[np.int64],
    windows: Windows,
    measure: Measure,
    plays: _Plays,
    scores: Floats,
) -> None:
    """Each lane has a candidate, and spare lanes repeat the last."""
    lanes = model.lanes()
    memories = own_copies(lanes, blank, MEMORIES)
    for lowest in range(0, len(batch), count_lanes(lanes)):
        candidate = min(lowest + lanes, len(batch) - 1)
        params = batch[candidate]
        for run in range(len(windows.seeds)):
            first, end = windows.run_bounds[run], windows.run_bounds[run + 1]
            route = route_at(atlas.routes, followed[candidate * len(windows.seeds) + run])
            penalty = where(route.first == atlas.usual[candidate], 1.0, _DETOUR)
            tilt = across(lanes, windows.first_tilts[run])
            ball = _recorded_ball(lanes, windows, windows.firsts[first], windows.seeds[run])
            begin_run(params, memories, board, route, ball, tilt)
            memories[SHADOW] = memories[LIVE]
            for window in range(first, end):
                for play in range(measure.samples):
                    memories[LIVE] = memories[SHADOW]
                    _play(params, memories[LIVE], board, route, windows, window, tilt, plays, play)
                score = _score(lanes, measure, windows, window, plays)
                scores[candidate * len(windows.firsts) + window] = score * penalty
                tilt = _watch(params, memories[SHADOW], board, route, windows, window, tilt)


@inlined
def _recorded_ball(lanes: int, windows: Windows, step: int, seed: int) -> Ball:
    return ball_across(lanes, Ball(windows.positions[step], windows.velocities[step], windows.pushes[step], step, seed))


@inlined
def _slot(lanes: int, windows: Windows, play: int, offset: int) -> int:
    return (play * windows.longest + offset) * WIDTH + lanes


@per_model(inlined)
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
    lanes, first, last, run = model.lanes(), windows.firsts[window], windows.lasts[window], windows.runs[window]
    ball, start = _recorded_ball(lanes, windows, first, branch(windows.seeds[run], play)), _start(windows, run)
    model.fork(params, memory, look(board, route, ball, tilt, first - start))
    for step in range(first, last + 1):
        tilt = act(params, memory, board, route, ball, tilt, step - start)
        if windows.compared[step] and step > first:
            slot = _slot(lanes, windows, play, step - first)
            plays.positions[slot], plays.tilts[slot] = ball.position, tilt
        if step < last:
            ball = twin.step(board, ball, tilt)


@inlined
def _score(lanes: int, measure: Measure, windows: Windows, window: int, plays: _Plays) -> float:
    first, run = windows.firsts[window], windows.runs[window]
    to_recording = between_plays = across(lanes, 0.0)
    count = 0
    for step in range(first + 1, windows.lasts[window] + 1):
        if not windows.compared[step]:
            continue
        count += 1
        # The last row of a run only repeats the tilt before it.
        tilt_known = windows.has_tilt[run] and step < windows.lasts[windows.run_bounds[run + 1] - 1]
        recorded_ball, recorded_tilt = across(lanes, windows.positions[step]), across(lanes, windows.tilts[step])
        for play in range(measure.samples):
            slot = _slot(lanes, windows, play, step - first)
            ball, tilt = plays.positions[slot], plays.tilts[slot]
            to_recording += gap(measure, ball, tilt, recorded_ball, recorded_tilt if tilt_known else tilt)
            for other in range(play if measure.energy else 0):
                slot = _slot(lanes, windows, other, step - first)
                between_plays += gap(
                    measure, ball, tilt, plays.positions[slot], plays.tilts[slot] if tilt_known else tilt
                )
    return energy(to_recording, between_plays, measure.samples) / count


@per_model(inlined)
def _watch(
    params: Record, memory: Record, board: Board, route: Route, windows: Windows, window: int, tilt: Vector
) -> Vector:
    """Returns the last tilt: the recorded one, or the shadow's own if the recording has none."""
    lanes, run = model.lanes(), windows.runs[window]
    for step in range(windows.firsts[window], windows.lasts[window]):
        ball, elapsed = _recorded_ball(lanes, windows, step, windows.seeds[run]), step - _start(windows, run)
        if windows.has_tilt[run]:
            model.watch(params, memory, look(board, route, ball, tilt, elapsed), across(lanes, windows.tilts[step]))
            tilt = across(lanes, windows.tilts[step])
        else:
            tilt = act(params, memory, board, route, ball, tilt, elapsed)
    return tilt


@inlined
def _start(windows: Windows, run: int) -> int:
    return int(windows.firsts[windows.run_bounds[run]])
