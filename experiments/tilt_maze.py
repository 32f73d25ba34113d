"""How well are recordings of a real tilting-maze game cloned? Fits odd runs, judges even ones. Needs --data."""

from statistics import mean

import bclone
from bclone.domains.balance.domain import Balance
from bclone.experiments.catalogue import Result, Setup


def run(setup: Setup) -> Result:
    rows = []
    for day, agent in setup.each([(day, agent) for day in "ab" for agent in Balance().agents], "fitting"):
        runs = bclone.load(setup.folder("tilt-maze") / day)
        odd, even = runs[::2], runs[1::2]
        settings = bclone.Settings(budget=1000 if setup.quick else None)
        clone = bclone.fit(odd, agent=agent, settings=settings, seed=setup.seed)
        result = bclone.evaluate(clone, even)
        rows.append(
            {
                "day": day,
                "agent": agent,
                "error": result.error,
                "default's error": result.default_error,
                "odd to even run": mean(bclone.compare(a, b) for a in odd for b in even),
                "score": result.score,
                "default's score": result.default_score,
                "verdict": clone.verdict.grade if clone.verdict else None,
                "drift": clone.drift.factor if clone.drift else None,
            }
        )
    return Result(rows, {"players": "a person steered x and a learning agent y; no balance board"})
