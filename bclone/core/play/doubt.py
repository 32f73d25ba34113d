"""How far a player's win rate may lie from their clone's. docs/trust.md gives the method and its reasons.

A run is won with the chance exp(−hazard). The logarithm of the player's hazard over the clone's is called the shift.
It is a Gaussian process with two parts: one for all levels, which drifts with time, and one that like levels share.
Wins and losses give its posterior, by Laplace's method (Rasmussen and Williams 2006, section 3.4).
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Outcome
from bclone.traces.trace import Floats

#: The standard deviations of the shift's two parts.
_GENERAL, _LOCAL = 0.3, 0.35
#: An outcome counts e times less after this many later runs.
_MEMORY = 80
#: By this chance the general part is this many times as large, because the player is unlike their clone.
_CHANCE_OF_A_STRANGER, _STRANGER = 0.1, 3
#: By this chance each, it jumped so many runs ago, with this standard deviation. Someone may suddenly stop winning.
_CHANCE_OF_A_JUMP, _RUNS_SINCE_A_JUMP, _JUMP = 0.003, (2, 4, 6, 10, 16, 200), 4.0
#: The standard deviation of a shift that is expected because the player has changed, as a share of it.
_SHARE_IN_DOUBT = 0.6
_SUREST = 0.994
_NEWTON_STEPS = 30
_NINETY_PERCENT = 1.645


class Discrepancy(NamedTuple):
    """Standard deviations of a player's win rate around their clone's, at a rate of a half."""

    #: What no number of runs removes, because the model is not the person.
    lasting: float
    #: What is added on a level like none that was recorded. Its square falls as 1 / (1 + relevant runs).
    unseen: float


class _Posterior(NamedTuple):
    #: The mean of the shift's general part, as the player is now.
    general: float
    #: The slope of each outcome's log likelihood at the mode.
    slopes: Floats


def general_shift(outcomes: tuple[Outcome, ...]) -> float:
    """The part of the shift that holds on every level, which is what a clone is corrected by."""
    return _posterior(outcomes).general if outcomes else 0.0


def believed_rate(clone: Clone, situation: Sequence[float], rate: float) -> float:
    """The player's likeliest win rate on a level, given the clone's.

    The two differ where the player's runs on like levels went otherwise, or ask for more than the clone can play.
    """
    if not clone.outcomes:
        return rate
    found = _posterior(clone.outcomes)
    local = _LOCAL**2 * _likeness(clone.outcomes, situation) ** 2 @ found.slopes
    # The shift was measured against chances that were never 1, and a correction does nothing where no run is lost.
    uncorrected = min(rate ** math.exp(-clone.correction), _SUREST)
    return float(uncorrected ** math.exp(found.general + local))


def model_doubt(
    discrepancy: Discrepancy, outcomes: Sequence[Outcome], situation: Sequence[float], rate: float
) -> float:
    """A standard deviation. A run lessens it as far as it is recent, on a like level, and was at least as hard."""
    hardness = np.minimum([(1 - each.expected) / max(1 - rate, 1e-9) for each in outcomes], 1)
    relevant_runs = (_recency(len(outcomes)) * _likeness(outcomes, situation) * hardness).sum()
    return math.hypot(discrepancy.lasting, discrepancy.unseen / math.sqrt(1 + relevant_runs))


def interval_around(rate: float, spread: float) -> tuple[float, float]:
    """90%, on the angular scale, where a standard deviation means the same at every rate."""
    angles = math.asin(math.sqrt(rate)) + _NINETY_PERCENT * spread * np.array([-1, 1])
    low, high = (np.sin(angles.clip(0, math.pi / 2)) ** 2).tolist()
    return low, high


def smoothed(wins: float, runs: int) -> float:
    """A win rate that is never 0 or 1, since some runs without a loss do not show that there is none."""
    return (wins + 0.5) / (runs + 1)


def _recency(runs: int) -> Floats:
    return np.exp(-np.arange(runs)[::-1] / _MEMORY)


def _likeness(outcomes: Sequence[Outcome], situation: Sequence[float]) -> Floats:
    apart = [
        math.dist(each.situation, situation) if len(each.situation) == len(situation) else np.inf for each in outcomes
    ]
    return np.exp(-np.square(apart) / 2)


@lru_cache(maxsize=512)
def _posterior(outcomes: tuple[Outcome, ...]) -> _Posterior:
    """The mean over several accounts of the general part, each weighed by how well it explains the outcomes."""
    ages, prior_shifts = np.arange(len(outcomes))[::-1], np.array([each.shift for each in outcomes])
    drifting = _GENERAL**2 * np.exp(-abs(ages[:, None] - ages) / _MEMORY)
    accounts = [drifting + _JUMP**2 * np.outer(ages < runs, ages < runs) for runs in _RUNS_SINCE_A_JUMP]
    chances = [_CHANCE_OF_A_JUMP] * len(accounts) + [_CHANCE_OF_A_STRANGER]
    accounts += [_STRANGER**2 * drifting, drifting]
    generals = [each + _SHARE_IN_DOUBT**2 * np.outer(prior_shifts, prior_shifts) for each in accounts]
    local = _LOCAL**2 * np.array([_likeness(outcomes, each.situation) for each in outcomes]) ** 2
    expected = -np.log([each.expected for each in outcomes]) * np.exp(prior_shifts)
    lost = np.array([not each.won for each in outcomes])
    slopes, log_evidences = zip(*(_mode(expected, lost, each + local) for each in generals), strict=True)
    logs = np.log([*chances, 1 - sum(chances)]) + log_evidences
    shares = np.exp(logs - np.logaddexp.reduce(logs))
    now = shares @ [general[-1] @ own for general, own in zip(generals, slopes, strict=True)]
    return _Posterior(float(prior_shifts[-1] + now), shares @ np.array(slopes))


def _mode(expected: Floats, lost: NDArray[np.bool_], covariance: Floats) -> tuple[Floats, float]:
    """The slopes and the logarithm of the evidence, for runs with these hazards before any shift."""
    slopes = np.zeros(len(lost))
    for _ in range(_NEWTON_STEPS):
        shifts = covariance @ slopes
        hazards = (expected * np.exp(shifts)).clip(1e-9, 50)
        odds = hazards / np.expm1(hazards)
        gradient, curvature = np.where(lost, odds, -hazards), np.where(lost, odds * (hazards + odds - 1), hazards)
        system = np.eye(len(lost)) + curvature[:, None] * covariance
        step = np.linalg.solve(system, curvature * shifts + gradient) - slopes
        # A loss where none was expected would throw a whole step far beyond the mode.
        slopes += step / max(size := abs(covariance @ step).max(), 1)
        if size < 1e-4:
            break
    log_likelihood = np.where(lost, np.log(-np.expm1(-hazards)), -hazards).sum()
    return slopes, float(log_likelihood - (slopes @ shifts + np.linalg.slogdet(system)[1]) / 2)
