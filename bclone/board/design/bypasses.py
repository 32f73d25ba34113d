"""Whether a change to a level would spare the player a ramp, or a part of one."""

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, RAMPS, START, WALL, Grid, Level

_AROUND = np.ones((3, 3), bool)


def keeps_ramps(level: Level, changed: Grid) -> bool:
    """The ramps are entered where they were, and flat floor joins them to each other, start and goal as it did."""
    if not level.has_ramps:
        return True
    ramps = np.isin(level.grid, list(RAMPS.values()))
    beside = scipy.ndimage.binary_dilation(ramps, _AROUND) & ~ramps
    if (changed != level.grid)[ramps].any() or (_flat(changed) != _flat(level.grid))[beside].any():
        return False
    # A fast ball may cut between two cells that touch at a corner, so both ways of joining must hold.
    return all(_links(changed, beside, joining) == _links(level.grid, beside, joining) for joining in (None, _AROUND))


def needs_a_ramp(level: Level) -> bool:
    """Whether every way to the goal leads over one."""
    regions, _ = scipy.ndimage.label(_flat(level.grid))
    return regions[level.grid == START][0] not in regions[level.grid == GOAL]


def _flat(grid: Grid) -> NDArray[np.bool_]:
    return ~np.isin(grid, (WALL, HOLE, *RAMPS.values()))


def _links(grid: Grid, beside: NDArray[np.bool_], joining: NDArray[np.bool_] | None) -> list[set[int]]:
    """The flat regions of the cells beside ramps, of the start and of the goal, numbered as they are first met."""
    regions, _ = scipy.ndimage.label(_flat(grid), joining)
    places = [*regions[beside & _flat(grid)][:, None], regions[grid == START], regions[grid == GOAL]]
    numbers: dict[int, int] = {}
    return [{numbers.setdefault(region, len(numbers)) for region in place.tolist()} for place in places]
