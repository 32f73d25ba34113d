"""A child's goals and weights, solved for at once.

A search that changes one goal at a time stops at a child who is nearly right. But a goal and its weight are one signed
number, in which her `inklings` are smooth. So least squares can move them all together.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from bclone.controllers.parameters import Params, Space
from bclone.controllers.playground.space import AIMS, GOALS
from bclone.games.event_domain import Forecast
from bclone.games.playground.forecasts import NEAR_A_TIE, inklings
from bclone.games.playground.recess import Recess
from bclone.traces.trace import Floats

_RATES = ("alpha", "first_reference")
_FIRST_MEMORIES = (3, 7, 11)
_ROUNDS, _STEPS_A_ROUND = 2, 7
# Blurred ties leave few false valleys, so the first descent is on them.
_BLURRED_TIE = 0.25
# Wide enough to see past the roughness that near ties leave.
_PROBE = 0.01
# As a share of the largest weight. The least that a child can have is twice this.
_NEGLIGIBLE = 0.05


def solve_goals(space: Space, recesses: Sequence[Recess], start: Params) -> Params:
    """Without context any goal may come or go. With it, the goals also define the contexts, so the same ones stay."""
    goals = [goal for goal in GOALS if not start["context"] or start[goal] != "absent"]
    blurred, sharp = ([inklings(recess, tie) for recess in recesses] for tie in (_BLURRED_TIE, NEAR_A_TIE))
    if not goals or not sum(len(each.recorded) for each in sharp):
        return start
    # The weights adapt to a wrong memory and then hide the right one. With context, the memory is already known.
    memories = [start["memory"]] if start["context"] else _FIRST_MEMORIES
    tried = {}
    for memory in memories:
        solver = _Solver(space, blurred, start | {"memory": memory}, goals)
        values = solver.descend(np.append(solver.first_weights(), [start[name] for name in _RATES]))
        solver.inklings = sharp
        tried[solver] = solver.descend(values)
    solver = min(tried, key=lambda each: each.loss(tried[each]))
    values = tried[solver]
    for _ in range(_ROUNDS):
        solver.settle("memory", range(int(space["memory"].low), int(space["memory"].high) + 1), values)
        solver.settle("path_division", (False, True), values)
        values = solver.descend(values)
    return solver.params(values)


class _Solver:
    """Its values are the signed weights of `goals`, and then `_RATES`."""

    def __init__(self, space: Space, forecasts: Sequence[Forecast], start: Params, goals: list[str]) -> None:
        self._space, self.inklings, self._rest, self._goals = space, forecasts, dict(start), goals
        places = list(space).index
        self._aims, self._rates = list(map(places, goals)), list(map(places, _RATES))
        self._weights = [places(f"{goal}_weight") for goal in goals]

    def _numbers(self, values: Floats) -> Floats:
        numbers, (weights, rates) = self._space.numbers(self._rest), np.split(values, [len(self._goals)])
        numbers[self._aims] = np.where(weights < 0, AIMS.index("avoid"), AIMS.index("want"))
        numbers[self._weights], numbers[self._rates] = np.abs(weights), rates
        return numbers

    def loss(self, values: Floats) -> float:
        numbers = self._numbers(values)
        misses = (each.predict(numbers) - each.recorded for each in self.inklings)
        return float(sum(np.vdot(each, each) for each in misses))

    def first_weights(self) -> Floats:
        """The goal that explains most alone, and then each other one with the sign that helps."""
        rates, singles = [float(self._rest["alpha"]), 0.0], np.eye(len(self._goals))
        ranked = sorted(singles, key=lambda single: self.loss(np.append(single, rates)))
        weights = ranked[0]
        self.settle("path_division", (False, True), np.append(weights, rates))
        for single in ranked[1:]:
            weights = min(
                (weights + size * single for size in (0, -0.5, 0.5)), key=lambda w: self.loss(np.append(w, rates))
            )
        return weights

    def descend(self, values: Floats) -> Floats:
        """The solver gets a small problem with the same sum of squares, gradient and curvature."""

        def length(at: Floats) -> Floats:
            return np.append(self.loss(at) ** 0.5, np.zeros(len(at)))

        def slopes(at: Floats) -> Floats:
            products = np.zeros((len(at) + 1, len(at) + 1))
            points = [self._numbers(each) for each in (at, *(at + _PROBE * np.eye(len(at))))]
            for each in self.inklings:
                rows = np.array([each.predict(point).ravel() for point in points])
                rows[1:] -= rows[0]
                rows[0] -= each.recorded.ravel()
                products += rows @ rows.T
            along = products[0, 1:] / (products[0, 0] ** 0.5 + 1e-300)
            sizes, across = np.linalg.eigh(products[1:, 1:] - np.outer(along, along))
            return np.vstack([along, (across * np.sqrt(sizes.clip(0))).T]) / _PROBE

        bounds = np.array([(-2, 2)] * len(self._goals) + [(self._space[n].low, self._space[n].high) for n in _RATES])
        low, high = bounds.T
        inside = values.clip(low + 1e-6, high - 1e-6)
        found = scipy.optimize.least_squares(length, inside, slopes, (low, high), max_nfev=_STEPS_A_ROUND).x
        found[: len(self._goals)] /= np.abs(found[: len(self._goals)]).max() + 1e-12
        return found

    def settle(self, name: str, options: Sequence[int], values: Floats) -> None:
        def loss_with(option: int) -> float:
            self._rest[name] = option
            return self.loss(values)

        self._rest[name] = min(options, key=loss_with)

    def params(self, values: Floats) -> Params:
        found = self._rest | dict(zip(_RATES, values[len(self._goals) :].tolist(), strict=True))
        for goal, weight in zip(self._goals, values.tolist(), strict=False):
            kept = abs(weight) > _NEGLIGIBLE or found["context"]
            found[goal] = ("avoid" if weight < 0 else "want") if kept else "absent"
            found[f"{goal}_weight"] = max(abs(weight), self._space[f"{goal}_weight"].low)
        return found
