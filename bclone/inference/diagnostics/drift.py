"""Did the player change from run to run?"""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.play.simulation import rehearsals
from bclone.core.seeds import derive
from bclone.traces.trace import Floats, Trace

LEAST_RUNS_FOR_DRIFT = 5
_PLAYS = 9
_SIGNIFICANCE = 0.05
_NOTABLE_FACTOR = 1.2
# In standard errors. Significance takes more than 2, and the exact tests are slow to load.
_WORTH_TESTING = 1.5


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
    return trend_in(np.array(order), np.array(levels))


def trend_in(order: NDArray[np.int64], levels: Floats) -> Trend | None:
    """A notable and significant trend in logarithms, by the slope of Theil and Sen."""
    count, half = len(levels), len(levels) // 2
    earlier, later = np.triu_indices(count, 1)
    rises = levels[later] - levels[earlier]
    factor = math.exp(np.median(rises / (order[later] - order[earlier])) * (order[-1] - order[0]))
    steady = np.sign(rises).sum() / math.sqrt(count * (count - 1) * (2 * count + 5) / 18)
    sudden = np.sign(rises[(earlier < half) & (later >= half)]).sum() / math.sqrt(
        half * (count - half) * (count + 1) / 3
    )
    if max(factor, 1 / factor) < _NOTABLE_FACTOR or max(abs(steady), abs(sudden)) < _WORTH_TESTING:
        return None
    # A steady trend, or a step between the halves. The two tests mostly agree, so they cost less than double.
    tests = scipy.stats.kendalltau(order, levels), scipy.stats.mannwhitneyu(levels[:half], levels[half:])
    p_value = 1.5 * min(float(test.pvalue) for test in tests)
    return Trend(factor, p_value) if p_value < _SIGNIFICANCE else None
