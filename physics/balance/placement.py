"""Does a run lie on its level, and if not, which change of coordinates would put it there?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, RAMPS, WALL, Grid, Level
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.reading.settings import ImportSettings, signed_pair
from bclone.traces.trace import Floats, Trace

#: Less play than this does not show which way the tilt acts.
LEAST_TILT_SECONDS = 3.0

_MOST_POINTS = 400
_NOTABLE_SHARE = 0.02
_START_CELLS = 1.5
# A ball that cannot climb a ramp hops in and out of its foot.
_RAMP_FOOT_CELLS = 0.4
#: A ball that skirts a hole may be logged this far inside it.
_SENSOR_CELLS = 0.05
#: Where holes are round, it may cross the corner of a hole's cell this far inside.
HOLE_LEEWAY = 0.3
_USUAL_SCALES = (1.0, 0.1, 0.01, 0.001, 10.0, 0.0254, 0.3048, 0.5, 2.0)
#: Each of our axes as (sign, which of the trace's).
_TURNS = [((a, first), (b, 1 - first)) for first, a, b in product((0, 1), (1, -1), (1, -1))]


def misplacement(trace: Trace, level: Level, settings: ImportSettings | None = None) -> str | None:
    """What is wrong with the positions, with a suggestion; `settings` are those that it was read with."""
    points = trace.stack("xy")[np.unique(np.linspace(0, len(trace) - 1, _MOST_POINTS).astype(int))]
    blocked = _blocked_share(points, level, _SENSOR_CELLS, HOLE_LEEWAY)
    if blocked < _NOTABLE_SHARE and _from_start(points, level) < _START_CELLS:
        return None
    better = _best_transform(points, level, settings or ImportSettings(), must_win=blocked < _NOTABLE_SHARE)
    advice = (
        f"It fits when imported with {better}"
        if better
        else "If the level is right, 'bclone import' with it finds the axes, the origin and the scale."
    )
    if blocked >= _NOTABLE_SHARE:
        return f"{blocked:.0%} of the run is inside walls or holes, or off the board, on '{level.name}'. {advice}"
    # A run may begin anywhere, so that alone is no fault.
    return (
        f"The run begins far from the start of '{level.name}', and looks mirrored or wrongly scaled. {advice}"
        if better
        else None
    )


def at_ramps(positions: Vectors, level: Level | None) -> NDArray[np.bool_]:
    """Where the ball is on a ramp or at its edge, and so does not roll by the tilt alone."""
    if level is None or not level.has_ramps:
        return np.zeros(len(positions), bool)
    ramps = np.pad(np.isin(level.grid, list(RAMPS.values())), 1)
    corners = _RAMP_FOOT_CELLS * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    cells = _cells(np.column_stack([positions.real, positions.imag]), level) + corners[:, None]
    columns, rows = np.floor(cells.clip(-1, level.grid.shape[::-1])).astype(int).T + 1
    return np.asarray(ramps[rows, columns].any(axis=1))


def wrong_tilt(trace: Trace, level: Level | None, settings: ImportSettings | None = None) -> str | None:
    """The ball should speed up the way that the board tilts. `settings` are those that it was read with."""
    return tilt_advice([(trace, level)], settings) if "tilt_x" in trace.columns else None


def tilt_advice(runs: Sequence[tuple[Trace, Level | None]], settings: ImportSettings | None = None) -> str | None:
    """What is wrong with the axes of these runs' tilt, and the command that mends it."""
    if sum(flat_seconds(*run) for run in runs) < LEAST_TILT_SECONDS:
        return None
    agreement = tilt_agreement(runs)
    straight, crossed = agreement.diagonal(), np.fliplr(agreement).diagonal()
    if np.abs(crossed).mean() > max(np.abs(straight).mean() + 0.2, 0.5):
        problem, order, flips = "Each tilt column follows the other axis of the ball. Swap them", (1, 0), crossed < 0
    elif (straight < -0.3).any():
        # Once one axis is plainly wrong, weaker evidence will do for the other.
        order, flips = (0, 1), straight < -0.1
        against = " and ".join(axis for axis, flip in zip("xy", flips, strict=True) if flip)
        problem = f"The ball rolls against the tilt along {against}. Turn it round"
    else:
        return None
    read = signed_pair((settings and settings.tilt_axes) or "tilt_x,tilt_y", "--tilt-axes", "-rot_z,rot_x")
    axes = ",".join(
        ("-" if (read[which][0] < 0) != flip else "") + read[which][1] for which, flip in zip(order, flips, strict=True)
    )
    return f"{problem} with 'bclone import FILE... --tilt-axes={axes} --out DIR', then fit DIR."


def tilt_agreement(runs: Sequence[tuple[Trace, Level | None]]) -> Floats:
    """From -1 to 1, how well each axis of the ball, by rows, follows each of the tilt."""
    pushed, tilt = (np.vstack(each) for each in zip(*(_pushes(*run) for run in runs), strict=True))
    return np.asarray(pushed.T @ tilt / (np.abs(tilt).sum(axis=0) + 1e-9))


def flat_seconds(trace: Trace, level: Level | None) -> float:
    climbing = at_ramps(trace["x"] + 1j * trace["y"], level)[:-1]
    return trace.seconds - float(np.diff(trace.t)[climbing].sum())


def _pushes(trace: Trace, level: Level | None) -> tuple[Floats, Floats]:
    """Which way the ball was pushed away from ramps, and the tilt at those moments."""
    times = np.arange(trace.t[0], trace.t[-1], max(0.2, trace.seconds / 20_000))
    ball, tilt = (np.column_stack([np.interp(times, trace.t, trace[p + a]) for a in "xy"]) for p in ("", "tilt_"))
    climbing = at_ramps(ball[:, 0] + 1j * ball[:, 1], level)
    flat = ~(climbing[:-2] | climbing[1:-1] | climbing[2:])
    # Adding the velocity allows for drag. Signs, so that a bounce counts no more than any other moment.
    return np.sign(np.diff(ball, 2, axis=0) + 0.1 * (ball[2:] - ball[:-2]))[flat], tilt[1:-1][flat]


def _cells(points: Floats, level: Level) -> Floats:
    """As (column, row), with fractions."""
    return (points * [1, -1] + level.half_size) / level.cell


def _blocked_share(points: Floats, level: Level, leeway: float = 0.0, in_holes: float = 0.0) -> float:
    def under(reach: float) -> Grid:
        nudges = reach * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)] if reach else [(0, 0)])
        # The last row of a lost run is rightly in a hole.
        cells = _cells(points[:-1], level) + nudges[:, None]
        columns, rows = np.floor(cells.clip(-1, level.grid.shape[::-1])).astype(int).T + 1
        return np.asarray(np.pad(level.grid, 1, constant_values=HOLE)[rows, columns])

    in_a_wall, in_either = under(leeway) == WALL, np.isin(under(in_holes), (WALL, HOLE))
    return float((in_a_wall.all(axis=1) | in_either.all(axis=1)).mean())


def _from_start(points: Floats, level: Level) -> float:
    return float(np.linalg.norm(_cells(points[0], level) - np.add(level.start, 0.5)))


def _best_transform(points: Floats, level: Level, settings: ImportSettings, must_win: bool) -> str | None:
    """The plainest that starts at the start and touches no wall; one that also ends at the goal comes first."""
    start, goals = level.centre(level.start), np.argwhere(level.grid == GOAL)[:, ::-1] + 0.5
    span = np.linalg.norm(goals - np.add(level.start, 0.5), axis=1).min() * level.cell
    stretched = float(f"{span / max(float(np.linalg.norm(points[-1] - points[0])), 1e-9):.3g}")
    best, lowest = None, np.inf
    for scale, shifted, turn in product((*_USUAL_SCALES, level.cell, stretched), (False, True), _TURNS):
        signs, order = np.array(turn).T
        moved = points[:, order] * signs * scale
        shift = np.array([start.real, start.imag]) - moved[0] if shifted else np.zeros(2)
        moved += shift
        to_goal = np.linalg.norm(goals - _cells(moved[-1], level), axis=1).min()
        travels = np.ptp(moved, axis=0).max() > 3 * level.cell
        fits = (
            travels and _from_start(moved, level) < _START_CELLS and _blocked_share(moved, level) < _NOTABLE_SHARE / 2
        )
        cost = 10 * (to_goal > _START_CELLS) + 2 * shifted + (scale == stretched) + 0.1 * (scale != 1)
        if fits and cost < lowest and (to_goal <= _START_CELLS or not (must_win or shifted)):
            best, lowest = as_options(settings, turn, scale, shift), cost
    return best


def as_options(settings: ImportSettings, turn: tuple[tuple[int, int], ...], scale: float, shift: Floats) -> str:
    """The transform applied after `settings`, as one set of options."""
    before, centre, total = settings.signed_axes(), settings.centre(), scale * (settings.scale or 1)
    axes = [(sign * before[which][0], before[which][1]) for sign, which in turn]
    origin = [
        centre[which] - sign * moved / total for (_, which), (sign, _), moved in zip(turn, axes, shift, strict=True)
    ]
    options = replace(settings, axes=",".join(f"{'-' * (sign < 0)}{axis}" for sign, axis in axes))
    return (
        f"--axes={options.axes}"
        + (f" --origin={origin[0]:.6g},{origin[1]:.6g}" if any(origin) else "")
        + (f" --scale={total:.6g}" if total != 1 else "")
    )
