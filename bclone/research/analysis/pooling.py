"""Statistics for several estimates that each have their own error, as in a meta-analysis."""

from typing import NamedTuple

import numpy as np
import scipy

from bclone.traces.trace import Floats

#: A 90% interval is this many standard errors wide.
ERRORS_AN_INTERVAL = 2 * 1.645
SIGNIFICANCE = 0.05


class Pooled(NamedTuple):
    mean: float
    #: The standard error of that mean.
    error: float
    #: The standard deviation of the true values, without the part that their errors add.
    spread: float
    #: How far a further true value may lie from the mean, which allows for the doubt about both.
    predictive_spread: float
    members: int

    @property
    def interval(self) -> tuple[float, float]:
        """Of the mean, 90%."""
        margin = float(scipy.special.stdtrit(self.members - 1, 0.95)) * self.error
        return self.mean - margin, self.mean + margin


def pool(values: Floats, errors: Floats, widest: float) -> Pooled:
    """The normal hierarchical model (Gelman et al. 2013, section 5.4), with a half-normal prior on the spread.

    `widest` is the scale of that prior, which matters only with very few values.
    """
    spreads = widest * np.geomspace(1e-4, 3, 400)
    precisions = 1 / (errors**2 + spreads[:, None] ** 2)
    totals = precisions.sum(axis=1)
    means = precisions @ values / totals
    misfits = (precisions * (values - means[:, None]) ** 2).sum(axis=1)
    log_posterior = (np.log(precisions).sum(axis=1) - np.log(totals) - misfits - (spreads / widest) ** 2) / 2
    # The grid is even in the logarithm, and the prior in the spread itself.
    posterior = scipy.special.softmax(log_posterior + np.log(spreads))
    middle = int(posterior.cumsum().searchsorted(0.5))
    predictive = np.sqrt(posterior @ (spreads**2 + 1 / totals))
    return Pooled(
        float(posterior @ means), float(totals[middle] ** -0.5), float(spreads[middle]), float(predictive), len(values)
    )


class Gap(NamedTuple):
    value: float
    #: 95%.
    low: float
    high: float
    p_value: float


def gap_of(value: float, error: float, freedom: float) -> Gap:
    """By Student's t."""
    margin = float(scipy.special.stdtrit(freedom, 0.975)) * error
    p_value = 2 * float(scipy.special.stdtr(freedom, -abs(value) / error)) if error else float(value == 0)
    return Gap(value, value - margin, value + margin, p_value)


def gap_between(first: Pooled, second: Pooled) -> Gap:
    """With Welch's degrees of freedom."""
    variance = first.error**2 + second.error**2
    freedom = variance**2 / sum(each.error**4 / (each.members - 1) for each in (first, second))
    return gap_of(first.mean - second.mean, variance**0.5, freedom)


def slope_of(values: Floats, errors: Floats, times: Floats) -> Gap:
    """A line through three estimates or more, which may scatter around it by more than their errors.

    That scatter is Paule and Mandel's (1982), and the t test Knapp and Hartung's (2003).
    """
    design, freedom = np.column_stack([np.ones(len(times)), times]), len(values) - 2

    def line(scatter: float) -> tuple[float, float, float]:
        weights = 1 / (errors**2 + scatter**2 + 1e-18)
        covariance = np.linalg.inv(design.T * weights @ design)
        fitted = covariance @ (design.T * weights @ values)
        return float(fitted[1]), float(covariance[1, 1] ** 0.5), float(weights @ (values - design @ fitted) ** 2)

    scatter = 0.0
    if line(0)[2] > freedom:
        scatter = scipy.optimize.brentq(lambda each: line(each)[2] - freedom, 0, 2 * float(np.ptp(values)))
    return gap_of(*line(scatter)[:2], freedom)
