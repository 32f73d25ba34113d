"""Does the reach test find a side that is 30% or 15% weaker, and leave even simulated patients alone?"""

from typing import Any

from bclone.clinic.measures.weaker_side import weaker_side
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.patients import DAILY_SHARES, assess, draw_patients
from bclone.games.balance.sides import measure_sides
from bclone.physics.balance.level_files import MEASURING_LEVELS

_WEAKNESSES = {"30% weaker": 0.7, "15% weaker": 0.85, "even": 1.0}
_PATIENTS = 600


def run(setup: Setup) -> Result:
    patients, rows = draw_patients(setup.seed, 2 if setup.quick else _PATIENTS), []
    for index, even in enumerate(setup.each(patients, "assessing")):
        side = ("left", "right")[index % 2]
        for daily in DAILY_SHARES:
            for kind, factor in _WEAKNESSES.items():
                patient, rng = even.gaining(side, factor), stream(setup.seed, f"{kind} {daily}", index)
                record = assess(patient, daily, rng)
                runs = patient.on_a_day(rng, daily).play(MEASURING_LEVELS, record.conditions, rng)
                row: dict[str, Any] = {"simulated patient": index, "daily share": daily, "kind": kind}
                row["weaker side"] = side if factor < 1 else ""
                row["the reach test"] = weaker_side(record.reach_mm) or ""
                row["play alone"] = "".join(measure_sides(runs).weaker_sides)
                rows.append(row)
    summary = {
        f"{source}, {daily:.0%} a day (simulated)": _tally([row for row in rows if row["daily share"] == daily], source)
        for source in ("the reach test", "play alone")
        for daily in DAILY_SHARES
    }
    return Result(rows, summary)


def _tally(rows: list[dict[str, Any]], source: str) -> str:
    counts = []
    for kind, factor in _WEAKNESSES.items():
        own = [row for row in rows if row["kind"] == kind]
        found = sum(row[source] == row["weaker side"] for row in own)
        false = sum(row[source] not in ("", row["weaker side"]) for row in own)
        counts.append(f"{kind}: {found} found, {false} false" if factor < 1 else f"{kind}: {false} false")
    return f"of {len(rows) // len(_WEAKNESSES)}; {'; '.join(counts)}"
