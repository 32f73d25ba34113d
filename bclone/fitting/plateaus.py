"""Where a stretch of values all score the same, the search stops anywhere on it. Choose on purpose."""

from collections.abc import Callable

import numpy as np

from bclone.fitting.problem import Problem
from bclone.traces.trace import Floats

#: Evaluations for each free parameter.
PLATEAU_PROBES = 28


def centre_plateaus(problem: Problem, point: Floats, score: Callable[[Floats, int], Floats]) -> Floats:
    """Take the default where it scores as well, and otherwise the middle of the values that tie.

    These are the safest guesses on a level that the fit never saw. `score` also gets the axis, and never gets worse.
    """
    for axis in range(len(point)):
        probes = np.tile(point, (PLATEAU_PROBES, 1))
        probes[1:, axis] = [problem.default[axis], *np.linspace(0, 1, PLATEAU_PROBES - 2)]
        scores = score(probes, axis)
        tied = scores <= scores[0] + 1e-9 * abs(scores[0])
        if tied[1]:
            point = probes[1]
        else:
            middle = (probes[tied, axis].min() + probes[tied, axis].max()) / 2
            point = probes[tied][np.abs(probes[tied, axis] - middle).argmin()]
    return point
