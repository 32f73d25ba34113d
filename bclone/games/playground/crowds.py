"""Which children of a crowd have the same goals? It is found from their choices alone."""

from copy import copy

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.controllers.playground.space import CHILD, GOALS
from bclone.games.playground.forecasts import agreement
from bclone.games.playground.measures import path_counts, shares
from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import FIRST_REPLY
from bclone.traces.trace import Floats

# Any child agrees with any goal this much, by luck.
_LUCK = 0.2
# Groups stay apart if joining them costs this many times what it cost to get down to one group for ten children.
_APART = 3


def habits(recess: Recess) -> Floats:
    """How often each child takes each path, shape (children, paths)."""
    counts = path_counts(recess).sum(axis=1)
    return np.sqrt(np.hstack([shares(counts[:, :FIRST_REPLY]), shares(counts[:, FIRST_REPLY:])]))


def motives(recess: Recess) -> Floats:
    """How far each child chooses as one would who had only one goal, shape (children, goals).

    One template gives many habits, so habits alone do not find it.
    """
    everyone, aimless = copy(recess), CHILD.space.defaults | dict.fromkeys(GOALS, "absent")
    everyone.focus = list(range(len(recess.cast.children)))
    found = agreement(everyone, np.array([CHILD.space.numbers(aimless | {goal: "want"}) for goal in GOALS]))
    return 2 * np.sign(found) * (np.abs(found) - _LUCK).clip(0)


def cluster(features: Floats) -> NDArray[np.int64]:
    """By Ward's method. The number of groups is not given, and they count from 0. It needs about 50 children."""
    tree = scipy.cluster.hierarchy.linkage(features, "ward")
    return (
        scipy.cluster.hierarchy.fcluster(tree, _APART * tree[-max(len(features) // 10, 1), 2], "distance").astype(
            np.int64
        )
        - 1
    )


def groups_of(recess: Recess) -> NDArray[np.int64]:
    return cluster(np.hstack([motives(recess), habits(recess)]))
