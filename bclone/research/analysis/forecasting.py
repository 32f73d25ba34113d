"""The next value of a short series, such as a player's skill from day to day."""

import numpy as np
import scipy

from bclone.controllers.agent import Estimate
from bclone.traces.trace import Floats

# Each step of a trend is this share of the one before, since gains get smaller (Gardner and McKenzie 1985).
_DAMPING = 0.9
# In units of the series' own typical step.
_SIZES = np.array([0.01, 0.15, 0.4, 1, 2])


def forecast_next(values: Floats, errors: Floats, times: Floats, then: float) -> Estimate:
    """With a 90% interval, for an estimate as exact as these. It needs two values or more.

    The series is a level, a damped trend, a random walk, good and bad days, and its own errors. The size of each part
    is unknown, so the forecasts for many sizes are averaged by how well each explains the series.
    """
    step = np.sqrt(np.mean(np.diff(values) ** 2) + np.mean(errors**2)) + 1e-12
    at = np.append(times, then) - times[0]
    trend, identity = (1 - _DAMPING**at) / (1 - _DAMPING), np.eye(len(at))
    parts = np.array([np.outer(trend, trend), np.minimum.outer(at, at), identity])
    sizes = np.stack(np.meshgrid(_SIZES, _SIZES, _SIZES), axis=-1).reshape(-1, len(parts))
    known = 1e3 + identity * (np.append(errors, np.median(errors)) / step) ** 2
    covariances = np.tensordot(sizes**2, parts, 1) + known
    past, across, scaled = covariances[:, :-1, :-1], covariances[:, :-1, -1], (values - values[-1]) / step
    precisions = np.linalg.inv(past)
    gains = np.einsum("sij,sj->si", precisions, across)
    probabilities = scipy.special.softmax(-(precisions @ scaled @ scaled + np.linalg.slogdet(past)[1]) / 2)
    means, spreads = gains @ scaled, np.sqrt(covariances[:, -1, -1] - (gains * across).sum(axis=1))

    def quantile(share: float) -> float:
        found = scipy.optimize.brentq(
            lambda x: probabilities @ scipy.special.ndtr((x - means) / spreads) - share, -1e3, 1e3
        )
        return float(values[-1] + step * found)

    return Estimate(quantile(0.5), quantile(0.05), quantile(0.95))
