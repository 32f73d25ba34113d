"""Is a 30% weaker left reach found, and is none reported for even players?"""

from itertools import count
from typing import Any

import numpy as np

import bclone
from bclone.controllers.parameters import Params
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import random_person, record_visit

_WEAK = 0.7
# The runs exercised the weak side if, for this many seconds, the lean that way was near its limit.
_NEAR_LIMIT, _LEAST_SECONDS = 0.8, 3.0


def run(setup: Setup) -> Result:
    settings = bclone.Settings(budget=150 if setup.quick else None)
    people = count(1000)
    rows: list[dict[str, Any]] = []
    skipped = 0
    for weak in setup.each([True, False] * (1 if setup.quick else 20), "cloning simulated people"):
        for index in people:
            person = random_person(setup.seed, index)
            person["reach_right"] = max(float(person["reach_right"]), 0.2 / _WEAK)
            person["reach_left"] = float(person["reach_right"]) * (_WEAK if weak else 1)
            if not weak or _exercised(person, setup.seed, index):
                break
            skipped += 1
        clone = bclone.fit(record_visit(person, setup.seed, index), settings=settings, seed=setup.seed)
        ratio = clone.combinations["left_over_right"]
        said = next(
            (side for side in ("left", "right") if any(f.startswith(f"Reach {side}") for f in clone.findings)), ""
        )
        row = {"left is weaker": weak, "ratio": ratio.value, "low": ratio.interval[0], "high": ratio.interval[1]}
        rows.append(row | {"reported weaker": said})
    summary = {
        "simulated players of each kind": len(rows) // 2,
        "weak left found": sum(row["left is weaker"] and row["reported weaker"] == "left" for row in rows),
        "weak left reported as right": sum(row["left is weaker"] and row["reported weaker"] == "right" for row in rows),
        "even players reported as uneven": sum(
            not row["left is weaker"] and bool(row["reported weaker"]) for row in rows
        ),
        "weak players passed over as not exercised": skipped,
    }
    return Result(rows, summary)


def _exercised(person: Params, seed: int, index: int) -> bool:
    """Judged on the same player without noise, whose tilt shows the lean that was meant."""
    calm = person | {"noise": 0, "tremor": 0, "bias_x": 0}
    tilt = np.concatenate([trace["tilt_x"] for trace in record_visit(calm, seed, index)])
    return bool((-tilt > _NEAR_LIMIT * float(person["reach_left"])).sum() / 50 >= _LEAST_SECONDS)
