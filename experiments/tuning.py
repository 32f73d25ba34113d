"""What does tuning do for the published genetic algorithm, and for our default search?"""

from typing import Any

import bclone
from bclone.board.teachers import PUBLISHED_GROUPS
from bclone.experiments.catalogue import Result, Setup

# The published search keeps its whole runs, so only the optimizer's own settings change. Ours may change its windows.
_SEARCHES: dict[str, dict[str, Any]] = {
    "published": {"optimizer": "ga", "windows": [0], "budget": 1000},
    "ours": {"budget": 1000},
}


def run(setup: Setup) -> Result:
    size: dict[str, Any] = {"trials": 2, "teachers": 1, "budget": 50} if setup.quick else {"trials": 24, "teachers": 12}
    where: dict[str, Any] = {
        "seed": setup.seed,
        "workers": setup.workers,
        "scheduler": setup.scheduler,
        "on_progress": setup.on_progress,
    }
    rows, summary = [], {}
    for name, search in _SEARCHES.items():
        found = bclone.tune(
            agent="published-start", free=PUBLISHED_GROUPS, levels=["maze-6"], **(search | size), **where
        )
        row = {
            "search": name,
            "error before": found.before,
            "after": found.after,
            "cut, %": 100 * (1 - found.after / found.before),
            "evaluations to the error before": found.evaluations[0],
            "evaluations after": found.evaluations[1],
        }
        rows.append(
            row | {"simulated teachers improved": f"{found.improved} of {found.judged}", "pruned": found.pruned}
        )
        summary[f"{name}: winner"] = str(found.settings)
    return Result(rows, summary)
