"""How much is lost when the player is not built like `human` and the sensor is poor? Does the verdict notice?"""

from functools import partial
from statistics import median
from typing import Any

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import VISIT, WIN_RATE_RUNS, closest_call, win_rate
from bclone.experiments.strangers import play, random_stranger, through_sensor
from bclone.seeds import derive, stream


def run(setup: Setup) -> Result:
    budget, plays = (150, 50) if setup.quick else (None, WIN_RATE_RUNS)
    rows: list[dict[str, Any]] = []
    for index in setup.each(range(1 if setup.quick else 20), "cloning simulated strangers"):
        rng, seed = stream(setup.seed, "stranger", index), derive(setup.seed, "their runs", index)
        stranger = random_stranger(index % 2 == 0, rng)
        runs = [through_sensor(play(stranger, level, derive(seed, level))[0], rng) for level in VISIT]
        clone = bclone.fit(runs, settings=bclone.Settings(budget=budget), seed=setup.seed)
        assert clone.verdict
        level, true_rate = closest_call(partial(play, stranger, seed=seed, runs=plays))
        rows.append(
            {
                "simulated player": "planner" if stranger.plans else "pulses",
                "level": level,
                "win rate": true_rate,
                "clone's": win_rate(bclone.simulate(level, clone, runs=plays)),
                "default's": win_rate(bclone.simulate(level, "human", runs=plays)),
                "verdict": clone.verdict.grade,
            }
        )
    misses = [abs(row["win rate"] - row["clone's"]) for row in rows]
    warned = [row["verdict"] != "good" for row in rows]
    summary = {
        "within 10 points": sum(miss <= 0.1 for miss in misses),
        "median miss, points": 100 * median(misses),
        "default agent: median miss, points": 100 * median(abs(row["win rate"] - row["default's"]) for row in rows),
        "misses that the verdict called fair or poor": sum(
            w and miss > 0.1 for w, miss in zip(warned, misses, strict=True)
        ),
        "hits that the verdict called fair or poor": sum(
            w and miss <= 0.1 for w, miss in zip(warned, misses, strict=True)
        ),
    }
    return Result(rows, summary)
