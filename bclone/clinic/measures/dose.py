"""How much was played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from bclone.games.balance.directions import SIDES
from bclone.physics.balance.recordings import TILT, has_tilt, won
from bclone.traces.distances import SAMPLE_SECONDS, sample
from bclone.traces.trace import Floats, Trace

#: A lean is past this share of a full tilt for this long. It ends once it is back under half of that share.
LEAN_TILT, LEAN_SECONDS = 0.2, 0.3


class Dose(NamedTuple):
    minutes: float
    runs: int
    wins: int
    leans: dict[str, int]


def dose_of(runs: Sequence[Trace]) -> Dose:
    tilts = [sample(run, TILT) for run in runs if has_tilt(run)]
    leans = {side: sum(_leans(sign * tilt[:, axis]) for tilt in tilts) for side, (axis, sign) in SIDES.items()}
    return Dose(sum(run.seconds for run in runs) / 60, len(runs), sum(map(won, runs)), leans if tilts else {})


def _leans(tilt: Floats) -> int:
    stretches, _ = scipy.ndimage.label(tilt > LEAN_TILT / 2)
    return int((np.bincount(stretches[tilt > LEAN_TILT]) >= round(LEAN_SECONDS / SAMPLE_SECONDS)).sum())
