"""A number about a run that a player would recognise, such as their pace."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.traces.trace import Floats


class Statistic(NamedTuple):
    """A number about a run that a watcher would recognise, such as the pace.

    Attributes:
        meaning: A short label for a table.
        lower: How a clone with less of it differs from the player, as in `is slower`. `higher` is the opposite.
        tolerance: A difference that a watcher would not notice, in its unit. It must be above 0.
        relative: The same for large values, as a share of the value.
    """

    name: str
    meaning: str
    unit: str
    lower: str
    higher: str
    tolerance: float
    relative: float = 0.1


class Scale:
    """Linear for small values and logarithmic for large ones, so that a just noticeable difference is always 1."""

    def __init__(self, statistics: Sequence[Statistic]) -> None:
        self._relative = np.array([each.relative for each in statistics])
        self._knee = np.array([each.tolerance for each in statistics]) / self._relative

    def apply(self, values: Floats) -> Floats:
        return np.arcsinh(values / self._knee) / self._relative

    def undo(self, scaled: Floats) -> Floats:
        return np.sinh(scaled * self._relative) * self._knee


def mean_over_runs(values: Floats, weights: Floats) -> Floats:
    """From shape (..., runs, statistics), passing over NaN. `weights` has shape (runs, statistics)."""
    counted = np.isfinite(values) * weights
    total = counted.sum(axis=-2)
    return np.where(total > 0, (np.nan_to_num(values) * counted).sum(axis=-2) / np.maximum(total, 1e-300), np.nan)
