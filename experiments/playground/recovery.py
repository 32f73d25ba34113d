"""Are ten random templates of a child recovered from five runs each?"""

from functools import partial
from typing import Any

import numpy as np

from bclone.controllers.playground.space import CHILD, GOALS
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.recovering import Recovery, closed
from bclone.games.playground.casts import load_cast
from bclone.games.playground.domain import Playground
from bclone.games.playground.histories import is_a_choice
from bclone.inference.optimizers.box import random_params
from bclone.physics.playground.plans import NODES
from bclone.physics.playground.yard import BEGIN
from bclone.traces.trace import Floats, Trace

_LEARNERS, _BOOLEANS = 10, ("adaptation", "context", "path_division")


def run(setup: Setup) -> Result:
    """A child who does not learn shows nothing of her goals, so ten templates learn, and two more check that flag."""
    found = setup.in_parallel(
        partial(_recover, quick=setup.quick), range(1 if setup.quick else _LEARNERS + 2), "fitting"
    )
    rows, others = found[:_LEARNERS], found[_LEARNERS:]
    return Result(
        rows,
        {
            "mean share of the Brier gap closed": float(np.mean([row["closed"] for row in rows])),
            "templates with 80% closed": sum(row["closed"] >= 0.8 for row in rows),
            "tau within 0.05": sum(row["tau error"] <= 0.05 for row in rows),
            "booleans right": f"{sum(3 - len(row['wrong'].split()) for row in rows)} of {3 * len(rows)}",
            "directions of the goals held": " of ".join(
                str(sum(row[key] for row in rows)) for key in ("held and found", "held")
            ),
            "want, avoid or absent": f"{sum(row['goals right'] for row in rows)} of {len(GOALS) * len(rows)}",
            "non-learners seen as such": f"{sum('adaptation' not in row['wrong'] for row in others)} of {len(others)}",
        },
    )


def _recover(seed: int, index: int, quick: bool) -> dict[str, Any]:
    domain, hidden = Playground(), random_params(CHILD.space, CHILD.space.main, stream(seed, "template", index))
    hidden["adaptation"] = index < _LEARNERS
    level = load_cast("alike").model_copy(update={"ticks": 720} if quick else {})
    study = Recovery.run(domain, CHILD, hidden, [level] * 5, [level] * 20, derive(seed, "recovery", index), quick)
    study.params["uniform"] = hidden | {"adaptation": False}
    scores, clone = study.scores(domain.yardstick([])), study.params["clone"]
    scores["frequencies"] = _brier(*(_tally(domain, runs) for runs in (study.training, study.held_out)))
    held = [goal for goal in GOALS if hidden[goal] != "absent"]
    return {
        "simulated template": index,
        **scores,
        "closed": closed(scores["frequencies"], scores["clone"], scores["floor"]),
        "tau error": abs(float(clone["tau"]) - float(hidden["tau"])),
        "held": len(held),
        "held and found": sum(clone[goal] == hidden[goal] for goal in held),
        "goals right": sum(clone[goal] == hidden[goal] for goal in GOALS),
        "wrong": " ".join(name for name in _BOOLEANS if clone[name] != hidden[name]),
    }


def _tally(domain: Playground, runs: list[Trace]) -> Floats:
    """How often each option was picked, for each choice and each set of options on offer."""
    counts = np.zeros((NODES, 8, 3))
    for log in (domain.game_of(each).log for each in runs):
        rows = log[log["what"] == BEGIN]
        real = is_a_choice(rows["offers"])
        np.add.at(counts, (rows["nodes"][real], rows["offers"][real], rows["picks"][real]), 1)
    return counts


def _brier(training: Floats, held_out: Floats) -> float:
    chances = training / np.maximum(training.sum(axis=2, keepdims=True), 1)
    return float((held_out * (1 - 2 * chances + (chances**2).sum(axis=2, keepdims=True))).sum() / held_out.sum())
