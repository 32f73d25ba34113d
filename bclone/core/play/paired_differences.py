"""Whether one model predicts the same runs better than another."""

import math
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.trace import Floats

# Two nearly equal models differ very steadily, so a tiny difference can look certain. Below this sum of log losses
# over all decisions it is not to be trusted (Sivula, Magnusson, Matamoros and Vehtari 2020).
_LEAST_LOG_LOSS = 4.0


class RunScores(NamedTuple):
    """Lower is better. Both have shape (runs,)."""

    values: Floats
    #: The decisions of each run, where the values are log losses. Otherwise every run counts once.
    decisions: Floats | None = None

    @property
    def measure(self) -> str:
        return "score" if self.decisions is None else "log_loss"

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.values)) if self.decisions is None else self.decisions

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))


class Difference(NamedTuple):
    mean: float
    #: 95%. One run gives none.
    interval: tuple[float, float] | None

    @property
    def clear(self) -> bool:
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


def paired_difference(first: RunScores, second: RunScores, folds: NDArray[np.int64] | None = None) -> Difference:
    """The first less the second. Runs are the units, since the decisions of one run depend on each other.

    Args:
        folds: In a cross-validation, the fold of each run. Its runs share the luck of one fit, so where the folds
            differ by more than their runs explain, that variance is added.
    """
    gaps = first._replace(values=first.values - second.values)
    if (runs := np.count_nonzero(gaps.weights)) < 2:
        return Difference(gaps.mean, None)
    residuals = gaps.weights / gaps.weights.sum() * (gaps.values - gaps.mean)
    variance = runs / (runs - 1) * np.sum(residuals**2)
    margin = _margin(variance, int(runs))
    if folds is not None and (fits := np.count_nonzero(np.bincount(folds, gaps.weights))) > 1:
        between_folds = fits / (fits - 1) * np.sum(np.bincount(folds, residuals) ** 2)
        margin = math.hypot(margin, _margin(max(between_folds - variance, 0), int(fits)))
    if gaps.decisions is not None:
        margin = max(margin, _LEAST_LOG_LOSS / float(gaps.decisions.sum()))
    return Difference(gaps.mean, (gaps.mean - margin, gaps.mean + margin))


def _margin(variance: float, units: int) -> float:
    return float(scipy.special.stdtrit(units - 1, 0.975)) * math.sqrt(variance)
