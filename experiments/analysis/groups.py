"""Is a simulated population's mean and spread recovered, and are equal groups left alone?"""

from functools import partial

import numpy as np

import bclone
from bclone.core.seeds import derive, stream
from bclone.experiments.analysis.choosers import STICKY, choices_of, task
from bclone.experiments.analysis.populations import pooled
from bclone.experiments.catalogue import Result, Setup

_MEAN, _SPREAD, _SHIFT = {"beta": 4.0, "stick": 0.5}, {"beta": 1.0, "stick": 0.3}, 1.5
_PLAYERS, _SIZE, _PAIRS = 100, 12, 300


def run(setup: Setup) -> Result:
    count, size, pairs = (8, 3, 3) if setup.quick else (_PLAYERS, _SIZE, _PAIRS)
    usual = setup.in_parallel(partial(_profile, shift=0), range(count), "fitting")
    shifted = setup.in_parallel(partial(_profile, shift=_SHIFT), range(count, count + count // 2), "fitting")
    rng, equal, unequal = stream(setup.seed, "groups"), [], []
    bclone.register_domain(task())
    for _ in setup.each(range(pairs), "pooling"):
        first, second = ([usual[n] for n in half] for half in rng.permutation(count)[: 2 * size].reshape(2, -1))
        equal.append(pooled(first, second))
        unequal.append(pooled(first, [shifted[n] for n in rng.permutation(len(shifted))[:size]]))
    rows = [
        {
            "parameter": name,
            "true mean": mean,
            "pooled": float(np.mean([float(each.mean[name]) for each in equal])),
            "its interval covers, %": _percent(
                [low <= mean <= high for low, high in (e.mean_intervals[name] for e in equal)]
            ),
            "true spread": _SPREAD[name],
            "pooled spread": float(np.mean([each.spread[name] for each in equal])),
            "spread of the fits": float(np.std([float(each.params[name]) for each in usual])),
        }
        for name, mean in _MEAN.items()
    ]
    summary = {
        "equal groups called different, %": _percent(
            [any(gap.clear for gap in each.differences.values()) for each in equal]
        ),
        f"beta {_SHIFT} higher is found, %": _percent([each.differences["beta"].clear for each in unequal]),
    }
    return Result(rows, summary)


def _percent(flags: list[bool]) -> float:
    return 100 * float(np.mean(flags))


def _profile(seed: int, index: int, shift: float) -> bclone.Profile:
    """From 50 to 200 choices, so that the fits differ in how sure they are."""
    rng = stream(seed, "member", index)
    beta, stick = (rng.normal(mean, _SPREAD[name]) for name, mean in _MEAN.items())
    runs = choices_of(
        STICKY, {"beta": max(beta + shift, 0), "stick": stick}, 1 + index % 4, derive(seed, "runs", index)
    )
    return bclone.fit(runs, agent=STICKY, domain=task(), seed=seed, workers=1)
