"""Intervals where the score has no slope to follow: try other values, and see which a resample could prefer."""

import numpy as np
from numpy.typing import NDArray

from bclone.certainty.blocks import Blocks
from bclone.certainty.local_model import Scorer
from bclone.traces.trace import Floats

_LEAST_CHANCE = 0.025
# A change that ruins two blocks and leaves the rest alone would win every resample that lacks those two.
_MOST_WORSE = 0.05
_SCAN = np.linspace(0, 1, 13)
_NEARBY = np.array([-0.03, -0.01, -0.003, 0.003, 0.01, 0.03])
_MIXES_AN_AXIS = 12
# A default replaces a value when it does as well in at least this share of resamples.
_DEFAULT_CHANCE = 0.4
_HEATS, _FINALISTS = 4, 6


def best_rival(score: Scorer, blocks: Blocks, leader: Floats, default: Floats, rng: np.random.Generator) -> Floats:
    """The best of a last race, with each value put back to its default where that does about as well."""
    front = leader[None]
    for _ in range(_HEATS):
        points = np.vstack([front, _mixes(front, rng)])
        front = points[score(points).mean(axis=1).argsort(kind="stable")[:_FINALISTS]]
    leader = front[0]
    leaders_shares = blocks.shares(score(leader[None]))[0]
    for axis in range(len(leader)):
        plainer = np.where(np.arange(len(leader)) == axis, default, leader)
        if blocks.chance_of_winning(blocks.shares(score(plainer[None])), leaders_shares)[0] >= _DEFAULT_CHANCE:
            leader = plainer
    return leader


def plausible_rivals(
    score: Scorer, blocks: Blocks, leader: Floats, unordered: NDArray[np.bool_], rng: np.random.Generator
) -> Floats:
    """The points that the recordings cannot rule out, with the leader first. Shape (points, axes)."""
    leaders_shares = blocks.shares(score(leader[None]))[0]

    def survivors(points: Floats) -> Floats:
        theirs = blocks.shares(score(points))
        near = theirs.sum(axis=1) <= leaders_shares.sum() + _MOST_WORSE * abs(leaders_shares.sum()) + 1e-12
        return points[near & (blocks.chance_of_winning(theirs, leaders_shares) >= _LEAST_CHANCE)]

    singles = [
        np.where(np.arange(len(leader)) == axis, value, leader)
        for axis in range(len(leader))
        for value in (_SCAN[::3] if unordered[axis] else [*_SCAN, *(leader[axis] + _NEARBY).clip(0, 1)])
    ]
    found = np.vstack([leader, survivors(np.array(singles))])
    # Then several at once, since one parameter may make up for another.
    return np.vstack([found, survivors(_mixes(found, rng))])


def _mixes(parents: Floats, rng: np.random.Generator) -> Floats:
    """Random parents, with about two values drawn afresh in each."""
    axes = parents.shape[1]
    chosen = parents[rng.integers(len(parents), size=_MIXES_AN_AXIS * axes)]
    return np.where(rng.random(chosen.shape) < 2 / axes, rng.random(chosen.shape), chosen)
