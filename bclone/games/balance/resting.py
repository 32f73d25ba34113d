"""Where the lean rests in play. Without it, a bias towards one side would look like a weakness of the other."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bclone.games.balance.directions import SIDES
from bclone.games.balance.legs import Leg
from bclone.traces.trace import Floats

# How far from the run's centre a player is expected to rest, before their play says more: mm, or % of full tilt.
_USUAL_BIAS = 8.0
# The error of one pause as a reading of the rest, in the same unit.
_PAUSE_ERROR = 5.0
# A pause is far below the usual lean, both as a share of it and in the player's own unsteadiness.
_PAUSE_SHARE, _PAUSE_SPREADS = 0.7, 2.5
_AT_REST_SHARE = 0.4
# Whoever presses on a wall with this share of their whole lean shows their reach there, and not their rest.
_PRESSING_SHARE = 0.45
# Further errors of a reading between walls, as shares: of the bias, since a player may steer against part of it,
# and of their lean towards a wall, which need not cancel.
_CORRECTED_SHARE, _UNCANCELLED_SHARE = 0.35, 0.05
_LEAST_BLOCKS = 3


def rest_of(legs: Sequence[Leg], axis: int) -> tuple[float, float]:
    """The rest on one axis and its standard error, from each kind of reading weighed by its precision."""
    readings = [(0.0, _USUAL_BIAS), *(_between_walls(legs, axis) or _in_pauses(legs, axis))]
    values, errors = np.array(readings).T
    return float(np.average(values, weights=errors**-2)), float((errors**-2).sum() ** -0.5)


def holding(along: Floats) -> NDArray[np.bool_]:
    """For one leg: False in a pause, and in the half seconds on either side of it."""
    usual, spread = _usual(along), np.median(abs(np.diff(along))) if len(along) > 1 else 0.0
    paused = along < min(_PAUSE_SHARE * usual, usual - _PAUSE_SPREADS * spread)
    return np.asarray(~(paused | np.r_[False, paused[:-1]] | np.r_[paused[1:], False]))


def _usual(along: Floats) -> float:
    return float(np.percentile(along, 75))


def _between_walls(legs: Sequence[Leg], axis: int) -> list[tuple[float, float]]:
    """A channel asks for no lean across it. Keeping to its inner or outer wall cancels between opposite legs."""
    crossing = [leg for leg in legs if SIDES[leg.side][0] != axis]
    groups = [[leg.across[leg.clear > 0.5] for leg in crossing if leg.inward == inward] for inward in (1, -1)]
    if any(sum(map(len, group)) < _LEAST_BLOCKS for group in groups):
        return []
    first, second = (np.concatenate(group) for group in groups)
    whole = [_usual(leg.along) for leg in legs if SIDES[leg.side][0] == axis]
    rest, pressing = (first.mean() + second.mean()) / 2, abs(np.median(first) - np.median(second)) / 2
    if whole and max(abs(rest), pressing) > _PRESSING_SHARE * np.mean(whole):
        return []
    residuals = np.concatenate([first - first.mean(), second - second.mean()])
    variance = max(residuals @ residuals / (len(residuals) - 2), 1e-2)
    # Neighbouring half seconds are alike, so they count for less.
    carry = np.clip(np.mean(residuals[1:] * residuals[:-1]) / variance, 0, 0.8)
    error = math.sqrt(variance * (1 + carry) / (1 - carry) * (1 / len(first) + 1 / len(second))) / 2
    bias = math.sqrt(max(rest**2 - error**2, 0))
    return [(rest, math.hypot(error, _CORRECTED_SHARE * bias, _UNCANCELLED_SHARE * pressing))]


def _in_pauses(legs: Sequence[Leg], axis: int) -> Iterator[tuple[float, float]]:
    """The half seconds by which the body has had time to settle, and has not yet set off again."""
    for leg in legs:
        low = leg.along < _AT_REST_SHARE * _usual(leg.along)
        settled = np.flatnonzero(low[1:-1] & low[:-2] & (low[2:] | (leg.along[1:-1] < leg.along[:-2]))) + 1
        own_axis, sign = SIDES[leg.side]
        if len(settled):
            lean = sign * leg.along if own_axis == axis else leg.across
            yield float(np.median(lean[settled])), _PAUSE_ERROR
