"""What a fit believes before it sees the recordings, as the user states it and over the unit box."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.errors import InputError
from bclone.traces.trace import Floats


@dataclass(frozen=True)
class Prior:
    """What a fit believes before it sees the recordings. The default pulls gently towards each parameter's default.

    Attributes:
        mean: Where parameters are expected to lie, in place of their defaults. The search also starts there.
        spread: The standard deviation around that mean, in the parameter's own unit. It is weighed against the
            recordings for a random agent's smooth parameters, in the refit that gives the intervals.
        usual_spread: For the other parameters, as a share of each one's range.
    """

    mean: Mapping[str, float | bool | str] = field(default_factory=dict)
    spread: Mapping[str, float] = field(default_factory=dict)
    usual_spread: float = 0.35

    def __post_init__(self) -> None:
        for name, spread in {**self.spread, "the other parameters": self.usual_spread}.items():
            if not (isinstance(spread, int | float) and 0 < spread < math.inf):
                raise InputError(f"the prior's spread of {name} must be a number above 0, not {spread!r}.")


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

    def neg_log_density(self, points: Floats) -> Floats:
        """Up to a constant. Shape (points,)."""
        return (((points - self.mean) / self.spread) ** 2).sum(axis=1) / 2

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """What is known of an axis that the recordings say nothing about."""
        reach = np.where(self.informative, scipy.special.ndtri(0.95) * self.spread, 1.0)
        return (self.mean - reach).clip(0, 1), (self.mean + reach).clip(0, 1)
