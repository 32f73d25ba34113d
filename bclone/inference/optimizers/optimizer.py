"""The contract of an optimizer."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from typing import Any, ClassVar, NoReturn

import numpy as np

from bclone.controllers.parameters import Space
from bclone.inference.optimizers.box import Box
from bclone.traces.trace import Floats

#: Yields points of shape (candidates, dimensions), and is sent their scores, shape (candidates,).
Generations = Generator[Floats, Floats, NoReturn]


class Optimizer(ABC):
    """Minimises over the unit box: `ask` for a generation, score it, `tell` the scores, and repeat.

    A subclass writes its algorithm as one plain loop in `generations`. The same seed and the same scores
    must give the same points, because a fit resumes by telling the saved scores again.

    Attributes:
        settings: The optimizer's own settings, declared like an agent's parameters.
        drifts: It wanders among values that score alike, so even a short search ends by centring them.
        settled: True while going on is unlikely to help.
    """

    settings: ClassVar[Space] = Space()
    drifts: ClassVar[bool] = False

    def __init__(self, box: Box, start: Floats, seed: int, options: Mapping[str, object] | None = None) -> None:
        self.box, self.start = box, np.array(start, float)
        self.rng = np.random.default_rng(seed)
        self.options: dict[str, Any] = self.settings.defaults | self.settings.check(options or {})
        self.best, self.best_score = self.start, np.inf
        self.settled = False
        self._generations = self.generations()
        self._asked: Floats | None = None

    @abstractmethod
    def generations(self) -> Generations: ...

    def ask(self) -> Floats:
        """Points of shape (candidates, dimensions). The first generation holds the start."""
        if self._asked is None:
            self._asked = next(self._generations)
        return self._asked.copy()

    def tell(self, scores: Floats) -> None:
        """One score for each point that was asked; lower is better, and NaN ranks last."""
        asked = self.ask()
        if np.shape(scores) != (len(asked),):
            raise ValueError(f"expected scores of shape ({len(asked)},), got {np.shape(scores)}")
        ranked = np.where(np.isfinite(scores), scores, np.inf)
        if ranked.min() < self.best_score:
            self.best, self.best_score = asked[ranked.argmin()], float(ranked.min())
        self._asked = self._generations.send(ranked)
