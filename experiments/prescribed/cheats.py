"""Can a prescribed level be won with 85% of its lean, or with a shorter hold? Players try, and so does an optimizer."""

import math
from functools import partial
from itertools import cycle, product
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

import bclone
from bclone.controllers.balance.route import USUAL_STYLE, Route, plan, waypoint_cell
from bclone.controllers.balance.steering import cell_centre
from bclone.controllers.balance.terrain import terrain_of
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.games.balance.repetitions import Movement
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, PLAYING, WON, Ball, Board, ball_at_start, board_of, cell_at, outcome
from bclone.physics.balance.level import FLOOR, RAMPS, Level
from bclone.physics.balance.ramps import ROUNDING, Ramp, heading_of, ramps_of
from bclone.physics.compiler.compiled import inlined, kernel
from bclone.physics.compiler.vectors import Vector, Vectors, clip, dot, norm, scale
from bclone.traces.trace import Floats

_PRESCRIPTIONS, _CAP = 40, 0.85
#: A scripted player's pace in m/s, the seconds for which it backs away from a ramp, and its lean into the side walls.
_TACTICS = list(product((0.15, 0.3, 0.6, 1.2), (0.0, 0.5, 1.2), (0.0, -1.0, 1.0)))
#: The optimizer chooses where the ball starts and how fast, and this many tilts, which take turns in a loop.
_TILTS, _GENERATIONS, _STARTING_CELLS = 10, 40, 2.5


def run(setup: Setup) -> Result:
    directions = list(zip(range(2 if setup.quick else _PRESCRIPTIONS), cycle(list(RAMPS)[::-1]), strict=False))
    rows = [_try(setup.seed, *each, setup.quick) for each in setup.each(directions, "cheating")]
    summary = {
        "capped runs won": f"{sum(row['capped wins'] for row in rows)} of {len(rows) * len(_TACTICS)}",
        "levels that the same players win with the whole lean": f"{sum(row['full wins'] > 0 for row in rows)}",
        "furthest up a ramp that the optimizer gets when capped, as a share": max(row["furthest up"] for row in rows),
        "its shortest hold with any tilt, over the prescribed one": min(row["shortest hold"] for row in rows),
    }
    return Result(rows, summary)


def _try(seed: int, index: int, direction: str, quick: bool) -> dict[str, Any]:
    rng = stream(seed, "prescription", index)
    lean, hold = round(rng.uniform(0.1, 1), 2), round(math.exp(rng.uniform(math.log(0.5), math.log(10))), 1)
    repeats = int(rng.integers(1, 5))
    level = bclone.coach(train=direction, lean=lean, hold=hold, repeats=repeats, seed=seed + index).level
    board, route, uphill = board_of(level), plan(terrain_of(level), USUAL_STYLE), heading_of(direction)

    def wins(cap: float) -> int:
        return sum(_wins(board, route, ball_at_start(level, seed), uphill, cap, *tactic) for tactic in _TACTICS)

    search = partial(_search, level, ramps_of(level)[0], Movement(direction, lean, hold), 3 if quick else _GENERATIONS)
    return {
        "direction": direction,
        "lean": lean,
        "hold": hold,
        "repeats": repeats,
        "capped wins": wins(_CAP * lean),
        "full wins": wins(lean),
        "furthest up": -search(_CAP * lean, rng),
        "shortest hold": search(math.inf, rng) / hold,
    }


@inlined
def _capped(tilt: Vector, uphill: Vector, cap: float) -> Vector:
    # Twice, since cutting a diagonal's tilt off at the full one can raise it again.
    within = clip(tilt - scale(uphill, max(dot(tilt, uphill) - cap, 0.0)), 1.0, 1.0)
    return within - scale(uphill, max(dot(within, uphill) - cap, 0.0))


@kernel
def _wins(
    board: Board, route: Route, ball: Ball, uphill: Vector, cap: float, pace: float, run_up: float, aside: float
) -> bool:
    backing_until = -1
    while outcome(board, ball) == PLAYING:
        cell = cell_at(board, ball.position)
        way = cell_centre(board, waypoint_cell(route, cell)) - ball.position
        tilt = scale(scale(way, pace / (norm(way) + 1e-9)) - ball.velocity, 4.0)
        if board.uphill[cell] != 0:
            tilt = uphill * complex(2, aside)
            backing_until = ball.step + int(run_up / DT) if dot(ball.velocity, uphill) < 0 else -1
        if ball.step < backing_until:
            tilt = -uphill
        ball = twin.step(board, ball, _capped(tilt, uphill, cap))
    return outcome(board, ball) == WON


def _search(level: Level, ramp: Ramp, asked: Movement, generations: int, cap: float, rng: np.random.Generator) -> float:
    """Differential evolution. With a cap it gives minus the share climbed, and without one the least hold."""
    board, own_cells = board_of(level), np.pad(ramp.cells, 1).ravel()
    centres = np.array([level.centre((column, row)) for row, column in np.argwhere(ramp.cells)])
    heights, half = (centres / ramp.uphill).real, level.cell / 2 * (1 if "-" not in ramp.direction else 0.5**0.5)
    foot, top = heights.min() - half, heights.max() + half
    mouth = centres[heights < heights.min() + 1e-9].mean() - 2 * half * ramp.uphill

    def score(genes: Any, /, *_: Any, **__: Any) -> Any:
        starts = mouth - ramp.uphill * level.cell * (_STARTING_CELLS * abs(genes[0]) ** 2 + 1j * genes[1])
        velocities = board.top_speed * 0.5**0.5 * (genes[2] + 1j * genes[3])
        periods, tilts = 1 + (30 * genes[4] ** 2).astype(np.int64), (genes[5::2] + 1j * genes[6::2]).T.copy()
        steps = round((4 + 2 * asked.hold) / DT)
        highest, held = _attempts(
            board, own_cells, starts, velocities, periods, tilts, ramp.uphill, cap, steps, foot, top
        )
        climbed = (highest - foot) / (top - foot)
        return -climbed if cap < math.inf else np.where(climbed >= 1, held, 1000 - climbed)

    options: dict[str, Any] = {"popsize": 3, "maxiter": generations, "tol": 0, "polish": False, "updating": "deferred"}
    bounds = scipy.optimize.Bounds(*np.outer((-1.0, 1.0), np.ones(5 + 2 * _TILTS)))
    # One candidate simply leans, so that the search for a short hold starts from a crossing.
    honest = [0.5, 0, 0, 0, 0, *[ramp.uphill.real, ramp.uphill.imag] * _TILTS]
    return float(
        scipy.optimize.differential_evolution(score, bounds, x0=honest, seed=rng, vectorized=True, **options).fun
    )


@kernel
def _attempts(
    board: Board,
    ramp: NDArray[np.bool_],
    starts: Vectors,
    velocities: Vectors,
    periods: NDArray[np.int64],
    tilts: Vectors,
    uphill: Vector,
    cap: float,
    steps: int,
    foot: float,
    top: float,
) -> tuple[Floats, Floats]:
    """For each attempt, how high the ball got on the ramp, and its seconds at the ramp's lean by then."""
    highest, held = np.full(len(starts), foot - 1.0), np.zeros(len(starts))
    for attempt in range(len(starts)):
        ball, was_on_it = Ball(starts[attempt], velocities[attempt], 0j, 0, 0), False
        if not _is_clear(board, ball.position):
            continue
        while ball.step < steps and highest[attempt] < top and outcome(board, ball) == PLAYING:
            tilt = _capped(tilts[attempt, ball.step // periods[attempt] % _TILTS], uphill, cap)
            held[attempt] += DT * (dot(tilt, uphill) > board.ramp_lean - ROUNDING)
            ball = twin.step(board, ball, tilt)
            on_it = ramp[cell_at(board, ball.position)]
            height = dot(ball.position, uphill)
            if on_it:
                highest[attempt] = max(highest[attempt], min(height, top - 1e-9))
            elif was_on_it and height > (foot + top) / 2:
                highest[attempt] = top
            was_on_it = on_it
    return highest, held


@inlined
def _is_clear(board: Board, position: Vector) -> bool:
    """On the flat floor, and touching no wall."""
    cell = cell_at(board, position)
    return board.ground[cell] == FLOOR and twin.collide(board, position, 0j, 0j)[1] == 0
