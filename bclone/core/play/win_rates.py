"""How sure a win rate is, when run n was played by draw n modulo the number of draws."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone

# Fewer runs of each draw could not tell the fit's doubt from chance.
_LEAST_RUNS_A_DRAW = 4


def draws_for(clone: Clone, runs: int) -> int:
    """How many of the clone's draws share this many runs."""
    return min(len(clone.draws), max(runs // _LEAST_RUNS_A_DRAW, 1))


def variance_between_draws(clone: Clone, results: NDArray[Any]) -> float:
    """The variance of the draws' true means of something that was counted in each run, as in a one-way ANOVA."""
    if (draws := draws_for(clone, len(results))) == 1:
        return 0.0
    table = results[: len(results) // draws * draws].reshape(-1, draws)
    sampling_variance = table.var(axis=0, ddof=1).mean() / len(table)
    return max(float(table.mean(axis=0).var(ddof=1) - sampling_variance), 0.0)


def win_interval(wins: NDArray[np.bool_], fit_variance: float, model_error: float) -> tuple[float, float]:
    """The middle 90% of the beta distribution that has the variance of the runs, the fit and the model together.

    `model_error` is the standard deviation that a wrong model adds at a win rate of a half. More runs never remove it.
    """
    runs, rate = len(wins), float(np.mean(wins))
    mean = (rate * runs + 0.5) / (runs + 1)
    # A clone that never loses does not show that the player never does.
    mean += (0.5 - mean) * model_error
    variance = mean * (1 - mean) * (1 / (runs + 2) + 4 * model_error**2) + fit_variance
    concentration = max(mean * (1 - mean) / variance - 1, 0.1)
    low, high = scipy.special.betaincinv(mean * concentration, (1 - mean) * concentration, (0.05, 0.95)).tolist()
    return min(low, rate), max(high, rate)
