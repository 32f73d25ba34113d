"""What the board measures: the lean from four loads, standing still, and reach."""

from collections.abc import Mapping, Sequence

import numpy as np

from bclone.clinic.measures.conditions import LEAST_SCALE_MM, MOST_SCALE_MM
from bclone.games.balance.directions import SIDES
from bclone.traces.errors import InputError
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.posturography.loads import LIGHTEST_KG
from bclone.traces.posturography.sway import sway_path
from bclone.traces.trace import Floats, Trace

#: In the order in which a Wii Balance Board sends them.
LOADS = ("tr_kg", "br_kg", "tl_kg", "bl_kg")
CORNER_SIGNS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])

STAND_SECONDS, LEAN_SECONDS, LEAN_ROUNDS = 20.0, 8.0, 2
# A shorter hold would mostly measure how far the player happened to sway.
_HELD_SECONDS = 5.0
_LONGEST_SILENCE = 0.5
# The furthest lean gives 80% of a full tilt, so that a later gain is not cut off.
_HEADROOM = 1.25


def centre_of_pressure(loads: Floats) -> Floats:
    """From kg of shape (..., 4) to mm of shape (..., 2)."""
    return loads @ CORNER_SIGNS * HALF_SIZE_MM / loads.sum(axis=-1, keepdims=True)


def board_columns(loads: Floats) -> dict[str, Floats]:
    return dict(zip(COP + LOADS, np.column_stack([centre_of_pressure(loads), loads]).T, strict=True))


def tare_meta(tare_kg: Sequence[float]) -> dict[str, str]:
    return {"tare_kg": " ".join(f"{load:.3f}" for load in tare_kg)}


def board_log(t: Floats, loads: Floats, meta: Mapping[str, object]) -> Trace:
    """Reports come in bursts, so of those that share a time the first is kept."""
    t, firsts = np.unique(t, return_index=True)
    if len(t) < 2 or t[-1] - t[0] < _HELD_SECONDS + 1:
        raise InputError("the measurement is too short. Measure again.")
    if np.diff(t).max() > _LONGEST_SILENCE:
        raise InputError("the board went silent during the measurement. Measure again.")
    if loads.sum(axis=1).min() < LIGHTEST_KG:
        raise InputError("the player stepped off during the measurement. Measure again.")
    return Trace(t - t[0], board_columns(loads[firsts]), meta=meta)


def furthest_held(log: Trace, side: str) -> float:
    """The best mean lean over a few seconds, in mm from the board's middle towards that side."""
    path, rate = sway_path(log, False, None, None)
    (axis, sign), held = SIDES[side], round(_HELD_SECONDS * rate)
    return float(np.convolve(sign * path[:, axis], np.full(held, 1 / held), "valid").max())


def scale_for(reach_mm: Mapping[str, float]) -> tuple[float, float]:
    """One scale for both sides of an axis. Scaling each side alone would hide the weaker one."""
    sideways, forward = (
        float(np.clip(round(_HEADROOM * max(reach_mm[side] for side in pair)), LEAST_SCALE_MM, MOST_SCALE_MM))
        for pair in (("left", "right"), ("forward", "back"))
    )
    return sideways, forward
