"""Is a simulated softmax chooser's β recovered without bias, and do its intervals cover it?"""

from functools import partial
from typing import Any

import numpy as np
import scipy

import bclone
from bclone.core.seeds import derive
from bclone.experiments.analysis.choosers import CHOICES_AN_EPISODE, SOFTMAX, choices_of, task
from bclone.experiments.catalogue import Result, Setup

_BETA, _EPISODES = 4.0, 10
# Fifty data sets measure a coverage only to 4 points, so more follow them.
_SIZES = (50, 400)


def run(setup: Setup) -> Result:
    sizes = (4,) if setup.quick else _SIZES
    fits = np.array(setup.in_parallel(partial(_fit, beta=_BETA), range(sizes[-1]), "fitting"))
    return Result([_row(fits[:size]) for size in sizes], {"true β": _BETA, "choices": _EPISODES * CHOICES_AN_EPISODE})


def _fit(seed: int, index: int, beta: float) -> tuple[float, ...]:
    runs = choices_of(SOFTMAX, {"beta": beta}, _EPISODES, derive(seed, "choices", index))
    profile = bclone.fit(runs, agent=SOFTMAX, domain=task(), seed=derive(seed, "fit", index), workers=1)
    return float(profile.params["beta"]), *profile.intervals["beta"]


def _row(fits: Any) -> dict[str, Any]:
    values, lows, highs = fits.T
    return {
        "simulated data sets": len(fits),
        "bias": float(values.mean() - _BETA),
        "its standard error": float(scipy.stats.sem(values)),
        "scatter": float(values.std(ddof=1)),
        "90% intervals cover, %": float(100 * np.mean((lows <= _BETA) & (highs >= _BETA))),
    }
