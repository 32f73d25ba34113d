"""Did the player change from run to run?"""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
import scipy

from bclone.core.clones.clone import Clone
from bclone.core.play.simulation import rehearsals
from bclone.core.seeds import derive
from bclone.traces.trace import Trace

LEAST_RUNS_FOR_DRIFT = 5
_PLAYS = 9
_SIGNIFICANCE = 0.05
_NOTABLE_FACTOR = 1.2


class Trend(NamedTuple):
    #: The last run's measure over the first's, along the trend.
    factor: float
    p_value: float


def find_drift(clone: Clone, recordings: Sequence[Trace], seed: int) -> Trend | None:
    """Find a trend in the domain's measure of a run. The clone is the yardstick, so harder levels are none."""
    domain = clone.domain
    order, levels = [], []
    expected: dict[object, list[float]] = {}
    for index, run in enumerate(recordings):
        if (task := domain.task(run)) not in expected:
            seeds = (derive(seed, "drift", play) for play in range(_PLAYS))
            plays = map(domain.performance, rehearsals(clone, run, seeds))
            expected[task] = [value for value in plays if value]
        if (value := domain.performance(run)) and expected[task]:
            order.append(index)
            levels.append(math.log(value / median(expected[task])))
    if len(order) < LEAST_RUNS_FOR_DRIFT or np.ptp(levels) < 1e-9:
        return None
    # A steady trend, or a step between the halves. The two tests mostly agree, so they cost less than double.
    step = scipy.stats.mannwhitneyu(levels[: len(levels) // 2], levels[len(levels) // 2 :])
    p_value = min(1.5 * float(scipy.stats.kendalltau(order, levels).pvalue), 1.5 * float(step.pvalue), 1.0)
    factor = math.exp(scipy.stats.theilslopes(levels, order).slope * (order[-1] - order[0]))
    if p_value >= _SIGNIFICANCE or max(factor, 1 / factor) < _NOTABLE_FACTOR:
        return None
    return Trend(factor, p_value)
