"""How far the player leaned in play, straight from the recording."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.games.balance.directions import SIDES
from bclone.games.balance.tilt_scale import lean_of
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
    """The mean lean and tilt of each half second. The lean is in mm from rest, or off a board in % of full tilt."""
    columns = np.column_stack([_lean(run), run.stack(TILT)])
    steps = np.arange(run.t[0], run.t[-1], _SAMPLE_SECONDS)
    times = steps[: len(steps) - len(steps) % _SAMPLES_IN_A_BLOCK].reshape(-1, _SAMPLES_IN_A_BLOCK)
    means = np.column_stack(
        [np.interp(times.ravel(), run.t, column).reshape(times.shape).mean(axis=1) for column in columns.T]
    )
    return means[:, :2], means[:, 2:]


def scale_of(run: Trace) -> tuple[float, ...] | None:
    """The mm that gave a full tilt in this run."""
    scale = _numbers(run, "tilt_scale_mm")
    return scale if len(scale) in (2, 4) and min(scale) > 0 else None


def _lean(run: Trace) -> Floats:
    if (scale := scale_of(run)) is None:
        return 100 * run.stack(TILT)
    centre, moved = _numbers(run, "centre_mm"), _numbers(run, "centre_moved_mm")
    # The tilt is cut off at the scale, and the centre of pressure is not.
    on_the_board = len(centre) == 2 and all(name in run.columns for name in COP)
    from_centre = run.stack(COP) - centre if on_the_board else lean_of(run.stack(TILT), scale)
    return from_centre + moved if len(moved) == 2 else from_centre


def _numbers(run: Trace, key: str) -> tuple[float, ...]:
    try:
        numbers = tuple(float(word) for word in run.meta.get(key, "").split())
    except ValueError:
        return ()
    return numbers if np.isfinite(numbers).all() else ()
