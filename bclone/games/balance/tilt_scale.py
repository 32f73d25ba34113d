"""The lean, in mm, that gives a full tilt. Two numbers are sideways and forward; four are one for each side."""

from collections.abc import Sequence

import numpy as np

from bclone.games.balance.directions import SIDES
from bclone.traces.trace import Floats


def by_side(scale_mm: Sequence[float]) -> dict[str, float]:
    """Left, right, forward and back."""
    each = scale_mm if len(scale_mm) == len(SIDES) else [scale_mm[axis] for axis, _ in SIDES.values()]
    return dict(zip(SIDES, each, strict=True))


def tilt_of(lean_mm: Floats, scale_mm: Sequence[float]) -> Floats:
    """For leans of shape (..., 2) from the game's centre. The tilt is not yet cut off at a full one."""
    return lean_mm / _towards(lean_mm, scale_mm)


def lean_of(tilt: Floats, scale_mm: Sequence[float]) -> Floats:
    return tilt * _towards(tilt, scale_mm)


def _towards(vectors: Floats, scale_mm: Sequence[float]) -> Floats:
    left, right, forward, back = by_side(scale_mm).values()
    return np.where(vectors < 0, (left, back), (right, forward))
