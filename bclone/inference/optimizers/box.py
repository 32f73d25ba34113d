"""Free parameters as the unit box that optimizers search."""

from collections.abc import Sequence

import numpy as np

from bclone.controllers.parameters import Parameter, Params, Space
from bclone.traces.trace import Floats


class Box:
    """A real parameter maps linearly to 0..1. Any other gives each of its values an equal stretch.

    Every attribute has shape (dimensions,).
    """

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.options = np.array([parameter.options for parameter in parameters])
        self.jumps = np.array([parameter.jumps for parameter in parameters])
        self.unordered = np.array([parameter.kind in ("boolean", "choice") for parameter in parameters])
        self._low = np.array([parameter.low for parameter in parameters], float)
        self._high = np.array([parameter.high for parameter in parameters], float)
        nudges = np.array([entry.nudge / (entry.high - entry.low) or 1 / 40 for entry in parameters])
        self.nudges = np.where(self.options > 0, 1 / np.maximum(self.options, 1), nudges)

    def __len__(self) -> int:
        return len(self.options)

    def numbers(self, points: Floats) -> Floats:
        """Parameters' numbers for points of shape (..., dimensions)."""
        offsets = np.where(self.options > 0, np.floor(points * self.options), points * (self._high - self._low))
        return np.clip(self._low + offsets, self._low, self._high)

    def point(self, numbers: Floats) -> Floats:
        offsets = numbers - self._low
        middles = (offsets + 0.5) / np.maximum(self.options, 1)
        return np.where(self.options > 0, middles, offsets / (self._high - self._low))


def random_params(space: Space, names: Sequence[str], rng: np.random.Generator) -> Params:
    """Each of `names` drawn evenly from its whole range."""
    parameters = [space[name] for name in names]
    numbers = Box(parameters).numbers(rng.random(len(names)))
    return {entry.name: entry.value(number) for entry, number in zip(parameters, numbers, strict=True)}
