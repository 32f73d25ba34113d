"""What is being fitted: points of the unit box in, scores out."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from bclone.controllers.parameters import Params
from bclone.domains.fitness import Fitness, Objective
from bclone.players import Player
from bclone.search.box import Box
from bclone.traces.trace import Floats, Trace


class Problem:
    """The player's parameters are the start of the free ones, and the values of the rest."""

    def __init__(
        self, player: Player, recordings: Sequence[Trace], free: Sequence[str], pool: Executor, workers: int
    ) -> None:
        self.player, self.recordings, self.free = player, recordings, list(free)
        self._pool, self._workers = pool, workers
        self._space = player.agent.space
        self._fixed = self._space.numbers(player.params)
        self._columns = [list(self._space).index(name) for name in free]
        self.box = Box([self._space[name] for name in free])
        self.start = self.point(player.params)
        self.default = self.point(self._space.defaults)

    def point(self, params: Params) -> Floats:
        return self.box.point(self._space.numbers(params)[self._columns])

    def params(self, point: Floats) -> Params:
        return self._space.params(self._numbers(point[None])[0])

    def objective(self, fitness: Fitness, seed: int) -> Objective:
        return self.player.domain.objective(self.player.agent, self.recordings, fitness, seed)

    def parts(self, objective: Objective, points: Floats) -> Floats:
        """Scores of shape (points, parts)."""
        first, *rest = np.array_split(self._numbers(points), min(self._workers, len(points)))
        others = [self._pool.submit(objective.score, share) for share in rest]
        return np.vstack([objective.score(first), *(other.result() for other in others)])

    def _numbers(self, points: Floats) -> Floats:
        batch = np.tile(self._fixed, (len(points), 1))
        # Rounded, so that a value such as 5 survives the trip through the unit box.
        batch[:, self._columns] = self.box.numbers(points).round(12)
        return batch
