"""Thesis: how far apart do runs with the same parameters lie, by each distance?"""

from dataclasses import replace
from statistics import median

import bclone
from bclone.experiments.catalogue import Result, Setup

# The thesis's engine was not repeatable. This jostling, in m/s², gives the first row about the published size.
_DISTURBANCE = 0.05
_PUBLISHED = {
    ("ball", "euclidean"): "0.007 to 0.041",
    ("ball", "cosine"): "0.003 to 0.096",
    ("tilt", "euclidean"): "0.008 to 0.192",
    ("tilt", "cosine"): "not given",
}


def run(setup: Setup) -> Result:
    level = bclone.load_level("maze-1")
    jostled = replace(level, physics=replace(level.physics, disturbance=_DISTURBANCE))
    first, *others = bclone.simulate(jostled, "cascade", runs=6 if setup.quick else 51, seed=setup.seed)
    calm = bclone.simulate(level, "cascade", runs=2, seed=setup.seed)
    rows, highest = [], {}
    for (signal, distance), published in _PUBLISHED.items():
        errors = [bclone.compare(first, other, signal=signal, distance=distance) for other in others]
        highest[signal, distance] = max(errors)
        row = {"signal": signal, "distance": distance, "the thesis": published}
        row |= {"simulated, jostled": f"{min(errors):.2g} to {max(errors):.2g}"}
        rows.append(
            row | {"median": median(errors), "not jostled": bclone.compare(*calm, signal=signal, distance=distance)}
        )
    holds = min(list(_PUBLISHED)[:3], key=highest.__getitem__) == ("ball", "euclidean")
    return Result(rows, {"The ball's Euclidean distance has the lowest floor": "holds" if holds else "does not hold"})
