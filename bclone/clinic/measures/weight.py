"""How much of the player's weight reached one half of the board during play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.traces.distances import sample
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.trace import Trace

# As for the lean that is used in play: it passes over a single lurch.
_MOST_PERCENTILE = 95


class Weight(NamedTuple):
    """In percent of the whole."""

    mean: float
    #: What was exceeded for a twentieth of the time.
    most: float


def weight_on_halves(runs: Sequence[Trace]) -> dict[str, Weight]:
    """For the left half and the right one, or nothing if no run was on a board."""
    if not (paths := [sample(run, COP)[:, 0] for run in runs if all(name in run.columns for name in COP)]):
        return {}
    right = 50 * (1 + np.concatenate(paths) / HALF_SIZE_MM[0])
    halves = {"left": 100 - right, "right": right}
    return {
        side: Weight(float(each.mean()), float(np.percentile(each, _MOST_PERCENTILE))) for side, each in halves.items()
    }
