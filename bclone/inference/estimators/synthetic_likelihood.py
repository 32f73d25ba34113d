"""A normal posterior from plays of candidates that lie around it.

A ridge regression learns to guess the parameters from the plays' summary statistics (Fearnhead and Prangle 2012). Its
left-out guesses are taken to be normal and linear in the true values, which gives a synthetic likelihood (Wood 2010)
for the recordings' guess. Whatever is not linear counts as noise, so it widens the posterior.
"""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.inference.priors import BoxPrior
from bclone.traces.trace import Floats

#: Shares of each statistic's spread. The least is added as noise that makes the recordings look like one more play.
_ALLOWANCES, _MOST_SURPRISE = (0.03, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2), 1.6
_PENALTIES = np.geomspace(1e-4, 10, 16)
_WILD = 8.0


class Normal(NamedTuple):
    mean: Floats
    covariance: Floats

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Within the unit box. Where that holds too little of it, the nearest draws are moved inside."""
        points = rng.multivariate_normal(self.mean, self.covariance, 50 * count, method="cholesky")
        outside = np.abs(points - points.clip(0, 1)).sum(axis=1)
        return points[np.argsort(outside, kind="stable")[:count]].clip(0, 1)

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        squares = (np.linalg.solve(self.covariance, (points - self.mean).T).T * (points - self.mean)).sum(axis=1)
        return np.asarray(squares < scipy.special.chdtri(len(self.mean), 0.05))


def posterior_from(
    points: Floats, simulated: Floats, observed: Floats, tolerance: float, prior: BoxPrior, rng: np.random.Generator
) -> Normal:
    """From candidates of shape (plays, axes) and their statistics of shape (plays, statistics)."""
    centre, prior_precision = points.mean(axis=0), np.diag(prior.spread**-2.0)
    statistics, own = _standardised(simulated, observed, tolerance, rng)
    if not len(own):
        return Normal(prior.mean, np.diag(prior.spread**2))
    # Guessing along the axes of the candidates' own scatter keeps a narrow ridge from being lost among wide ones.
    offsets = points - centre
    guesses, own_guess = _left_out_guesses(statistics, own, np.linalg.svd(offsets, full_matrices=False)[0])
    slopes = np.linalg.lstsq(offsets, guesses - guesses.mean(axis=0), rcond=None)[0].T
    residuals = guesses - guesses.mean(axis=0) - offsets @ slopes.T
    # The slopes and the covariance both come from these plays, and each takes as many degrees of freedom as axes.
    covariance = residuals.T @ residuals / (len(points) - 2 * len(centre) - 2)
    weighed = slopes.T @ np.linalg.pinv(covariance, hermitian=True)
    spread = np.linalg.inv(weighed @ slopes + prior_precision)
    pull = weighed @ (own_guess - guesses.mean(axis=0)) + prior_precision @ (prior.mean - centre)
    return Normal(centre + spread @ pull, (spread + spread.T) / 2)


def _standardised(
    simulated: Floats, observed: Floats, tolerance: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The statistics that tell anything, with as much noise added as the model's misfit calls for."""
    usable = np.isfinite(observed) & (np.isfinite(simulated).mean(axis=0) > 0.5)
    values, own = np.where(np.isfinite(simulated), simulated, np.nan)[:, usable], observed[usable]
    low, middle, high = np.nanpercentile(values, (10, 50, 90), axis=0).reshape(3, -1)
    # A run that blows up would outweigh all the others.
    reach = np.where(high > low, _WILD * (high - low) / 2, np.inf)
    values = np.where(np.isnan(values), middle, values).clip(middle - reach, middle + reach)
    varies = values.std(axis=0) > 1e-9
    values, own, mean = values[:, varies], own[varies], values[:, varies].mean(axis=0)
    unmatched = ((own - mean) ** 2 / 9 - values.var(axis=0)).clip(0)
    values = values + np.sqrt(tolerance**2 + unmatched) * rng.standard_normal(values.shape)
    values, own = ((each - values.mean(axis=0)) / values.std(axis=0) for each in (values, own))
    allowance = next((each for each in _ALLOWANCES if _surprise(values, own, each) < _MOST_SURPRISE), _ALLOWANCES[-1])
    return values + allowance * rng.standard_normal(values.shape), own


def _surprise(statistics: Floats, own: Floats, allowance: float) -> float:
    """The recordings' squared Mahalanobis distance from the plays, over that of a play which is left out."""
    precision = np.linalg.inv(statistics.T @ statistics + len(statistics) * allowance**2 * np.eye(len(own)))
    leverages = (statistics @ precision * statistics).sum(axis=1)
    return float(own @ precision @ own / (np.mean(leverages / (1 - leverages)) + 1e-12))


def _left_out_guesses(statistics: Floats, own: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Ridge regression with the best penalty for each target: the guess for each play left out, and the recordings'."""
    left, singular, right = np.linalg.svd(statistics, full_matrices=False)
    projected = left.T @ targets
    left_out, owns = [], []
    for penalty in len(statistics) * _PENALTIES:
        kept = singular**2 / (singular**2 + penalty)
        leverages = (left**2 @ kept)[:, None]
        left_out.append((left * kept @ projected - leverages * targets) / (1 - leverages))
        owns.append(own @ right.T * singular / (singular**2 + penalty) @ projected)
    best, columns = ((np.array(left_out) - targets) ** 2).sum(axis=1).argmin(axis=0), np.arange(targets.shape[1])
    return np.array(left_out)[best, :, columns].T, np.array(owns)[best, columns]
