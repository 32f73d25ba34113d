"""Does clustering a crowd of 200 children find the four templates that they came from?"""

from typing import Any

import numpy as np
from scipy import special, stats

from bclone.controllers.playground.space import CHILD
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.games.playground.casts import load_cast
from bclone.games.playground.crowds import cluster, groups_of, habits
from bclone.games.playground.domain import run as play


def run(setup: Setup) -> Result:
    cast = load_cast("crowd").model_copy(update={"ticks": 1200} if setup.quick else {})
    templates, rows = [str(child.personality) for child in cast.children], []
    for index in setup.each(range(1 if setup.quick else 10), "clustering"):
        recess = play(CHILD.space.numbers(CHILD.space.defaults), cast, derive(setup.seed, "crowd", index))
        groups = groups_of(recess)
        rows.append(
            {
                "simulated crowd": index,
                "groups": int(groups.max()) + 1,
                "adjusted Rand index": _adjusted_rand(templates, groups),
                "from habits alone": _adjusted_rand(templates, cluster(habits(recess))),
            }
        )
    found = [row["adjusted Rand index"] for row in rows]
    return Result(rows, {"median": float(np.median(found)), "least": min(found)})


def _adjusted_rand(first: Any, second: Any) -> float:
    """Hubert and Arabie (1985)."""
    table = stats.contingency.crosstab(first, second).count
    both, rows, columns = (special.comb(each, 2).sum() for each in (table, table.sum(axis=1), table.sum(axis=0)))
    expected = rows * columns / special.comb(table.sum(), 2)
    return float((both - expected) / ((rows + columns) / 2 - expected))
