"""CMA-ES with restarts, beside a race over the parameters that have no slope."""

from collections.abc import Generator
from itertools import count
from typing import Any

import numpy as np

from bclone.controllers.parameters import Space, integer, real
from bclone.inference.optimizers.deferring import deferring
from bclone.inference.optimizers.optimizer import Generations, Optimizer
from bclone.traces.trace import Floats

# Its shortcuts and its surrogate models are not used, and load pyplot and all of SciPy's statistics.
with deferring("cma.s", "cma.fitness_models"):
    import cma

# A descent has stalled when this many generations, plus two a dimension, gain less than the tolerance.
_STALL_GENERATIONS = 12


class CmaEs(Optimizer):
    """Each generation holds a CMA-ES sample of the smooth parameters, and some challengers.

    A challenger is the descent's best point with other values for booleans, choices and parameters that
    act in jumps. A Gaussian has no meaning over those, and would stop trying them as it narrows. The winner's
    values serve the next generation, so CMA-ES always ranks candidates that differ in smooth parameters only.
    """

    settings = Space(
        integer("population", 0, 1000, 0, "", "Candidates in a generation; 0 follows the number of parameters"),
        real("step", 0.001, 0.5, 0.15, "share of the range", "The spread of the first generation"),
        real("tolerance", 0, 0.1, 0.003, "share of the score", "A smaller gain counts as none"),
        integer("patience", 0, 100, 2, "", "Restarts without a gain before the search counts as settled"),
    )

    def generations(self) -> Generations:
        start, fruitless = self.start, 0
        for restart in count():
            before = self.best_score
            yield from self._descend(start, growth=1.3 ** min(restart, 6))
            fruitless = 0 if self._gained(before, self.best_score) else fruitless + 1
            self.settled = fruitless >= self.options["patience"]
            # By turns: afresh from the best, and halfway to anywhere with other flags.
            anywhere = self.rng.random(len(self.box))
            elsewhere = np.where(self.box.jumps, anywhere, (self.best + anywhere) / 2)
            start = elsewhere if restart % 2 else self.best
        raise AssertionError("unreachable")

    def _descend(self, start: Floats, growth: float) -> Generator[Floats, Floats, None]:
        smooth = np.flatnonzero(~self.box.jumps)
        size = round(growth * (self.options["population"] or 6 + 3 * np.log(len(self.box))))
        strategy = self._strategy(start[smooth], smooth, max(size, 4)) if len(smooth) else None
        leader, leader_score = start, float((yield start[None])[0])
        history = [leader_score]
        span = _STALL_GENERATIONS + 2 * len(self.box)
        while len(history) <= span or self._gained(history[-span], history[-1]):
            drawn = strategy.ask() if strategy else []
            sample = np.tile(leader, (len(drawn), 1))
            if strategy:
                sample[:, smooth] = _fold(np.array(drawn)[:, : len(smooth)])
            points = np.vstack([sample, self._challengers(leader, size)])
            scores = yield points
            if strategy:
                # Ranks are all that CMA-ES uses, and they stay finite when a candidate has failed.
                strategy.tell(drawn, scores[: len(drawn)].argsort(kind="stable").argsort().tolist())
            if scores.min() < leader_score:
                leader, leader_score = points[scores.argmin()], float(scores.min())
            elif strategy and strategy.sigma * strategy.D.max() < 1e-9:
                return
            history.append(leader_score)

    def _strategy(self, mean: Floats, smooth: Any, size: int) -> Any:
        # cma needs two dimensions; a spare one is never read.
        spare = int(len(mean) == 1)
        options = self.box.options[smooth]
        # An integer keeps enough spread to reach its neighbours.
        least_spread = np.where(options > 0, 0.25 / np.maximum(options, 1), 0.0)
        settings = {
            "popsize": size,
            "minstd": np.pad(least_spread, (0, spare)),
            "maxstd": 0.5,
            "randn": lambda *shape: self.rng.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
            "verb_log": 0,
            "signals_filename": "",
        }
        return cma.CMAEvolutionStrategy(np.pad(mean, (0, spare)), self.options["step"], settings)

    def _challengers(self, leader: Floats, size: int) -> Floats:
        jumps = self.box.jumps
        shape = (size if jumps.any() else 0, len(self.box))
        # From one changed parameter to all of them, so that flags which only help together get tried.
        changed = jumps & (self.rng.random(shape) < self.rng.random((shape[0], 1)) ** 2)
        if jumps.any():
            changed[np.arange(size), self.rng.choice(np.flatnonzero(jumps), size)] = True
        nearby = _fold(leader + self.rng.standard_normal(shape) * 10 ** self.rng.uniform(-2, 0, shape))
        return np.where(changed, np.where(self.box.unordered, self.rng.random(shape), nearby), leader)

    def _gained(self, before: float, after: float) -> bool:
        return bool(after + self.options["tolerance"] * abs(after) < before)


def _fold(points: Floats) -> Floats:
    """Mirror into the box. Clipping would make everything outside it one flat plain."""
    return np.asarray(1 - np.abs(points % 2 - 1))
