"""Are the parameters of hidden `human` players recovered from six runs, and do their intervals hold?"""

from functools import partial
from typing import Any

import numpy as np

import bclone
from bclone.controllers.balance.human import AGENT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import random_person, record_visit

_PLAYERS = 30
_NAMES = AGENT.space.main
_SPANS = np.array([AGENT.space[name].high - AGENT.space[name].low for name in _NAMES])
_REAL = np.array([AGENT.space[name].kind == "real" for name in _NAMES])


def run(setup: Setup) -> Result:
    players = range(1 if setup.quick else _PLAYERS)
    found = setup.in_parallel(partial(_recover, quick=setup.quick), players, "cloning simulated people")
    errors, widths, covered, determined = (np.array([each[key] for each in found]) for key in found[0])
    rows = [
        {
            "parameter": name,
            "determined, %": 100 * determined[:, column].mean(),
            "error if determined": _median(errors[determined[:, column], column]),
            "unit": AGENT.space[name].unit,
            "error, % of range": 100 * np.median(errors[:, column]) / _SPANS[column],
            "width, % of range": 100 * np.median(widths[:, column]) / _SPANS[column],
            "covered, %": 100 * covered[:, column].mean(),
        }
        for column, name in enumerate(_NAMES)
    ]
    summary = {
        "simulated players": len(errors),
        "median error of determined numbers, % of range": _median(100 * (errors / _SPANS)[determined & _REAL]),
        "undetermined, %": 100 * (1 - determined.mean()),
        "coverage of numbers, %": 100 * covered[:, _REAL].mean(),
        "coverage of determined numbers, %": 100 * covered[determined & _REAL].mean(),
        "lowest coverage of a parameter, %": 100 * covered.mean(axis=0).min(),
    }
    return Result(rows, summary)


def _recover(seed: int, index: int, quick: bool) -> dict[str, Any]:
    person = random_person(seed, index)
    settings = bclone.Settings(budget=150 if quick else None)
    clone = bclone.fit(record_visit(person, seed, index), agent=AGENT.name, settings=settings, seed=seed, workers=1)
    truth, best = (np.array([float(params[name]) for name in _NAMES]) for params in (person, clone.params))
    low, high = np.array([clone.intervals[name] for name in _NAMES]).T
    return {
        "errors": abs(best - truth),
        "widths": high - low,
        "covered": (low <= truth) & (truth <= high),
        "determined": [name not in clone.undetermined for name in _NAMES],
    }


def _median(values: Any) -> float | None:
    return float(np.median(values)) if len(values) else None
