"""How sure a win rate is, when run n was played by draw n modulo the number of draws."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

# Fewer runs of each draw could not tell the fit's doubt from luck.
_LEAST_RUNS_A_DRAW = 4
#: For a level like the recorded ones, and for one that asks for more. Set on the bench's development families.
MODEL_ERROR, MODEL_ERROR_BEYOND = 0.09, 0.11
# Calibration spreads the draws on purpose, so most of their variance is doubt about the model, counted above.
_SHARE_OF_CALIBRATED_VARIANCE = 1 / 3


def draws_for(runs: int, available: int) -> int:
    return min(available, max(runs // _LEAST_RUNS_A_DRAW, 1))


def variance_between_draws(wins: NDArray[Any], draws: int) -> float:
    """Of the true win rate, with that of the dice taken out."""
    if draws == 1:
        return 0.0
    table = wins[: len(wins) // draws * draws].reshape(-1, draws)
    luck = table.var(axis=0, ddof=1).mean() / len(table) if len(table) > 1 else 0.0
    return max(float(table.mean(axis=0).var(ddof=1) - luck), 0.0)


def win_interval(
    wins: NDArray[np.bool_], draws: int, model_error: float = 0.0, calibrated: bool = False
) -> tuple[float, float]:
    """The middle 90% of a beta distribution with the variance of the dice, the fit and the model together.

    `model_error` is the standard deviation that a wrong model adds at a win rate of a half. More runs never remove it.
    """
    runs, rate = len(wins), float(wins.mean())
    mean = (rate * runs + 0.5) / (runs + 1)
    if model_error:
        # A clone that never loses does not show that the player never does.
        mean += (0.5 - mean) * model_error
    between = variance_between_draws(wins, draws) * (_SHARE_OF_CALIBRATED_VARIANCE if calibrated else 1.0)
    variance = mean * (1 - mean) * (1 / (runs + 2) + 4 * model_error**2) + between
    weight = max(mean * (1 - mean) / variance - 1, 0.1)
    low, high = scipy.special.betaincinv(mean * weight, (1 - mean) * weight, (0.05, 0.95)).tolist()
    return min(low, rate), max(high, rate)
