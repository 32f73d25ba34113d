"""Intervals where the score has no slope to follow: try other values, and see which a resample could prefer."""

import numpy as np
from numpy.typing import NDArray

from bclone.inference.estimators.blocks import Blocks
from bclone.inference.search.problem import Scorer
from bclone.traces.trace import Floats

_LEAST_SHARE_OF_WINS = 0.025
# A change that ruins two blocks and leaves the rest alone would win every resample that lacks those two.
_MOST_WORSE = 0.05
_SCAN = np.linspace(0, 1, 13)
_NEARBY = np.array([-0.03, -0.01, -0.003, 0.003, 0.01, 0.03])
_MIXES_AN_AXIS = 12
# A default replaces a value when it does as well in at least this share of resamples.
_DEFAULT_SHARE_OF_WINS = 0.4
_ROUNDS, _FINALISTS = 2, 6


def best_alternative(score: Scorer, blocks: Blocks, best: Floats, default: Floats, rng: np.random.Generator) -> Floats:
    """The best of some rounds of random changes. A value goes back to its default where that does about as well."""
    front = best[None]
    for _ in range(_ROUNDS):
        points = np.vstack([front, _mixes(front, rng)])
        front = points[score(points).mean(axis=1).argsort(kind="stable")[:_FINALISTS]]
    best = front[0]
    best_shares = blocks.shares(score(best[None]))[0]
    for axis in range(len(best)):
        plainer = np.where(np.arange(len(best)) == axis, default, best)
        theirs = blocks.shares(score(plainer[None]))
        if _near(theirs, best_shares)[0] and blocks.share_of_wins(theirs, best_shares)[0] >= _DEFAULT_SHARE_OF_WINS:
            best = plainer
    return best


def plausible_alternatives(
    score: Scorer, blocks: Blocks, best: Floats, unordered: NDArray[np.bool_], rng: np.random.Generator
) -> Floats:
    """The points that the recordings cannot rule out, with `best` first. Shape (points, axes)."""
    best_shares = blocks.shares(score(best[None]))[0]

    def survivors(points: Floats) -> Floats:
        theirs = blocks.shares(score(points))
        return points[_near(theirs, best_shares) & (blocks.share_of_wins(theirs, best_shares) >= _LEAST_SHARE_OF_WINS)]

    singles = [
        np.where(np.arange(len(best)) == axis, value, best)
        for axis in range(len(best))
        for value in (_SCAN[::3] if unordered[axis] else [*_SCAN, *(best[axis] + _NEARBY).clip(0, 1)])
    ]
    found = np.vstack([best, survivors(np.array(singles))])
    # Then several at once, since one parameter may make up for another.
    return np.vstack([found, survivors(_mixes(found, rng))])


def _near(shares: Floats, best_shares: Floats) -> NDArray[np.bool_]:
    return np.asarray(shares.sum(axis=1) <= best_shares.sum() + _MOST_WORSE * abs(best_shares.sum()) + 1e-12)


def _mixes(parents: Floats, rng: np.random.Generator) -> Floats:
    """Random parents, with about two values drawn afresh in each."""
    axes = parents.shape[1]
    chosen = parents[rng.integers(len(parents), size=_MIXES_AN_AXIS * axes)]
    return np.where(rng.random(chosen.shape) < 2 / axes, rng.random(chosen.shape), chosen)
