"""How far the player leaned in play, straight from the recording."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.games.balance.directions import SIDES
from bclone.physics.balance.recordings import TILT
from bclone.traces.posturography.board_log import COP
from bclone.traces.trace import Floats, Trace

FULL_TILT = 0.97
_SAMPLE_SECONDS, _SAMPLES_IN_A_BLOCK = 0.02, 25
# High enough for a side that is needed seldom, and low enough to pass over a single lurch.
_USED_PERCENTILE = 95


class UsedLean(NamedTuple):
    mm: float
    #: The game asked for no more that way, so the player might have gone further.
    at_full_tilt: bool


def leans_used(runs: Sequence[Trace]) -> dict[str, UsedLean]:
    """For each side, the lean from rest that was exceeded for a twentieth of the play on a board."""
    on_a_board = [run for run in runs if scale_of(run) is not None and all(name in run.columns for name in TILT)]
    blocks = [half_seconds(run) for run in on_a_board]
    if not any(len(lean) for lean, _ in blocks):
        return {}
    lean, tilt = map(np.concatenate, zip(*blocks, strict=True))
    return {side: UsedLean(furthest(lean, side), furthest(tilt, side) > FULL_TILT) for side in SIDES}


def furthest(lean: Floats, side: str) -> float:
    axis, sign = SIDES[side]
    return max(float(np.percentile(sign * lean[:, axis], _USED_PERCENTILE)), 0.0)


def half_seconds(run: Trace) -> tuple[Floats, Floats]:
    """The mean lean and tilt of each half second. The lean is in mm on a board, and otherwise in % of full tilt."""
    columns = np.column_stack([_lean(run), run.stack(TILT)])
    steps = np.arange(run.t[0], run.t[-1], _SAMPLE_SECONDS)
    times = steps[: len(steps) - len(steps) % _SAMPLES_IN_A_BLOCK].reshape(-1, _SAMPLES_IN_A_BLOCK)
    means = np.column_stack(
        [np.interp(times.ravel(), run.t, column).reshape(times.shape).mean(axis=1) for column in columns.T]
    )
    return means[:, :2], means[:, 2:]


def scale_of(run: Trace) -> Floats | None:
    """The mm that gave a full tilt in this run, sideways and forward."""
    scale = _pair(run, "tilt_scale_mm")
    return scale if scale is not None and (scale > 0).all() else None


def _lean(run: Trace) -> Floats:
    scale, centre = scale_of(run), _pair(run, "centre_mm")
    if scale is None:
        return 100 * run.stack(TILT)
    # The tilt is cut off at the scale, and the centre of pressure is not.
    if centre is not None and all(name in run.columns for name in COP):
        return run.stack(COP) - centre
    return run.stack(TILT) * scale


def _pair(run: Trace, key: str) -> Floats | None:
    try:
        pair = np.array([float(word) for word in run.meta.get(key, "").split()])
    except ValueError:
        return None
    return pair if len(pair) == 2 and np.isfinite(pair).all() else None
