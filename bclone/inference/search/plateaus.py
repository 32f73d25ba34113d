"""Where a stretch of values all score the same, the search stops anywhere on it. Choose on purpose."""

from collections.abc import Callable

import numpy as np

from bclone.inference.search.problem import Problem
from bclone.traces.trace import Floats

#: Evaluations for each free parameter.
PLATEAU_PROBES = 28
_FINALISTS, _IDLE_SPAN = 4, 0.9


def centre_plateaus(problem: Problem, point: Floats, score: Callable[[Floats, int], Floats]) -> Floats:
    """Take the prior's mean where it scores as well, and otherwise the middle of the values that tie.

    These are the safest guesses on a level that the fit never saw. `score` also gets the axis, and never gets worse.
    """
    for axis in range(len(point)):
        probes = np.tile(point, (PLATEAU_PROBES, 1))
        probes[1:, axis] = [problem.box_prior.mean[axis], *np.linspace(0, 1, PLATEAU_PROBES - 2)]
        scores = score(probes, axis)
        tied = scores <= scores[0] + 1e-9 * abs(scores[0])
        if tied[1]:
            point = probes[1]
        else:
            middle = (probes[tied, axis].min() + probes[tied, axis].max()) / 2
            point = probes[tied][np.abs(probes[tied, axis] - middle).argmin()]
    return point


def middle_of_plateau(
    problem: Problem, point: Floats, score: Callable[[Floats], Floats], evaluations: int, rng: np.random.Generator
) -> Floats:
    """Where many parameters tie only together, one at a time finds an edge. So walk all over the plateau, by slice
    sampling (Neal 2003), and take the place nearest to the walk's mean. A parameter that hardly matters stays put.
    """
    axes, level, walk = np.flatnonzero(~problem.box.unordered), score(point[None])[0], [point]
    level, left = level + 1e-9 * abs(level), evaluations - _FINALISTS - 1
    while left > 0 and len(axes):
        axis, low, high = axes[len(walk) % len(axes)], 0.0, 1.0
        here, tried = walk[-1], walk[-1].copy()
        while left > 0:
            tried[axis], left = rng.uniform(low, high), left - 1
            if score(tried[None])[0] <= level:
                walk.append(tried)
                break
            low, high = (tried[axis], high) if tried[axis] < here[axis] else (low, tried[axis])
    places = np.array(walk)
    idle, mean = np.ptp(places, axis=0) > _IDLE_SPAN, places.mean(axis=0)
    nearest = places[(np.abs(places - mean) / (places.std(axis=0) + 1e-9)).sum(axis=1).argsort()[: _FINALISTS - 2]]
    finalists = np.vstack([np.where(idle, point, mean), mean, nearest])
    return next((each for each, found in zip(finalists, score(finalists), strict=True) if found <= level), point)
