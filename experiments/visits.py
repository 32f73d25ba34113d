"""What does fitting a visit cost, how does that grow with the data, and what does starting from the last one save?"""

from statistics import mean
from typing import Any

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder
from bclone.experiments.people import VISIT, random_person, record_visit


def run(setup: Setup) -> Result:
    budget = 200 if setup.quick else None
    rows: list[dict[str, Any]] = []
    for index in setup.each(range(1 if setup.quick else 3), "fitting visits"):
        person = random_person(setup.seed, index)
        changed = person | {"speed": min(1.1 * float(person["speed"]), 0.9), "noise": 0.9 * float(person["noise"])}
        first = bclone.fit(record_visit(person, setup.seed, index), settings=bclone.Settings(budget=budget))
        second, fresh = (
            record_visit(changed, setup.seed + 1, index),
            record_visit(changed, setup.seed + 2, index, VISIT * 3),
        )
        for start, earlier in (("defaults", None), ("last visit", first)):
            clone = bclone.fit(second, earlier=earlier, settings=bclone.Settings(budget=budget))
            gap = bclone.evaluate(clone, fresh).score / bclone.evaluate("human", fresh, params=changed).score
            costs = {"search": clone.evaluations, "checks": clone.check_evaluations}
            rows.append({"simulated player": index, "start": start, **costs, "score on new runs over the truth's": gap})
    summary = {
        f"from {start}: {key}": mean(row[key] for row in rows if row["start"] == start)
        for key in list(rows[0])[2:]
        for start in ("defaults", "last visit")
    }
    with scratch_folder() as folder:
        for visits in (1,) if setup.quick else (1, 10):
            bclone.save(record_visit({}, setup.seed, 0, VISIT * visits), folder / str(visits))
            cost = measure_command("fit", folder / str(visits), "--out", folder / "clone.json")
            summary |= {f"{6 * visits} runs: seconds": cost.seconds, f"{6 * visits} runs: MB": cost.megabytes}
    return Result(rows, summary)
