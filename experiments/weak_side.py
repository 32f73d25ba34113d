"""Is a 30% weaker left reach found, and is none reported for even players?"""

from typing import Any

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import record_visit
from bclone.experiments.uneven_people import reported_weaker, uneven_and_even


def run(setup: Setup) -> Result:
    settings = bclone.Settings(budget=150 if setup.quick else None)
    rows: list[dict[str, Any]] = []
    for index, person, weak in setup.each(uneven_and_even(setup.seed, 1 if setup.quick else 20), "cloning"):
        clone = bclone.fit(record_visit(person, setup.seed, index), settings=settings, seed=setup.seed)
        ratio = clone.combinations["left_over_right"]
        row = {"left is weaker": weak, "noise": person["noise"], "ratio": ratio.value}
        rows.append(row | {"low": ratio.interval[0], "high": ratio.interval[1], "reported": reported_weaker(clone)})
    summary = {
        "simulated players of each kind": len(rows) // 2,
        "weak left found": sum(row["left is weaker"] and row["reported"] == "left" for row in rows),
        "weak left reported as right": sum(row["left is weaker"] and row["reported"] == "right" for row in rows),
        "even players reported as uneven": sum(not row["left is weaker"] and bool(row["reported"]) for row in rows),
    }
    return Result(rows, summary)
