"""Refitting resampled recordings, hundreds of times, at the cost of one fit.

Near the best point every block's score is close to a quadratic. A resample only weighs the blocks anew, so
its refit is the minimum of a known quadratic, and needs no more simulation.

The Hessian is estimated from the outer product of the parts' gradients (Berndt, Hall, Hall and Hausman 1974), and a
few Newton steps go to the minimum. One quadratic there would give too narrow a spread: the score's valley bends and
flattens, and its random numbers move the minimum. So the refits walk, as a stochastic Newton sampler does (Martin et
al. 2012). Each batch of them has a quadratic of its own, which is measured where a refit of the batch before ended.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.inference.estimators.blocks import Blocks
from bclone.inference.priors import BoxPrior
from bclone.inference.search.problem import Scorer
from bclone.traces.trace import Floats

_LEAST_STEPS, _MOST_STEPS = 2, 10
_PAIRS_AN_AXIS = 2
_LEAST_PAIRS = 12
#: In standard errors. Nearer than this, the curvature is lost in the roughness of the score.
_LEAST_REACH = 3
_STEP_LENGTHS = np.array([0, 0.25, 0.5, 0.75, 1, 1.5])
# In shares of a parameter's range.
_FIRST_SPREAD, _LEAST_SPREAD = 0.01, 1e-4


class Refits(NamedTuple):
    """The refit of all the recordings, shape (axes,), and of each resample, shape (resamples, axes)."""

    best: Floats
    resampled: Floats
    #: Of each subset of the parts, shape (subsets, axes).
    of_subsets: Floats


class Quadratic(NamedTuple):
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


def descend(
    score: Scorer, start: Floats, prior: BoxPrior, rng: np.random.Generator, least_steps: int = _LEAST_STEPS
) -> Quadratic:
    """To the local minimum near `start`, which is the result's centre."""
    best, root = start, _FIRST_SPREAD * np.eye(len(start))
    for steps in range(1, _MOST_STEPS + 1):
        quadratic = _newton_step(score, best, root, prior, rng)
        move, best, root = quadratic.centre - best, quadratic.centre, quadratic.covariance_root
        # The last move was within a standard error on each axis.
        if steps >= least_steps and move @ quadratic.precision @ move < len(move) * quadratic.temperature:
            break
    return quadratic


def step_on_all(score: Scorer, on_sample: Quadratic, share: float, rng: np.random.Generator) -> Quadratic:
    """From the minimum for a sample, which is this share of the recordings, towards that for them all."""
    root = on_sample._replace(temperature=share * on_sample.temperature).covariance_root
    return _newton_step(score, on_sample.centre, root, on_sample.prior, rng)


def refit(
    scorers: Sequence[Scorer],
    blocks: Blocks,
    near: Quadratic,
    subsets: Sequence[NDArray[np.bool_]],
    rng: np.random.Generator,
) -> Refits:
    """Walk from near the minimum, with one batch of refits for each scorer. `subsets` are masks over the parts."""
    prior, point, root = near.prior, near.centre, near.covariance_root
    minima, resampled = [], list[Floats]()
    for score, changes in zip(scorers, np.array_split(blocks.weight_changes, len(scorers)), strict=True):
        probes = _probe(score, point, root, rng)
        quadratic = _outer_product_estimate(point, probes, prior)
        of_subsets = (probes._replace(gradients=probes.gradients[kept] / kept.mean()) for kept in subsets)
        minima.append([quadratic.minimum(_gradient(quadratic, each), prior.mean) for each in (probes, *of_subsets)])
        block_gradients = blocks.shares(probes.gradients.T).T * blocks.parts
        gradients = _gradient(quadratic, probes) + changes @ (block_gradients - block_gradients.mean(axis=0))
        # Each resample is pulled to a draw from the prior, so that the pull itself cannot pass for knowledge.
        resampled += map(quadratic.minimum, gradients, prior.draw(len(changes), rng))
        point, root = resampled[-1], quadratic.covariance_root
    means = np.mean(minima, axis=0)
    return Refits(means[0], rng.permutation(np.array(resampled)), means[1:])


def _newton_step(score: Scorer, start: Floats, root: Floats, prior: BoxPrior, rng: np.random.Generator) -> Quadratic:
    probes = _probe(score, start, root, rng)
    quadratic = _outer_product_estimate(start, probes, prior)
    return quadratic._replace(centre=_line_search(score, quadratic, _gradient(quadratic, probes)))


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


def _probe(score: Scorer, centre: Floats, root: Floats, rng: np.random.Generator) -> _Probes:
    root = root * max(_LEAST_REACH / len(centre) ** 0.5, 1)
    # The middle stands back from the bounds, so that both ends of a pair fit.
    margin = np.minimum(np.linalg.norm(root, axis=1), 0.5)
    middle = centre.clip(margin, 1 - margin)
    room = np.minimum(middle, 1 - middle)
    pairs = max(_PAIRS_AN_AXIS * len(centre), _LEAST_PAIRS)
    offsets = (rng.standard_normal((pairs, len(centre))) @ root.T).clip(-room, room)
    level = _finite(score(middle[None]))
    moments, second_differences = np.zeros((len(centre), level.size)), []
    # In pieces, so that the windows of a long recording never fill the memory.
    for piece in np.array_split(offsets, 1 + len(offsets) // 64):
        ahead, behind = np.split(_finite(score(np.vstack([middle + piece, middle - piece]))), 2)
        moments += piece.T @ (ahead - behind) / (2 * level.size)
        second_differences.append((ahead + behind - 2 * level).mean(axis=1))
    gradients = np.linalg.solve(offsets.T @ offsets, moments).T
    return _Probes(middle, float(level.mean()), offsets, np.concatenate(second_differences), gradients)


def _gradient(quadratic: Quadratic, probes: _Probes) -> Floats:
    """At the quadratic's centre."""
    return np.asarray(probes.gradients.sum(axis=0) + quadratic.hessian @ (quadratic.centre - probes.middle))


def _outer_product_estimate(centre: Floats, probes: _Probes, prior: BoxPrior) -> Quadratic:
    parts = len(probes.gradients)
    outer_product = np.atleast_2d(np.cov(probes.gradients.T)) * parts
    expected = np.median(np.einsum("pi,ij,pj->p", probes.offsets, outer_product, probes.offsets))
    observed = np.median(probes.second_differences)
    # Roughness can hide the curvature. No temperature is higher than the score of a few parts.
    highest = 3 * abs(probes.level) / parts + 1e-30
    temperature = float(np.clip(expected / observed, 1e-3 * highest, highest)) if observed > 0 else highest
    return Quadratic(centre, outer_product / temperature, temperature, prior)


def _line_search(score: Scorer, quadratic: Quadratic, gradient: Floats) -> Floats:
    """Towards the quadratic's minimum, as far as really helps."""
    centre, mean = quadratic.centre, quadratic.prior.mean
    points = (centre + _STEP_LENGTHS[:, None] * (quadratic.minimum(gradient, mean) - centre)).clip(0, 1)
    penalties = (points - mean) ** 2 @ quadratic.prior_precision / 2
    return points[(_finite(score(points)).mean(axis=1) + penalties).argmin()]


def _finite(scores: Floats) -> Floats:
    """A failed simulation counts as the worst that was seen."""
    finite = np.isfinite(scores)
    return np.where(finite, scores, scores[finite].max(initial=0.0))
