"""Are ten random navigators recovered from eight games each?"""

from functools import partial
from typing import Any

import numpy as np

from bclone.controllers.navigator.space import GOAL
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import LATE
from bclone.experiments.recovering import Recovery, closed
from bclone.games.navigator.domain import Navigator
from bclone.games.navigator.flight import Flight, Pilots
from bclone.games.navigator.measures import adaptation
from bclone.inference.optimizers.box import random_params
from bclone.physics.navigator.scenario import BUILT_IN

_DISCRETE = [name for name, entry in GOAL.space.items() if entry.kind in ("boolean", "choice")]


def run(setup: Setup) -> Result:
    rows = setup.in_parallel(partial(_recover, quick=setup.quick), range(1 if setup.quick else 10), "fitting")
    right = sum(len(_DISCRETE) - len(row["wrong"].split()) for row in rows)
    return Result(
        rows,
        {
            **{
                f"teachers with 70% of the {kind} gap closed": sum(row[f"{kind}: closed"] >= 0.7 for row in rows)
                for kind in ("free", "forced")
            },
            "explore time within 5 s": sum(row["explore error"] <= 5 for row in rows),
            "booleans and choices right": f"{right} of {len(rows) * len(_DISCRETE)}",
            "median error of the detection time, seconds": float(np.median([row["detection error"] for row in rows])),
        },
    )


def _recover(seed: int, index: int, quick: bool) -> dict[str, Any]:
    domain, hidden = Navigator(), random_params(GOAL.space, GOAL.space.main, stream(seed, "teacher", index))
    level = BUILT_IN["tour"].model_copy(update={"seconds": 150} if quick else {})
    study = Recovery.run(domain, GOAL, hidden, [level] * 8, [level] * 20, derive(seed, "recovery", index), quick)
    row: dict[str, Any] = {"simulated teacher": index}
    for kind, fitness in (("free", domain.verdict(2)), ("forced", domain.yardstick(study.held_out))):
        scores = study.scores(fitness)
        row |= {f"{kind}: {name}": score for name, score in scores.items()}
        row[f"{kind}: closed"] = closed(scores["defaults"], scores["clone"], scores["floor"])
    clone, games = study.params["clone"], [domain.game_of(run) for run in study.held_out]
    return row | {
        "explore error": abs(float(clone["explore_time"]) - float(hidden["explore_time"])),
        "detection error": abs(_detection(clone, games, seed) - _detection(hidden, games, seed + 1)),
        "wrong": " ".join(name for name in _DISCRETE if clone[name] != hidden[name]),
    }


def _detection(params: Params, games: list[Flight], seed: int) -> float:
    """The windows and the threshold stand in for each other, and show only in this."""
    delays = []
    for index, like in enumerate(games):
        flight = Flight(like.scenario, like.world_seed)
        Pilots(GOAL.space.numbers(params), flight, derive(seed, "detection", index)).fly()
        delays += [min(adaptation(flight, change.at).detection, LATE) for change in like.scenario.goals[1:]]
    return float(np.mean(delays))
