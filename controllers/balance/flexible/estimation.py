"""The weights by ridge regression, for each of some styles of route."""

from collections.abc import Sequence
from functools import partial
from itertools import product, starmap
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.controllers.balance.fine_terrain import fine_terrain_of
from bclone.controllers.balance.flexible.senses import (
    BRAKING_INPUT,
    DECISION_SECONDS,
    INPUTS,
    PAST,
    SENSES,
    fine_cell_at,
    input_of,
    sense,
    unusualness,
)
from bclone.controllers.balance.flexible.space import SIDES, SPACE, WEIGHTS
from bclone.controllers.balance.route import USUAL_STYLE, Route
from bclone.controllers.balance.route import plan as plan_route
from bclone.controllers.balance.terrain import Terrain
from bclone.controllers.fitness import Plan
from bclone.controllers.parameters import Params
from bclone.physics.balance.board import Board, board_of
from bclone.physics.balance.filters import resampled
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import BALL, IDLE_RADIUS, TILT, has_tilt, level_of
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.distances import idle_end
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace

_LEEWAY = {
    "drive": (0.08, 0.0),
    "braking": (0.1, 0.0),
    "hole_shyness": (0.04, 0.0),
    "wall_shyness": (0.025, 0.0),
    "jitter": (0.0, 0.12),
    "sway": (0.01, 0.0),
    "shake": (0.02, 0.0),
    "pauses": (1.5, 0.0),
    "gaze": (0.08, 0.0),
}
_WALLS = ((False, 0.0), (False, 1.0), (False, 3.0), (True, 1.5))
#: The cost beside a hole, and how fast it fades.
_HOLES = ((1.5, 2.5), (3.0, 1.5), (8.0, 2.5), (10.0, 1.2))
#: The other gazes are tried only with this many of the best styles.
_USUAL_GAZE, _OTHER_GAZES, _FINALISTS = 1.3, (0.8, 1.9), 8
_LEAST_DECISIONS, _MOST_DECISIONS = 100, 20_000
# The size of a usual weight, in residuals of a usual player.
_RIDGE = 0.1
# Neighbouring decisions are far from independent, so a style's likelihood counts as that of this many.
_INDEPENDENT_DECISIONS = 50
_ROUTE_INPUTS = [index for index, (name, _, _) in enumerate(INPUTS) if name in ("way", "ahead")]
_DETOUR_DECISIONS = 25
# In that many decisions, either way.
_STUCK_CELLS = 0.8


class _Decisions(NamedTuple):
    level: Level
    positions: Vectors
    tilts: Vectors


class _Regression(NamedTuple):
    params: Params
    weights: Floats
    covariance_root: Floats
    log_variance: float


def plan(recordings: Sequence[Trace], usual: Plan) -> Plan:
    runs = [run for run in map(_decisions, filter(has_tilt, recordings)) if _usable(run)]
    if sum(len(run.tilts) for run in runs) < _LEAST_DECISIONS:
        seconds = _LEAST_DECISIONS * DECISION_SECONDS
        raise InputError(
            f"this model is estimated from the tilt, and needs at least {seconds:g} s of runs that hold it."
        )
    return usual._replace(estimate=partial(_estimate, runs), leeway=_LEEWAY)


def _usable(run: _Decisions) -> bool:
    return len(run.tilts) > PAST and bool((run.tilts != run.tilts[0]).any())


def _decisions(trace: Trace) -> _Decisions:
    """No smoothing, which would let the future leak into the inputs."""
    start = max(trace.t[0], idle_end(trace.t, trace.stack(BALL), IDLE_RADIUS) - 0.3)
    times = np.arange(start, trace.t[-1], DECISION_SECONDS)[:_MOST_DECISIONS]
    positions = resampled(trace.t, trace.stack(BALL), times)
    return _Decisions(level_of(trace), positions, np.interp(times, trace.t, trace.stack(TILT) @ [1, 1j]))


def _estimate(runs: Sequence[_Decisions], count: int, rng: np.random.Generator) -> list[Params]:
    styles = [
        USUAL_STYLE._replace(
            use_walls=along,
            wall_factor=factor,
            use_diagonals=diagonal,
            use_outer_diagonals=diagonal,
            hole_radius=0.0,
            hole_value=value,
            hole_decay=decay,
        )
        for (along, factor), (value, decay), diagonal in product(_WALLS, _HOLES, (True, False))
    ]
    levels = dict.fromkeys(run.level for run in runs)
    planned = {level: [plan_route(fine_terrain_of(level), style) for style in styles] for level in levels}
    kept = [_on_route(run, planned[run.level]) for run in runs]

    boards = [board_of(run.level) for run in runs]
    targets = np.concatenate([run.tilts[1:][rows] for run, rows in zip(runs, kept, strict=True)])
    tilts, all_kept = np.concatenate([targets.real, targets.imag]), np.concatenate(kept)
    unusual = np.array(list(map(unusualness, boards))).repeat(list(map(np.count_nonzero, kept)), axis=0)
    unusual, routes = np.tile(unusual, (2, 1)), [planned[run.level] for run in runs]

    def regress(style: int, gaze: float) -> _Regression:
        inputs = [
            _inputs(board, own[style], run.positions, run.tilts, gaze)
            for run, board, own in zip(runs, boards, routes, strict=True)
        ]
        return _regress(np.vstack(inputs)[all_kept], tilts, unusual, {**styles[style]._asdict(), "gaze": gaze})

    fits = [regress(style, _USUAL_GAZE) for style in range(len(styles))]
    finalists = np.argsort([fit.log_variance for fit in fits])[:_FINALISTS].tolist()
    fits += starmap(regress, product(finalists, _OTHER_GAZES))
    fits.sort(key=lambda fit: fit.log_variance)
    odds = np.exp(-_INDEPENDENT_DECISIONS * (np.array([fit.log_variance for fit in fits]) - fits[0].log_variance))
    # In order, so that neighbours share a route and it is planned once.
    drawn = [fits[index] for index in np.sort(rng.choice(len(fits), count, p=odds / odds.sum()))]
    weights = [fit.weights + fit.covariance_root @ rng.standard_normal(len(fit.weights)) for fit in drawn]
    names, limits = (*WEIGHTS, "offset_x", "offset_y"), _limits(runs)
    rows = np.clip([fits[0].weights, *weights], *np.transpose([(SPACE[name].low, SPACE[name].high) for name in names]))
    shared = {id(fit): _within_bounds(fit.params | limits) for fit in fits}
    return [
        shared[id(fit)] | dict(zip(names, row, strict=True))
        for fit, row in zip([fits[0], *drawn], rows.tolist(), strict=True)
    ]


def _on_route(run: _Decisions, routes: Sequence[Route]) -> NDArray[np.bool_]:
    """Without the decisions that would spoil the weights: being stuck, climbing, and a way that no route takes."""
    board, count = board_of(run.level), len(run.positions)
    later, earlier = (
        (np.arange(count) + shift).clip(0, count - 1) for shift in (_DETOUR_DECISIONS, -_DETOUR_DECISIONS)
    )
    cells = _cells(board, routes[0].terrain, run.positions)
    backwards = np.mean([route.to_goal[cells[later]] > route.to_goal[cells] for route in routes], axis=0) > 0.5
    ahead, behind = (np.abs(run.positions[rows] - run.positions) / board.cell for rows in (later, earlier))
    stuck = (ahead < _STUCK_CELLS) & (behind < _STUCK_CELLS)
    climbing = scipy.ndimage.binary_dilation(routes[0].terrain.on_ramp[cells], iterations=PAST)
    spoiling = stuck | climbing | (backwards & (ahead > 2))
    return ~spoiling[:-1] if np.count_nonzero(~spoiling) > PAST else np.ones(count - 1, bool)


def _regress(inputs: Vectors, tilts: Floats, unusual: Floats, given: Params) -> _Regression:
    """`tilts` and `unusual` have a row for each decision's x, and then one for each y."""
    design = np.zeros((len(tilts), inputs.shape[1] + 2))
    for axis, (rows, part) in enumerate(zip(np.split(design, 2), (inputs.real, inputs.imag), strict=True)):
        rows[:, :-2], rows[:, axis - 2] = part, 1
    allowances = _allowances(design, tilts, unusual - unusual.mean(axis=0))
    design[:, _ROUTE_INPUTS] *= np.exp(unusual @ allowances[:2])[:, None]
    braking = allowances[2] * unusual[:, 0] * design[:, BRAKING_INPUT]
    weights, covariance = _ridge(design, tilts - braking)
    predicted = design @ weights + braking
    variance = float(np.mean((tilts - predicted) ** 2)) + 1e-12
    # Noise grows with effort. Its mean square is kept.
    efforts, misses = np.abs(predicted), np.abs(tilts - predicted)
    slope = (efforts - efforts.mean()) @ misses / (len(efforts) * efforts.var() + 1e-30)
    level = misses.mean() - slope * efforts.mean()
    growth = float(np.clip(slope / max(level, 1e-9), 0, SPACE["jitter_gain"].high))
    jitter = float(np.sqrt(variance / np.mean((1 + growth * efforts) ** 2)))
    params: Params = {**given, "jitter": jitter, "jitter_gain": growth}
    params["drag_allowance"], params["size_allowance"], params["braking_allowance"] = allowances.tolist()
    return _Regression(
        params, weights, np.asarray(np.linalg.cholesky(variance * covariance), float), float(np.log(variance))
    )


def _allowances(design: Floats, tilts: Floats, unusual: Floats) -> Floats:
    """One Gauss-Newton step. Where all levels are alike, they stay at 0."""
    weights, _ = _ridge(design, tilts)
    drive = design[:, _ROUTE_INPUTS] @ weights[_ROUTE_INPUTS]
    changes = np.column_stack([drive[:, None] * unusual, unusual[:, 0] * design[:, BRAKING_INPUT]])
    return _ridge(np.hstack([design, changes]), tilts)[0][-3:].clip(-1, 2)


def _ridge(design: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The weights, and their covariance for residuals of unit variance."""
    covariance = np.asarray(np.linalg.inv(design.T @ design + _RIDGE**2 * np.eye(design.shape[1])), float)
    return covariance @ (design.T @ targets), covariance


def _limits(runs: Sequence[_Decisions]) -> Params:
    tilts = np.concatenate([run.tilts for run in runs])
    leans = np.percentile([-tilts.real, tilts.real, tilts.imag, -tilts.imag], 99.7, axis=1)
    # A side that the levels hardly asked for may reach further than it did.
    return {
        f"limit_{side}": 1.05 * max(float(lean), 0.6 * leans.max()) for side, lean in zip(SIDES, leans, strict=True)
    }


def _within_bounds(values: Params) -> Params:
    return {
        name: SPACE[name].value(min(max(float(value), SPACE[name].low), SPACE[name].high))
        for name, value in values.items()
    }


@kernel
def _cells(board: Board, terrain: Terrain, positions: Vectors) -> NDArray[np.int64]:
    cells = np.empty(len(positions), np.int64)
    for row in range(len(positions)):
        cells[row] = fine_cell_at(board, terrain, positions[row])
    return cells


_SENSE_COUNT = len(SENSES)


@kernel
def _inputs(board: Board, route: Route, positions: Vectors, tilts: Vectors, gaze: float) -> Vectors:
    """Shape (decisions but the last, inputs)."""
    past = np.empty((PAST, _SENSE_COUNT), np.complex128)
    inputs = np.empty((len(positions) - 1, len(WEIGHTS)), np.complex128)
    for now in range(len(inputs)):
        velocity = (positions[max(now, 1)] - positions[max(now, 1) - 1]) / DECISION_SECONDS
        sense(past, now, board, route, positions[now], velocity, tilts[now], gaze)
        for index in range(len(WEIGHTS)):
            inputs[now, index] = input_of(past, now, index)
    return inputs
