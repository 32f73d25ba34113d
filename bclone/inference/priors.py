"""A prior over the unit box."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.trace import Floats


class BoxPrior(NamedTuple):
    """One entry an axis."""

    mean: Floats
    spread: Floats
    #: Whether the user gave its spread. The usual gentle pull only steadies a fit, and must not pass for knowledge.
    informative: NDArray[np.bool_]

    def on(self, axes: NDArray[np.int64]) -> "BoxPrior":
        return BoxPrior(self.mean[axes], self.spread[axes], self.informative[axes])

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Shape (count, axes): normal where the prior is informative, and elsewhere even over the range."""
        even = rng.random((count, len(self.mean)))
        return np.where(self.informative, (self.mean + self.spread * scipy.special.ndtri(even)).clip(0, 1), even)

    def surprise(self, points: Floats) -> Floats:
        """Minus the logarithm of the density, up to a constant. Shape (points,)."""
        return (((points - self.mean) / self.spread) ** 2).sum(axis=1) / 2

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """What is known of an axis that the recordings say nothing about."""
        reach = np.where(self.informative, scipy.special.ndtri(0.95) * self.spread, 1.0)
        return (self.mean - reach).clip(0, 1), (self.mean + reach).clip(0, 1)
