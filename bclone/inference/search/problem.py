"""What is being fitted: points of the unit box in, scores out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.fitness import Fitness, Objective
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Draw
from bclone.core.contract.parts.likelihoods import objective_of
from bclone.core.threads import ThreadPool
from bclone.inference.optimizers.box import Box
from bclone.inference.priors import BoxPrior, Prior
from bclone.traces.trace import Floats, Trace

#: From points of shape (points, axes) to scores of shape (points, parts).
Scorer = Callable[[Floats], Floats]
_GOLDEN_RATIO = 1.618


@dataclass(frozen=True)
class Problem:
    """`draw` holds the start of the free ones, and the values of the rest."""

    draw: Draw
    recordings: Sequence[Trace]
    #: How much each recording counts.
    weights: Floats
    free: Sequence[str]
    threads: ThreadPool
    prior: Prior = field(default_factory=Prior)

    def narrowed(
        self, runs: Sequence[int] | None = None, free: Sequence[str] | None = None, params: Params | None = None
    ) -> "Problem":
        """With only some of the runs, other free parameters, or another start."""
        kept = list(range(len(self.recordings)) if runs is None else runs)
        draw = self.draw._replace(params=params or self.draw.params)
        recordings = [self.recordings[index] for index in kept]
        return replace(self, draw=draw, recordings=recordings, weights=self.weights[kept], free=free or self.free)

    def sampled(self, count: int) -> "Problem":
        """With at most this many runs, from all through the visit and from as many tasks as can be.

        A larger sample holds every smaller one.
        """
        scattered = np.arange(len(self.recordings)) * _GOLDEN_RATIO % 1
        seen: Counter[object] = Counter()
        turns = {}
        for run in np.lexsort((scattered, -self.weights)).tolist():
            seen[task := self.draw.domain.task(self.recordings[run])] += 1
            turns[run] = seen[task]
        return self.narrowed(sorted(sorted(turns, key=turns.__getitem__)[:count]))

    @cached_property
    def box(self) -> Box:
        return Box([self.draw.agent.space[name] for name in self.free])

    @cached_property
    def start(self) -> Floats:
        return self.point(self.draw.params)

    @cached_property
    def box_prior(self) -> BoxPrior:
        space, spreads = self.draw.agent.space, self.prior.spread
        shares = [
            spreads[name] / (space[name].high - space[name].low) if name in spreads else self.prior.usual_spread
            for name in self.free
        ]
        mean = self.point(space.defaults | space.check(self.prior.mean))
        return BoxPrior(mean, np.array(shares), np.array([name in spreads for name in self.free]))

    def axes(self, names: Sequence[str] | None) -> NDArray[np.int64]:
        """Where these parameters are in a point; None means all."""
        return np.flatnonzero([names is None or name in names for name in self.free])

    def embed(self, partial: Floats, axes: NDArray[np.int64], rest: Floats) -> Floats:
        """Whole points from ones that give only some axes."""
        points = np.tile(rest, (len(partial), 1))
        points[:, axes] = partial
        return points

    def point(self, params: Params) -> Floats:
        return self.box.point(self.draw.agent.space.numbers(params)[self._columns])

    def params(self, point: Floats) -> Params:
        return self.draw.agent.space.params(self.numbers(point[None])[0])

    def objective(self, fitness: Fitness, seed: int) -> Objective:
        return objective_of(self.draw.domain, self.draw.agent, self.recordings, fitness, seed)

    def parts(self, objective: Objective, points: Floats) -> Floats:
        """Weighted scores of shape (points, parts)."""
        weights = self.weights[objective.runs]
        # Many points differ only within one option of a flag or a choice.
        batch = self.numbers(points)
        places: dict[bytes, int] = {}
        same_as = [places.setdefault(row.tobytes(), place) for place, row in enumerate(batch)]
        distinct, inverse = np.unique(same_as, return_inverse=True)
        return self.threads.share_rows(objective.score, batch[distinct])[inverse] * (weights / weights.mean())

    @cached_property
    def _columns(self) -> list[int]:
        return [list(self.draw.agent.space).index(name) for name in self.free]

    @cached_property
    def _fixed(self) -> Floats:
        return self.draw.agent.space.numbers(self.draw.params)

    def numbers(self, points: Floats) -> Floats:
        batch = np.tile(self._fixed, (len(points), 1))
        # Rounded, so that a value such as 5 survives the trip through the unit box.
        batch[:, self._columns] = self.box.numbers(points).round(12)
        return batch
