"""How well are recordings of a real tilting-maze game cloned? Fits odd runs, judges even ones. Needs --data."""

from statistics import mean

import numpy as np

import bclone
from bclone.core.clones.resolving import find_clone
from bclone.core.play.simulation import replay_all
from bclone.core.recordings.door import open_recordings
from bclone.experiments.catalogue import Result, Setup

_PLAYS = 200


def run(setup: Setup) -> Result:
    rows = []
    for day, agent in setup.each([(day, agent) for day in "ab" for agent in ("cascade", None)], "fitting"):
        runs = bclone.load(setup.folder("tilt-maze") / day)
        odd, even = runs[::2], runs[1::2]
        settings = bclone.Settings(budget=1000 if setup.quick else None)
        clone = bclone.fit(odd, agent=agent, settings=settings, seed=setup.seed)
        result = bclone.evaluate(clone, even)
        checked = bclone.check(clone, even, seed=setup.seed)
        rows.append(
            {
                "day": day,
                "agent": agent or "default",
                "error": result.error,
                "default's error": result.default_error,
                "odd to even run": mean(bclone.compare(a, b) for a in odd for b in even),
                "score": result.score,
                "default's score": result.default_score,
                "verdict": clone.verdict.grade if clone.verdict else None,
                "times in the 90% range": f"{_times_in_range(clone, even, setup.seed)} of {len(even)}",
                "failed on left-out runs": ", ".join(each.name for each in checked.model_checks if not each.passed),
                "drift": clone.drift.factor if clone.drift else None,
            }
        )
    return Result(rows, {"players": "a person steered x and a learning agent y; no balance board"})


def _times_in_range(clone: bclone.Profile, runs: list[bclone.Trace], seed: int) -> int:
    """The range is that of the clone's plays from each run's own start."""
    opened, inside = find_clone(clone), 0
    for run in open_recordings(runs).prepared:
        plays = replay_all(opened, [run] * _PLAYS, seed, "fast")
        low, high = np.percentile([play.seconds for play in plays], (5, 95))
        inside += bool(low <= run.seconds <= high)
    return inside
