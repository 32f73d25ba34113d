"""Where a stretch of values all score the same, the search stops anywhere on it. Choose on purpose."""

from collections.abc import Callable

import numpy as np

from bclone.fitting.problem import Problem
from bclone.traces.trace import Floats

#: Evaluations for each free parameter.
PLATEAU_PROBES = 28
_WIDE = 0.9


def centre_plateaus(problem: Problem, point: Floats, score: Callable[[Floats], Floats]) -> Floats:
    """A value that the runs say nothing about goes to its default, and one that they only bracket to the middle.

    The middle is the safest guess on a level that the fit never saw. The score never gets worse.
    """
    for axis in range(len(point)):
        probes = np.tile(point, (PLATEAU_PROBES, 1))
        probes[1:, axis] = [problem.default[axis], *np.linspace(0, 1, PLATEAU_PROBES - 2)]
        scores = score(probes)
        tied = scores <= scores[0] + 1e-9 * abs(scores[0])
        if tied[1] and (tied.mean() >= _WIDE or problem.box.unordered[axis]):
            point = probes[1]
        else:
            middle = (probes[tied, axis].min() + probes[tied, axis].max()) / 2
            point = probes[tied][np.abs(probes[tied, axis] - middle).argmin()]
    return point
