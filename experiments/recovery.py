"""Are hidden `human` players recovered from six runs, with honest intervals and a right win rate on a new level?"""

from functools import partial
from typing import Any

import numpy as np

import bclone
from bclone.controllers.balance.human import AGENT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import WIN_RATE_RUNS, closest_call, random_person, record_visit, win_rate

_NAMES = AGENT.space.main
_SPANS = np.array([AGENT.space[name].high - AGENT.space[name].low for name in _NAMES])
_REAL = np.array([AGENT.space[name].kind == "real" for name in _NAMES])
# The thesis's fitness, with our optimizer and the same budget.
_THESIS = {"distance": "euclidean", "signal": "ball", "windows": [0], "samples": 5, "certainty": False}


def run(setup: Setup) -> Result:
    budget, plays = (150, 50) if setup.quick else (None, WIN_RATE_RUNS)
    found: dict[str, list[Any]] = {key: [] for key in ("errors", "thesis", "covered", "determined", "rates", "grades")}
    for index in setup.each(range(1 if setup.quick else 20), "cloning simulated people"):
        person = random_person(setup.seed, index)
        runs = record_visit(person, setup.seed, index)
        clone = bclone.fit(runs, settings=bclone.Settings(budget=budget), seed=setup.seed)
        thesis = bclone.fit(runs, settings=bclone.Settings(budget=budget, **_THESIS), seed=setup.seed)  # type: ignore[arg-type]
        assert clone.verdict
        for key, profile in (("errors", clone), ("thesis", thesis)):
            found[key].append([abs(float(profile.params[name]) - float(person[name])) for name in _NAMES])
        found["covered"].append([clone.intervals[n][0] <= float(person[n]) <= clone.intervals[n][1] for n in _NAMES])
        found["determined"].append([name not in clone.undetermined for name in _NAMES])
        level, true_rate = closest_call(partial(bclone.simulate, agent="human", params=person, runs=plays, seed=1))
        found["rates"].append(
            [true_rate, *(win_rate(bclone.simulate(level, each, runs=plays)) for each in (clone, thesis))]
        )
        found["grades"].append(clone.verdict.grade)
    errors, thesis_errors, covered, determined, rates = (np.array(found[key]) for key in list(found)[:5])
    rows = [
        {
            "parameter": name,
            "determined, %": 100 * determined[:, column].mean(),
            "error if determined": _median(errors[determined[:, column], column]),
            "unit": AGENT.space[name].unit,
            "error, % of range": 100 * np.median(errors[:, column]) / _SPANS[column],
            "thesis's fitness, %": 100 * np.median(thesis_errors[:, column]) / _SPANS[column],
            "covered, %": 100 * covered[:, column].mean(),
        }
        for column, name in enumerate(_NAMES)
    ]
    misses = np.abs(rates[:, 1:] - rates[:, :1])
    sometimes = (rates[:, 0] > 0.1) & (rates[:, 0] < 0.9)
    summary = {
        "simulated players": len(errors),
        "median error of determined numbers, % of range": _median(100 * (errors / _SPANS)[determined & _REAL]),
        "the same entries, thesis's fitness": _median(100 * (thesis_errors / _SPANS)[determined & _REAL]),
        "undetermined, %": 100 * (1 - determined.mean()),
        "coverage of numbers, %": 100 * covered[:, _REAL].mean(),
        "coverage of determined numbers, %": 100 * covered[determined & _REAL].mean(),
        "win rate within 10 points": int((misses[:, 0] <= 0.1).sum()),
        "the same, thesis's fitness": int((misses[:, 1] <= 0.1).sum()),
        "median miss of the win rate, points": 100 * np.median(misses[:, 0]),
        "mean signed miss, points": 100 * (rates[:, 1] - rates[:, 0]).mean(),
        "players who win 10 to 90%": int(sometimes.sum()),
        "of those, within 10 points": int((misses[sometimes, 0] <= 0.1).sum()),
        "verdicts": {grade: found["grades"].count(grade) for grade in ("good", "fair", "poor")},
    }
    return Result(rows, summary)


def _median(values: Any) -> float | None:
    return float(np.median(values)) if len(values) else None
