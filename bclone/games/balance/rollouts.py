"""Whole runs: an agent and a board in a closed loop, on either engine."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.route import Route, route_at
from bclone.controllers.balance.view import BOARD, act, look
from bclone.controllers.compiled_model import BLANK, LIVE, MEMORIES, compiled_model_of, model, per_model
from bclone.controllers.parameters import Params
from bclone.games.balance.atlas import Atlas, atlas_of, most_candidates, route_taken
from bclone.physics.balance import twin
from bclone.physics.balance.board import PLAYING, Ball, Board, Run, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import Record, inlined, kernel, outlined
from bclone.physics.compiler.lanes import WIDTH, across, count_lanes, own_copies, some, where
from bclone.physics.compiler.vectors import Vector, Vectors, dot, scale
from bclone.traces.trace import Floats

_ROWS_AT_ONCE = 2**19


class Starts(NamedTuple):
    """One entry for each run to play, in the order of the candidates who play them."""

    candidates: NDArray[np.int64]
    seeds: NDArray[np.int64]
    positions: Vectors
    velocities: Vectors
    tilts: Vectors


class Rolled(NamedTuple):
    """Some runs, with `room` rows for each. Those that were played side by side lie side by side, as `_slot` says."""

    positions: Vectors
    tilts: Vectors
    room: int
    #: One entry a run.
    rows: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    #: Their numbers in the atlas.
    candidates: NDArray[np.int64]


def starts_of(candidates: Any, seeds: Any, positions: Any, velocities: Any = 0j, tilts: Any = 0j) -> Starts:
    """From arrays that broadcast to one shape."""
    columns = np.broadcast_arrays(candidates, seeds, positions, velocities, tilts)
    kinds = (np.int64, np.int64, complex, complex, complex)
    return Starts(*(np.array(column, kind).ravel() for column, kind in zip(columns, kinds, strict=True)))


def roll_out(
    agent: Agent, level: Level, batch: Floats, starts: Starts, together: int = 1, barred: Vector = 0j
) -> Iterator[tuple[slice, Rolled, Atlas]]:
    """Play on the twin, a multiple of `together` runs at a time. Each result overwrites the one before it.

    Args:
        batch: The candidates' numbers.
        barred: A direction in which the player cannot lean at all.
    """
    compiled_model = compiled_model_of(agent, BOARD)
    board = board_of(level)
    most = most_candidates(agent, level)
    room = board.last_step + 1
    at_once = min(together * max(_ROWS_AT_ONCE // room // (together * WIDTH) * WIDTH, 1), len(starts.seeds))
    positions, tilts = np.empty((2, math.ceil(at_once / WIDTH) * WIDTH * room), complex)
    memories = compiled_model.memories()
    for lowest in range(0, len(batch), most):
        own = batch[lowest : lowest + most]
        params = compiled_model.params(own)
        atlas = atlas_of(agent, level, own)
        first, end = np.searchsorted(starts.candidates, (lowest, lowest + most)).tolist()
        for runs in (slice(each, min(each + at_once, end)) for each in range(first, end, at_once)):
            chosen = Starts(starts.candidates[runs] - lowest, *(column[runs] for column in starts[1:]))  # type: ignore[arg-type]
            rows, outcomes = np.empty((2, len(chosen.seeds)), np.int64)
            rolled = Rolled(positions, tilts, room, rows, outcomes, chosen.candidates)
            compiled_model.call(_roll_all, params, memories, board, atlas, chosen, complex(barred), rolled)
            yield runs, rolled, atlas


@inlined
def _slot(room: int, run: int, row: int) -> int:
    return (run // WIDTH * room + row) * WIDTH + run % WIDTH


@kernel
def run_of(rolled: Rolled, run: int) -> Run:
    own = slice(_slot(rolled.room, run, 0), _slot(rolled.room, run, rolled.rows[run]), WIDTH)
    return Run(rolled.positions[own], rolled.tilts[own], rolled.outcomes[run])


@per_model(inlined)
def begin_run(params: Record, memories: Any, board: Board, route: Route, ball: Ball, tilt: Vector) -> None:
    memories[LIVE] = memories[BLANK]
    model.begin(params, memories[LIVE], look(board, route, ball, tilt, 0))


@per_model(outlined)
def _roll_all(batch: Any, blank: Any, board: Board, atlas: Atlas, starts: Starts, barred: Vector, out: Rolled) -> None:
    lanes, count = model.lanes(), len(starts.seeds)
    memories = own_copies(lanes, blank, MEMORIES)
    for first in range(0, count, count_lanes(lanes)):
        # Spare lanes repeat the last run.
        run = min(first + lanes, count - 1)
        params, tilt = batch[starts.candidates[run]], starts.tilts[run]
        ball = Ball(starts.positions[run], starts.velocities[run], across(lanes, 0j), 0, int(starts.seeds[run]))
        route = route_at(atlas.routes, route_taken(atlas, starts.candidates[run], ball.seed))
        begin_run(params, memories, board, route, ball, tilt)
        state, last_row = across(lanes, PLAYING), across(lanes, 0)
        while some(state == PLAYING):
            playing = state == PLAYING
            # A lane whose run is over plays on until all are, but what it then writes does not count.
            state, last_row = where(playing, outcome(board, ball), state), where(playing, ball.step, last_row)
            going_on = state == PLAYING
            if some(going_on):
                tilt = where(going_on, act(params, memories[LIVE], board, route, ball, tilt, ball.step), tilt)
            if barred:
                tilt -= scale(barred, max(dot(tilt, barred), 0.0))
            row = _slot(out.room, first, ball.step) + lanes
            out.positions[row], out.tilts[row] = ball.position, tilt
            ball = twin.step(board, ball, tilt)
        out.rows[run], out.outcomes[run] = last_row + 1, state


def play_many(agent: Agent, batch: Floats, level: Level, starts: Starts) -> Iterator[Run]:
    for _, rolled, _ in roll_out(agent, level, batch, starts):
        for run in range(len(rolled.rows)):
            positions, tilts, state = run_of(rolled, run)
            yield Run(positions.copy(), tilts.copy(), state)


def play_fast(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    starts = starts_of(0, ball.seed, ball.position, ball.velocity, tilt)
    return next(play_many(agent, agent.space.numbers(params)[None], level, starts))


def play_pymunk(agent: Agent, params: Params, level: Level, ball: Ball, tilt: Vector = 0j) -> Run:
    from bclone.physics.balance.pymunk_world import PymunkWorld

    compiled_model = compiled_model_of(agent, BOARD)
    numbers = agent.space.numbers(params)[None]
    board = board_of(level)
    atlas = atlas_of(agent, level, numbers)
    record = compiled_model.params(numbers)[0]
    route = atlas.routes._replace(first=route_taken(atlas, 0, ball.seed))
    world = PymunkWorld(level)
    memories = compiled_model.memories()
    world.restore(ball)
    compiled_model.call(begin_run, record, memories, board, route, ball, tilt)
    positions, tilts, memory = [ball.position], [], memories[LIVE]
    while outcome(board, ball) == PLAYING:
        tilt = compiled_model.call(act, record, memory, board, route, ball, tilt, ball.step)
        ball = world.step(tilt)
        tilts.append(tilt)
        positions.append(ball.position)
    return Run(np.array(positions), np.array([*tilts, tilt]), outcome(board, ball))


ENGINES = {"pymunk": play_pymunk, "fast": play_fast}
