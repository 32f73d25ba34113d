"""Do points fall into clusters, and into how many? Their coordinates are in standard errors.

Clusters are taken to be Gaussian with one shape, since traits go together: whoever rolls faster also leans further.
SciPy's Ward clustering proposes them, and a parametric bootstrap (McLachlan 1987) decides on each further one.
"""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.trace import Floats

Labels = NDArray[np.intp]
MOST_CLUSTERS, SMALLEST_CLUSTER = 6, 3
_REFERENCES, _RESAMPLES, _REFINEMENTS = 99, 100, 3
_SIGNIFICANCE = 0.03
# Added to each variance, so that a few points cannot seem to agree more closely than they were measured.
_LEAST_VARIANCE = 0.5
# Directions with much less variance than this are mostly noise, and are not stretched.
_LEAST_VARIANCE_IN_A_VIEW = 8.0


class Clusters(NamedTuple):
    #: From 0, with the largest cluster first. All are 0 if there are no clusters.
    labels: Labels
    #: How often points with no clusters would split in two as cleanly.
    p_value: float


def find_clusters(points: Floats, rng: np.random.Generator) -> Clusters:
    labels, p_values = np.zeros(len(points), np.intp), []
    for count in range(2, MOST_CLUSTERS + 1):
        if (split := _split(points, count)) is None:
            break
        gain = _log_likelihood(points, split) - _log_likelihood(points, labels)
        by_chance = [_gain(_drawn_like(points, labels, rng), count) for _ in range(_REFERENCES)]
        p_values.append((1 + sum(each >= gain for each in by_chance)) / (1 + _REFERENCES))
        if p_values[-1] > _SIGNIFICANCE:
            break
        labels = split
    by_size = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return Clusters(by_size[labels], p_values[0] if p_values else 1.0)


def sureness(points: Floats, errors: Floats, labels: Labels, rng: np.random.Generator) -> Floats:
    """How often each point stays nearest to its own cluster, when all are moved by their errors."""
    return np.mean([_nearest(rng.normal(points, errors), labels) == labels for _ in range(_RESAMPLES)], axis=0)


def middles(points: Floats, labels: Labels) -> Floats:
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def _split(points: Floats, count: int) -> Labels | None:
    """The likeliest of a few proposals, or None if each leaves a cluster too small."""
    if count == 1:
        return np.zeros(len(points), np.intp)
    total = _shape(points, np.zeros(len(points), np.intp))
    spreads = np.sqrt(np.diag(total))
    redundancy = ((total / np.outer(spreads, spreads)) ** 2).sum(axis=0)
    whitened = points @ np.linalg.cholesky(np.linalg.inv(total + _LEAST_VARIANCE_IN_A_VIEW * np.eye(len(total))))
    proposals = []
    # As measured, with traits that go together sharing their say, and with no direction longer than another.
    for view in (points, points / spreads / np.sqrt(redundancy), whitened):
        tree = scipy.cluster.hierarchy.ward(view)
        labels: Labels = scipy.cluster.hierarchy.fcluster(tree, count, "maxclust").astype(np.intp) - 1
        for _ in range(_REFINEMENTS):
            if np.bincount(refined := _nearest(points, labels), minlength=count).all():
                labels = refined
        if np.bincount(labels, minlength=count).min() >= SMALLEST_CLUSTER:
            proposals.append(labels)
    return max(proposals, key=lambda labels: _log_likelihood(points, labels), default=None)


def _gain(points: Floats, count: int) -> float:
    """What the last of so many clusters adds."""
    fewer, more = _split(points, count - 1), _split(points, count)
    return 0.0 if fewer is None or more is None else _log_likelihood(points, more) - _log_likelihood(points, fewer)


def _log_likelihood(points: Floats, labels: Labels) -> float:
    """For each point, up to a constant."""
    mixing = scipy.special.entr(np.bincount(labels) / len(labels)).sum()
    return float(-np.linalg.slogdet(_shape(points, labels))[1] / 2 - mixing)


def _shape(points: Floats, labels: Labels) -> Floats:
    """The covariance within the clusters."""
    residuals = points - middles(points, labels)[labels]
    return np.asarray(residuals.T @ residuals / len(points) + _LEAST_VARIANCE * np.eye(points.shape[1]))


def _nearest(points: Floats, labels: Labels) -> Labels:
    """The cluster whose middle is nearest to each point, by Mahalanobis distance."""
    whitened = points @ np.linalg.cholesky(np.linalg.inv(_shape(points, labels)))
    return np.asarray(scipy.cluster.vq.vq(whitened, middles(whitened, labels))[0], np.intp)


def _drawn_like(points: Floats, labels: Labels, rng: np.random.Generator) -> Floats:
    """New points from these clusters, with their covariance. They are spread evenly, as the flattest cluster is."""
    centres = middles(points, labels)[labels]
    freedom = len(points) - labels.max() - 1
    _, sizes, axes = np.linalg.svd((points - centres) / np.sqrt(freedom), full_matrices=False)
    return np.asarray(centres + np.sqrt(3) * rng.uniform(-1, 1, (len(points), len(sizes))) * sizes @ axes)
