"""Refitting resampled recordings, hundreds of times, at the cost of one fit.

Near the best point every block's score is close to a quadratic. A resample only weighs the blocks anew, so
its refit is the minimum of a known quadratic, and needs no more simulation.

The quadratic only holds where the recordings leave doubt, which is a thin sliver of the unit box. So first a
few cheap rounds walk to the bottom and learn that sliver's shape from the parts' slopes alone (Berndt, Hall,
Hall and Hausman 1974), and only then is the curvature measured.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from bclone.certainty.blocks import RESAMPLES, Blocks
from bclone.traces.trace import Floats

#: From points of shape (points, axes) to scores of shape (points, parts).
Scorer = Callable[[Floats], Floats]

_LEAST_ROUNDS, _MOST_ROUNDS = 3, 10
_PAIRS_AN_AXIS = 3
_POINTS_A_COEFFICIENT = 3
_LEAST_PAIRS = 12
_STEP_LENGTHS = np.array([0, 0.25, 0.5, 0.75, 1, 1.5])
# In shares of a parameter's range.
_FIRST_SPREAD, _LEAST_SPREAD = 0.01, 1e-4
#: The pull towards the defaults weighs as much as knowing each parameter to within this share of its range.
_PULL_SPREAD = 0.35
#: How far the guessed curvature may be off, as a share of itself.
_GUESS_ERROR = 0.5
#: Ripples in the score make the bowl look steeper than it is. Set on simulated players outside the recovery study.
_WIDENING = 1.25


class Refits(NamedTuple):
    """The refit of all the recordings, shape (axes,), and of each resample, shape (resamples, axes)."""

    best: Floats
    resampled: Floats


class _Bowl(NamedTuple):
    centre: Floats
    curvature: Floats
    #: How much score is worth one unit of log-likelihood.
    temperature: float

    @property
    def pull(self) -> float:
        return self.temperature / _PULL_SPREAD**2

    @property
    def stiffness(self) -> Floats:
        return self.curvature + self.pull * np.eye(len(self.centre))

    @property
    def probe_shape(self) -> Floats:
        """One standard error each way: far enough to see past ripples, near enough for a quadratic."""
        # Where a few decisions are fitted perfectly, the pull all but vanishes.
        solid = self.stiffness + 1e-14 * np.trace(self.stiffness) * np.eye(len(self.centre))
        variances, directions = np.linalg.eigh(self.temperature * np.linalg.inv(solid))
        return directions * np.maximum(np.sqrt(variances.clip(0)), _LEAST_SPREAD)

    def minimum(self, slope: Floats, anchor: Floats) -> Floats:
        """Within the unit box, with this slope at the centre and the pull coming from `anchor`."""
        size = np.trace(self.stiffness)
        root = np.linalg.cholesky(self.stiffness / size + 1e-14 * np.eye(len(slope)))
        target = -np.linalg.solve(root, (slope + self.pull * (self.centre - anchor)) / size)
        move = lsq_linear(root.T, target, (-self.centre, 1 - self.centre), method="bvls").x
        return (self.centre + move).clip(0, 1)


def descend(score: Scorer, start: Floats, default: Floats, rng: np.random.Generator) -> Floats:
    """To the bottom of the valley that `start` lies in."""
    return _descend(score, start, default, rng).centre


def _descend(score: Scorer, start: Floats, default: Floats, rng: np.random.Generator) -> _Bowl:
    best, shape = start, _FIRST_SPREAD * np.eye(len(start))
    for walked in range(1, _MOST_ROUNDS + 1):
        bowl, slope = _sketch(score, best, shape, rng)
        best, shape = _walk(score, bowl, bowl.minimum(slope, default), default), bowl.probe_shape
        move = best - bowl.centre
        if walked >= _LEAST_ROUNDS and move @ bowl.stiffness @ move < bowl.temperature:
            break
    return bowl._replace(centre=best)


def refit(score: Scorer, blocks: Blocks, start: Floats, default: Floats, rng: np.random.Generator) -> Refits:
    bowl, slopes = _measure(score, blocks, _descend(score, start, default, rng), rng)
    slope = slopes.sum(axis=0)
    # Each resample is pulled to a random place, so that the pull itself cannot pass for knowledge.
    anchors = rng.random((RESAMPLES, len(start)))
    resampled = slope + _WIDENING * blocks.extra @ (slopes - slope / len(blocks))
    drawn = [bowl.minimum(each, anchor) for each, anchor in zip(resampled, anchors, strict=True)]
    return Refits(_walk(score, bowl, bowl.minimum(slope, default), default), np.array(drawn))


class _Probes(NamedTuple):
    """Opposite pairs of points around `middle`, whose fitness is `level`."""

    middle: Floats
    level: float
    #: Shape (pairs, axes).
    offsets: Floats
    #: Each pair's two fitnesses together, less twice the level.
    rises: Floats
    #: Each part's share of the fitness's slope, shape (parts, axes).
    slopes: Floats


def _probe(score: Scorer, centre: Floats, shape: Floats, pairs: int, rng: np.random.Generator) -> _Probes:
    # The middle stands back from the bounds, so that both ends of a pair fit.
    margin = np.minimum(np.linalg.norm(shape, axis=1), 0.5)
    middle = centre.clip(margin, 1 - margin)
    room = np.minimum(middle, 1 - middle)
    offsets = (rng.standard_normal((max(pairs, _LEAST_PAIRS), len(centre))) @ shape.T).clip(-room, room)
    level = _finite(score(middle[None]))
    moments, rises = np.zeros((len(centre), level.size)), []
    # In pieces, so that the windows of a long recording never fill the memory.
    for piece in np.array_split(offsets, 1 + len(offsets) // 64):
        ahead, behind = np.split(_finite(score(np.vstack([middle + piece, middle - piece]))), 2)
        moments += piece.T @ (ahead - behind) / (2 * level.size)
        rises.append((ahead + behind - 2 * level).mean(axis=1))
    slopes = np.linalg.solve(offsets.T @ offsets, moments).T
    return _Probes(middle, float(level.mean()), offsets, np.concatenate(rises), slopes)


def _sketch(score: Scorer, centre: Floats, shape: Floats, rng: np.random.Generator) -> tuple[_Bowl, Floats]:
    """A bowl whose curvature is guessed from how the parts' slopes vary, and the slope at its centre."""
    probes = _probe(score, centre, shape, _PAIRS_AN_AXIS * len(centre), rng)
    bowl = _guess_bowl(centre, probes)
    return bowl, probes.slopes.sum(axis=0) + bowl.curvature @ (centre - probes.middle)


def _guess_bowl(centre: Floats, probes: _Probes) -> _Bowl:
    parts = len(probes.slopes)
    variation = np.atleast_2d(np.cov(probes.slopes.T)) * parts
    expected = np.median(np.einsum("pi,ij,pj->p", probes.offsets, variation, probes.offsets))
    rise = np.median(probes.rises)
    # Ripples can hide the rise. No temperature is higher than the score of a few parts.
    hottest = 3 * abs(probes.level) / parts + 1e-30
    temperature = float(np.clip(expected / rise, 1e-3 * hottest, hottest)) if rise > 0 else hottest
    return _Bowl(centre, variation / temperature, temperature)


def _walk(score: Scorer, bowl: _Bowl, goal: Floats, default: Floats) -> Floats:
    """Towards the goal, as far as really helps."""
    points = (bowl.centre + _STEP_LENGTHS[:, None] * (goal - bowl.centre)).clip(0, 1)
    return points[
        (_finite(score(points)).mean(axis=1) + bowl.pull / 2 * ((points - default) ** 2).sum(axis=1)).argmin()
    ]


def _measure(score: Scorer, blocks: Blocks, sketch: _Bowl, rng: np.random.Generator) -> tuple[_Bowl, Floats]:
    """The bowl with its real curvature, and each block's slope at its centre."""
    axes, shape = len(sketch.centre), sketch.probe_shape
    rows, columns = np.triu_indices(axes)
    probes = _probe(score, sketch.centre, shape, int(_POINTS_A_COEFFICIENT * len(rows) // 2), rng)
    guess = _guess_bowl(sketch.centre, probes)
    # What the guess leaves unexplained, by a ridge regression that a few wild probes cannot sway.
    whiten = np.linalg.inv(shape)
    white = probes.offsets @ whiten.T
    terms = white[:, rows] * white[:, columns] * np.where(rows == columns, 1, 2)
    misses = probes.rises - np.einsum("pi,ij,pj->p", probes.offsets, guess.curvature, probes.offsets)
    ripple = 1.48 * np.median(np.abs(misses - np.median(misses))) + 1e-300
    misses = (misses - np.median(misses)).clip(-3 * ripple, 3 * ripple)
    terms -= terms.mean(axis=0)
    ridge = (ripple / (_GUESS_ERROR * guess.temperature)) ** 2 * np.where(rows == columns, 1, axes / 2)
    correction = np.zeros((axes, axes))
    correction[rows, columns] = correction[columns, rows] = np.linalg.solve(
        terms.T @ terms + np.diag(ridge), terms.T @ misses
    )
    bends, directions = np.linalg.eigh(shape.T @ guess.curvature @ shape + correction)
    curvature = whiten.T @ (directions * bends.clip(0)) @ directions.T @ whiten
    slopes = blocks.shares(probes.slopes.T).T * len(probes.slopes)
    return guess._replace(curvature=curvature), slopes + curvature @ (sketch.centre - probes.middle) / len(blocks)


def _finite(scores: Floats) -> Floats:
    """A failed simulation counts as the worst that was seen."""
    finite = np.isfinite(scores)
    return np.where(finite, scores, scores[finite].max(initial=0.0))
