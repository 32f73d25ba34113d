"""Weights for several models, by how well each predicts left-out runs."""

import numpy as np
import scipy

from bclone.core.contract.statistic import mean_over_runs
from bclone.core.play.posterior_predictive import PosteriorPredictive
from bclone.traces.trace import Floats

# A run's statistics repeat each other, and count as about this many independent ones.
_INDEPENDENT_STATISTICS = 5
_DEGREES_OF_FREEDOM = 4
_LEAST_SPREAD = 0.5
_RIDGE = 0.1
_RESAMPLES = 1000


def left_out_log_densities(plays: Floats, predictive: PosteriorPredictive) -> Floats:
    """Of each run, for a model that is calibrated on the other runs. `plays` has shape (draws, runs, statistics).

    Regressing a run's statistics on those of the others, over the draws, stands in for calibrating again.
    """
    scale, densities = predictive.scale, []
    for run, recorded in enumerate(scale.apply(predictive.observed)):
        weights = predictive.weights * (np.arange(len(predictive.observed)) != run)[:, None]
        seen, others = (scale.apply(mean_over_runs(each, weights)) for each in (predictive.observed, plays))
        (centre, predictors), (mean, targets) = _centred(others), _centred(scale.apply(plays[:, run]))
        covariance = predictors.T @ predictors
        slopes = np.linalg.solve(covariance + np.diag(_RIDGE * covariance.diagonal() + 1), predictors.T @ targets)
        spread = np.hypot((targets - predictors @ slopes).std(axis=0), _LEAST_SPREAD)
        expected = mean + np.nan_to_num(seen - centre) @ slopes
        each = _log_density_of_t((recorded - expected) / spread) - np.log(spread)
        densities.append(_INDEPENDENT_STATISTICS * np.mean(each[np.isfinite(each)]))
    return np.array(densities)


def model_weights(log_densities: Floats, rng: np.random.Generator) -> Floats:
    """From shape (models, runs). This is pseudo-Bayesian model averaging with a Bayesian bootstrap (Yao et al. 2018).

    Stacking would keep a share of a model that is worse on five runs of six, and its falls would spoil the mixture.
    """
    runs = log_densities.shape[1]
    counts = runs * rng.dirichlet(np.ones(runs), _RESAMPLES)
    return np.asarray(scipy.special.softmax(counts @ log_densities.T, axis=1).mean(axis=0))


def _log_density_of_t(values: Floats) -> Floats:
    """Written out, since `scipy.stats` is slow to load."""
    degrees = _DEGREES_OF_FREEDOM
    peak = -np.log(degrees) / 2 - scipy.special.betaln(0.5, degrees / 2)
    return np.asarray(peak - (degrees + 1) / 2 * np.log1p(values**2 / degrees))


def _centred(values: Floats) -> tuple[Floats, Floats]:
    masked = np.ma.masked_invalid(values)
    return masked.mean(axis=0).filled(0), (masked - masked.mean(axis=0)).filled(0)
