"""One parameter at a time, for spaces with many choices and few slopes."""

from collections.abc import Generator

import numpy as np

from bclone.controllers.parameters import Space, integer, real
from bclone.inference.optimizers.optimizer import Generations, Optimizer
from bclone.traces.trace import Floats

_FEW_VALUES = 5
_LEAST_STEP = 1e-4


class Coordinates(Optimizer):
    """Sweeps over the parameters until none helps, then kicks a few and sweeps again: iterated local search."""

    settings = Space(
        real("step", 0.001, 0.5, 0.15, "share of the range", "How far the first tries lie from the start"),
        real("tolerance", 0, 0.1, 0.001, "share of the score", "A sweep that gains less ends the descent"),
        integer("kick", 1, 20, 3, "", "Parameters that are drawn afresh for the next descent"),
        integer("patience", 0, 100, 6, "", "Descents without a gain before the search counts as settled"),
    )

    drifts = True

    def generations(self) -> Generations:
        point, fruitless = self.start, 0
        while True:
            before = self.best_score
            yield from self._descend(point)
            fruitless = 0 if self._gained(before, self.best_score) else fruitless + 1
            self.settled = fruitless >= self.options["patience"]
            point = self.best.copy()
            kicked = self.rng.permutation(len(point))[: self.options["kick"]]
            point[kicked] = self.rng.random(len(kicked))

    def _descend(self, point: Floats) -> Generator[Floats, Floats, None]:
        score, before = float((yield point[None])[0]), np.inf
        steps, idle_sweeps = np.full(len(point), self.options["step"]), 0
        while idle_sweeps < 2:
            for axis in self.rng.permutation(len(point)):
                tries = np.tile(point, (len(values := self._values(point, axis, steps[axis])), 1))
                tries[:, axis] = values
                scores = yield tries
                if scores.min() < score:
                    point, score = tries[scores.argmin()], float(scores.min())
                elif (scores == score).all():
                    # It has no effect here. Another value may suit a later change of something else.
                    point = tries[-1]
                else:
                    steps[axis] = max(steps[axis] / 2, _LEAST_STEP)
            idle_sweeps, before = 0 if self._gained(before, score) else idle_sweeps + 1, score

    def _values(self, point: Floats, axis: int, step: float) -> Floats:
        count = self.box.options[axis]
        if 0 < count <= _FEW_VALUES:
            own = min(int(point[axis] * count), count - 1)
            return self.rng.permutation((np.delete(np.arange(count), own) + 0.5) / count)
        step = max(step, 1 / count) if count else step
        return np.array(
            [
                point[axis] - step,
                point[axis] + step,
                point[axis] + 2 * step * self.rng.standard_normal(),
                self.rng.random(),
            ]
        ).clip(0, 1)

    def _gained(self, before: float, after: float) -> bool:
        return bool(after + self.options["tolerance"] * abs(after) < before)
