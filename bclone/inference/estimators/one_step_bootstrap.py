"""Refitting resampled recordings, hundreds of times, at the cost of one fit.

Near the best point every block's score is close to a quadratic. A resample only weighs the blocks anew, so
its refit is the minimum of a known quadratic, and needs no more simulation.

The quadratic only holds where the recordings leave doubt, which is a thin sliver of the unit box. So first a few cheap
Newton steps go to the minimum, with the Hessian estimated from the outer product of the parts' gradients (Berndt, Hall,
Hall and Hausman 1974). Only then is the Hessian measured.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.inference.estimators.blocks import RESAMPLES, Blocks
from bclone.inference.priors import BoxPrior
from bclone.inference.search.problem import Scorer
from bclone.traces.trace import Floats

_LEAST_STEPS, _MOST_STEPS = 3, 10
_PAIRS_AN_AXIS = 3
_POINTS_A_COEFFICIENT = 3
_LEAST_PAIRS = 12
_STEP_LENGTHS = np.array([0, 0.25, 0.5, 0.75, 1, 1.5])
# In shares of a parameter's range.
_FIRST_SPREAD, _LEAST_SPREAD = 0.01, 1e-4
#: How far the outer-product estimate of the Hessian may be off, as a share of itself.
_HESSIAN_ERROR = 0.5


class Refits(NamedTuple):
    """The refit of all the recordings, shape (axes,), and of each resample, shape (resamples, axes)."""

    best: Floats
    resampled: Floats
    #: The refit of only some parts, given as a mask.
    of_parts: Callable[[NDArray[np.bool_]], Floats]


class _Quadratic(NamedTuple):
    centre: Floats
    hessian: Floats
    #: How much score is worth one unit of log-likelihood.
    temperature: float
    prior: BoxPrior

    @property
    def prior_precision(self) -> Floats:
        return self.temperature / self.prior.spread**2

    @property
    def precision(self) -> Floats:
        return self.hessian + np.diag(self.prior_precision)

    @property
    def covariance_root(self) -> Floats:
        """One standard error each way: far enough to see past the score's roughness, near enough for a quadratic."""
        # Where a few decisions are fitted perfectly, the prior's precision all but vanishes.
        regular = self.precision + 1e-14 * np.trace(self.precision) * np.eye(len(self.centre))
        variances, directions = np.linalg.eigh(self.temperature * np.linalg.inv(regular))
        return directions * np.maximum(np.sqrt(variances.clip(0)), _LEAST_SPREAD)

    def minimum(self, gradient: Floats, prior_mean: Floats) -> Floats:
        """Within the unit box, with this gradient at the centre."""
        size = np.trace(self.precision)
        root = np.linalg.cholesky(self.precision / size + 1e-14 * np.eye(len(gradient)))
        target = -np.linalg.solve(root, (gradient + self.prior_precision * (self.centre - prior_mean)) / size)
        move = scipy.optimize.lsq_linear(root.T, target, (-self.centre, 1 - self.centre), method="bvls").x
        return (self.centre + move).clip(0, 1)


def descend(score: Scorer, start: Floats, prior: BoxPrior, rng: np.random.Generator) -> Floats:
    """To the local minimum near `start`."""
    return _descend(score, start, prior, rng).centre


def refit(
    score: Scorer,
    blocks: Blocks,
    start: Floats,
    prior: BoxPrior,
    widening: float,
    rng: np.random.Generator,
    on_sample: Scorer | None = None,
) -> Refits:
    """`on_sample` scores a few of many recordings. They show the Hessian, and only the gradient needs them all."""
    quadratic, probes = _measure_hessian(on_sample or score, _descend(on_sample or score, start, prior, rng), rng)
    if on_sample:
        quadratic = quadratic._replace(temperature=quadratic.temperature * len(probes.gradients) / blocks.parts)
        probes = _probe(score, quadratic.centre, quadratic.covariance_root, 2 * len(start), rng)
        quadratic = quadratic._replace(centre=_line_search(score, quadratic, _gradient(quadratic, probes)))
        probes = _probe(score, quadratic.centre, quadratic.covariance_root, _PAIRS_AN_AXIS * len(start), rng)
    gradient, block_gradients = _gradient(quadratic, probes), blocks.shares(probes.gradients.T).T * blocks.parts

    def of_parts(kept: NDArray[np.bool_]) -> Floats:
        own = probes._replace(gradients=probes.gradients[kept] / kept.mean())
        return quadratic.minimum(_gradient(quadratic, own), prior.mean)

    # Each resample is pulled to a draw from the prior, so that the pull itself cannot pass for knowledge.
    means = prior.draw(RESAMPLES, rng)
    resampled = gradient + widening * blocks.weight_changes @ (block_gradients - block_gradients.mean(axis=0))
    drawn = [quadratic.minimum(each, mean) for each, mean in zip(resampled, means, strict=True)]
    return Refits(_line_search(score, quadratic, gradient), np.array(drawn), of_parts)


def _descend(score: Scorer, start: Floats, prior: BoxPrior, rng: np.random.Generator) -> _Quadratic:
    best, root = start, _FIRST_SPREAD * np.eye(len(start))
    for steps in range(1, _MOST_STEPS + 1):
        probes = _probe(score, best, root, _PAIRS_AN_AXIS * len(best), rng)
        quadratic = _outer_product_estimate(best, probes, prior)
        best, root = _line_search(score, quadratic, _gradient(quadratic, probes)), quadratic.covariance_root
        move = best - quadratic.centre
        if steps >= _LEAST_STEPS and move @ quadratic.precision @ move < quadratic.temperature:
            break
    return quadratic._replace(centre=best)


class _Probes(NamedTuple):
    """Opposite pairs of points around `middle`, whose fitness is `level`."""

    middle: Floats
    level: float
    #: Shape (pairs, axes).
    offsets: Floats
    #: Each pair's two fitnesses together, less twice the level.
    second_differences: Floats
    #: Each part's share of the fitness's gradient, shape (parts, axes).
    gradients: Floats


def _probe(score: Scorer, centre: Floats, root: Floats, pairs: int, rng: np.random.Generator) -> _Probes:
    # The middle stands back from the bounds, so that both ends of a pair fit.
    margin = np.minimum(np.linalg.norm(root, axis=1), 0.5)
    middle = centre.clip(margin, 1 - margin)
    room = np.minimum(middle, 1 - middle)
    offsets = (rng.standard_normal((max(pairs, _LEAST_PAIRS), len(centre))) @ root.T).clip(-room, room)
    level = _finite(score(middle[None]))
    moments, second_differences = np.zeros((len(centre), level.size)), []
    # In pieces, so that the windows of a long recording never fill the memory.
    for piece in np.array_split(offsets, 1 + len(offsets) // 64):
        ahead, behind = np.split(_finite(score(np.vstack([middle + piece, middle - piece]))), 2)
        moments += piece.T @ (ahead - behind) / (2 * level.size)
        second_differences.append((ahead + behind - 2 * level).mean(axis=1))
    gradients = np.linalg.solve(offsets.T @ offsets, moments).T
    return _Probes(middle, float(level.mean()), offsets, np.concatenate(second_differences), gradients)


def _gradient(quadratic: _Quadratic, probes: _Probes) -> Floats:
    """At the quadratic's centre."""
    return np.asarray(probes.gradients.sum(axis=0) + quadratic.hessian @ (quadratic.centre - probes.middle))


def _outer_product_estimate(centre: Floats, probes: _Probes, prior: BoxPrior) -> _Quadratic:
    parts = len(probes.gradients)
    outer_product = np.atleast_2d(np.cov(probes.gradients.T)) * parts
    expected = np.median(np.einsum("pi,ij,pj->p", probes.offsets, outer_product, probes.offsets))
    observed = np.median(probes.second_differences)
    # Roughness can hide the curvature. No temperature is higher than the score of a few parts.
    highest = 3 * abs(probes.level) / parts + 1e-30
    temperature = float(np.clip(expected / observed, 1e-3 * highest, highest)) if observed > 0 else highest
    return _Quadratic(centre, outer_product / temperature, temperature, prior)


def _line_search(score: Scorer, quadratic: _Quadratic, gradient: Floats) -> Floats:
    """Towards the quadratic's minimum, as far as really helps."""
    centre, mean = quadratic.centre, quadratic.prior.mean
    points = (centre + _STEP_LENGTHS[:, None] * (quadratic.minimum(gradient, mean) - centre)).clip(0, 1)
    penalties = (points - mean) ** 2 @ quadratic.prior_precision / 2
    return points[(_finite(score(points)).mean(axis=1) + penalties).argmin()]


def _measure_hessian(score: Scorer, rough: _Quadratic, rng: np.random.Generator) -> tuple[_Quadratic, _Probes]:
    axes, root = len(rough.centre), rough.covariance_root
    rows, columns = np.triu_indices(axes)
    probes = _probe(score, rough.centre, root, int(_POINTS_A_COEFFICIENT * len(rows) // 2), rng)
    estimate = _outer_product_estimate(rough.centre, probes, rough.prior)
    # What the estimate leaves unexplained, by a ridge regression that a few outliers cannot sway.
    whiten = np.linalg.inv(root)
    white = probes.offsets @ whiten.T
    terms = white[:, rows] * white[:, columns] * np.where(rows == columns, 1, 2)
    residuals = probes.second_differences - np.einsum("pi,ij,pj->p", probes.offsets, estimate.hessian, probes.offsets)
    residual_scale = 1.48 * np.median(np.abs(residuals - np.median(residuals))) + 1e-300
    residuals = (residuals - np.median(residuals)).clip(-3 * residual_scale, 3 * residual_scale)
    terms -= terms.mean(axis=0)
    ridge = (residual_scale / (_HESSIAN_ERROR * estimate.temperature)) ** 2 * np.where(rows == columns, 1, axes / 2)
    correction = np.zeros((axes, axes))
    correction[rows, columns] = correction[columns, rows] = np.linalg.solve(
        terms.T @ terms + np.diag(ridge), terms.T @ residuals
    )
    eigenvalues, directions = np.linalg.eigh(root.T @ estimate.hessian @ root + correction)
    hessian = whiten.T @ (directions * eigenvalues.clip(0)) @ directions.T @ whiten
    return estimate._replace(hessian=hessian), probes


def _finite(scores: Floats) -> Floats:
    """A failed simulation counts as the worst that was seen."""
    finite = np.isfinite(scores)
    return np.where(finite, scores, scores[finite].max(initial=0.0))
