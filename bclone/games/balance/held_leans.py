"""The lean held to each side, from rest and apart from tiring. A regression on the recording, with no player model."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.controllers.agent import Estimate
from bclone.games.balance.directions import SIDES
from bclone.games.balance.legs import Leg
from bclone.games.balance.resting import holding, rest_of
from bclone.traces.trace import Floats

_LEAST_BLOCKS = 3
# Leans are stated for this moment of a run, so that a slow visit and a quick one compare.
_STATED_AT_SECONDS = 10.0
# Whole legs differ by a share of the lean. A few can agree by luck, so it is never taken to be 0.
_LEG_SPREADS = (0.015, 0.06, 0.15)
_CARRY_OVERS = (0.1, 0.4, 0.65)
_MOSTLY_FULL = 0.25
# Weak pulls that keep the regression solvable: on the log of a lean, on tiring within a run, and on each run.
_LEAN_DOUBT, _TIRING_DOUBT, _RUN_DOUBT = 10.0, 0.6, 0.1


class HeldLeans(NamedTuple):
    """Logarithms, for the sides that were held for long enough."""

    sides: list[str]
    levels: Floats
    covariance: Floats
    #: Standard errors in half of a 90% interval.
    errors: float
    at_full_tilt: list[str]

    def lean(self, side: str) -> Estimate:
        return self._estimate({side: 1})

    def ratio(self, side: str, other: str) -> Estimate:
        return self._estimate({side: 1, other: -1})

    def _estimate(self, powers: Mapping[str, int]) -> Estimate:
        weights = np.array([powers.get(side, 0) for side in self.sides])
        level, margin = weights @ self.levels, self.errors * math.sqrt(weights @ self.covariance @ weights)
        return Estimate(*(math.exp(each) for each in (level, level - margin, level + margin)))


def held_leans(runs: Sequence[Sequence[Leg]]) -> HeldLeans:
    legs = [leg for run in runs for leg in run]
    nothing = HeldLeans([], np.zeros(0), np.zeros((0, 0)), 0.0, [])
    if not legs:
        return nothing
    rests = [rest_of(legs, axis) for axis in (0, 1)]
    counts = [len(leg.along) for leg in legs]
    leg_of = np.repeat(np.arange(len(legs)), counts)
    run_of = np.repeat([number for number, run in enumerate(runs) for _ in run], counts)
    side_of = np.repeat([leg.side for leg in legs], counts)
    seconds, full = np.concatenate([leg.seconds for leg in legs]), np.concatenate([leg.full for leg in legs])
    lean, rest_error = np.concatenate([leg.along for leg in legs]), np.zeros((sum(counts), 2))
    kept = np.zeros(len(lean), bool)
    for side, (axis, sign) in SIDES.items():
        own = side_of == side
        if own.any():
            rest, error = rests[axis]
            lean[own] -= sign * rest
            rest_error[own, axis] = sign * error
            held = np.concatenate([holding(leg.along) for leg in legs if leg.side == side])
            kept[own] = held & (held.sum() >= _LEAST_BLOCKS and lean[own][held].mean() > 0)
    if not (sides := [side for side in SIDES if kept[side_of == side].any()]):
        return nothing
    in_run = run_of[:, None] == np.arange(len(runs))
    tiring = np.log((60 + seconds) / (60 + _STATED_AT_SECONDS))
    design = np.column_stack([side_of[:, None] == np.array(sides), tiring, in_run - 1 / len(runs)])
    doubts = np.array([*[_LEAN_DOUBT] * len(sides), _TIRING_DOUBT, *[_RUN_DOUBT] * len(runs)])
    start = np.zeros(len(doubts))
    start[: len(sides)] = [math.log(lean[kept & (side_of == side)].mean()) for side in sides]
    levels, covariance = _regress(design[kept], lean[kept], leg_of[kept], rest_error[kept], start, doubts)
    errors = float(scipy.special.stdtrit(max(kept.sum() // 2 - len(sides), 2), 0.95))
    at_full_tilt = [side for side in sides if full[kept & (side_of == side)].mean() > _MOSTLY_FULL]
    return HeldLeans(sides, levels[: len(sides)], covariance[: len(sides), : len(sides)], errors, at_full_tilt)


def _regress(
    design: Floats, lean: Floats, leg_of: NDArray[np.intp], rest_error: Floats, start: Floats, doubts: Floats
) -> tuple[Floats, Floats]:
    """Generalized least squares with a log link. The noise is the one of a few that explains the residuals best."""
    same_leg = leg_of[:, None] == leg_of
    apart = abs(np.arange(len(lean))[:, None] - np.arange(len(lean)))
    steps = np.diff(lean)[leg_of[1:] == leg_of[:-1]]
    step_variance = max(np.mean(steps**2) if len(steps) else lean.var(), (0.01 * lean.mean()) ** 2)
    levels, pull = start, np.diag(doubts**-2)
    for _ in range(2):
        expected = np.exp(design @ levels)
        slopes = design * expected[:, None]
        target = lean - expected + slopes @ (levels - start)
        tried = []
        for carry in _CARRY_OVERS:
            for spread in _LEG_SPREADS:
                noise = step_variance / (2 - 2 * carry) * carry**apart + spread**2 * np.outer(expected, expected)
                noise = same_leg * noise + rest_error @ rest_error.T
                solved = np.linalg.solve(noise, np.column_stack([slopes, target]))
                precision, pulled = slopes.T @ solved[:, :-1] + pull, slopes.T @ solved[:, -1]
                shift = np.linalg.solve(precision, pulled)
                size = np.linalg.slogdet(noise)[1] + np.linalg.slogdet(precision)[1]
                tried.append((size + target @ solved[:, -1] - pulled @ shift, shift, precision))
        _, shift, precision = min(tried, key=lambda each: each[0])
        levels = start + shift.clip(-3, 3)
    return levels, np.asarray(np.linalg.inv(precision), float)
