"""Do points fall into clusters, and into how many? SciPy clusters, and a test against no clusters chooses."""

import warnings
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.trace import Floats

Labels = NDArray[np.intp]
MOST_CLUSTERS, SMALLEST_CLUSTER = 6, 3
_REFERENCES, _RESAMPLES = 99, 100
_SIGNIFICANCE = 0.05


class Clusters(NamedTuple):
    #: From 0, with the largest cluster first. All are 0 if there are no clusters.
    labels: Labels
    #: How often points with no clusters would split as cleanly.
    p_value: float


def find_clusters(points: Floats, rng: np.random.Generator) -> Clusters:
    """The cleanest split, if it is cleaner than those of points with no clusters.

    As for the gap statistic (Tibshirani et al. 2001), those are spread evenly along the principal axes. They get the
    variance of each axis, and not its range, which a few outliers would decide.
    """
    splits = _splits(points)
    if not splits:
        return Clusters(np.zeros(len(points), np.intp), 1.0)
    half_widths = np.sqrt(3 / (len(points) - 1)) * np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    evenly = rng.uniform(-half_widths, half_widths, (_REFERENCES, len(points), len(half_widths)))
    by_chance = [max((width for width, _ in _splits(each)), default=0.0) for each in evenly]
    width, labels = max(splits, key=lambda split: split[0])
    p_value = (1 + sum(each >= width for each in by_chance)) / (1 + _REFERENCES)
    if p_value > _SIGNIFICANCE:
        return Clusters(np.zeros(len(points), np.intp), p_value)
    return Clusters(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels], p_value)


def sureness(points: Floats, errors: Floats, labels: Labels, rng: np.random.Generator) -> Floats:
    """How often each point stays nearest to its own cluster's middle, when all are moved by their errors."""
    stays = np.zeros(len(points))
    for _ in range(_RESAMPLES):
        moved = rng.normal(points, errors)
        stays += scipy.spatial.distance.cdist(moved, middles(moved, labels)).argmin(axis=1) == labels
    return stays / _RESAMPLES


def middles(points: Floats, labels: Labels) -> Floats:
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def _splits(points: Floats) -> list[tuple[float, Labels]]:
    """Ward's clusters, refined by k-means, for each count that leaves none too small; with their silhouette widths."""
    tree = scipy.cluster.hierarchy.ward(points)
    distances, found = scipy.spatial.distance.cdist(points, points), []
    for count in range(2, min(MOST_CLUSTERS, len(points) // SMALLEST_CLUSTER) + 1):
        labels = scipy.cluster.hierarchy.fcluster(tree, count, "maxclust").astype(np.intp) - 1
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # A cluster that runs empty is too small, and is passed over.
            labels = scipy.cluster.vq.kmeans2(points, middles(points, labels), minit="matrix")[1].astype(np.intp)
        if np.bincount(labels, minlength=count).min() >= SMALLEST_CLUSTER:
            found.append((_silhouette(distances, labels), labels))
    return found


def _silhouette(distances: Floats, labels: Labels) -> float:
    """Rousseeuw's (1987) mean width: near 1 if each point is far nearer to its own cluster than to the next."""
    members = labels[:, None] == np.arange(labels.max() + 1)
    means = distances @ members / (members.sum(axis=0) - members)
    own, nearest = means[members], np.where(members, np.inf, means).min(axis=1)
    return float(np.mean((nearest - own) / np.maximum(np.maximum(own, nearest), 1e-12)))
