"""Over five visits, are steady players left alone, and is a 30% gain in one side's reach found?"""

from functools import partial
from typing import Any

import numpy as np

import bclone
from bclone.clinic.changes import progress_of
from bclone.clinic.conditions import Conditions
from bclone.clinic.simulated import Patient
from bclone.clinic.stance import SIDES, scale_for
from bclone.clinic.visit import SUGGESTED_LEVELS, Visit, VisitRecord
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import random_person
from bclone.seeds import stream

_GAIN = 1.3
# Beyond following the day's reach, so that an unchanged player meets another scale too.
_RESCALE = 0.85
#: The fifth visit: the factor on one side's reach, and whether the tilt is scaled anew.
_ENDINGS = {
    "same": (1.0, False),
    "same, rescaled": (1.0, True),
    "gain": (_GAIN, False),
    "gain, rescaled": (_GAIN, True),
}


def run(setup: Setup) -> Result:
    fitted, unfitted = (0, 20) if setup.quick else (20, 500)
    rows = setup.in_parallel(partial(_follow, fitted=True), range(fitted), "following players")
    cheap = setup.in_parallel(partial(_follow, fitted=False), range(100, 100 + unfitted), "following more")
    summary: dict[str, Any] = {"simulated players": fitted}
    for ending, (gain, _) in _ENDINGS.items() if rows else ():
        if gain == 1:
            summary[f"{ending}: changed in anything"] = sum(bool(row[ending]) for row in rows)
        else:
            summary[f"{ending}: found"] = sum(_found(row, ending, "") for row in rows)
            summary[f"{ending}: found in play alone"] = sum(_found(row, ending, "play_") for row in rows)
    summary |= {
        "further players, without fits": unfitted,
        "of those, share called changed": float(np.mean([bool(row["same"]) for row in cheap])),
        "of those, share with the gain found": float(np.mean([_found(row, "gain", "") for row in cheap])),
    }
    return Result(rows or cheap, summary)


def _found(row: dict[str, Any], ending: str, prefix: str) -> bool:
    return f"{prefix}reach_{row['side']} higher" in row[ending].split(", ")


def _follow(seed: int, index: int, fitted: bool) -> dict[str, Any]:
    patient, side = _random_patient(seed, index), list(SIDES)[index % len(SIDES)]
    visits: list[Visit] = []
    scale = None
    for day in range(4):
        visits.append(_visit(patient, scale, 1.0, stream(seed, f"days of {index}", day), fitted))
        scale = visits[0].record.conditions.tilt_scale_mm
    row: dict[str, Any] = {"simulated player": index, "side": side, "sway mm": patient.sway_mm}
    for day, (ending, (gain, rescaled)) in enumerate(_ENDINGS.items(), 4):
        rng = stream(seed, f"days of {index}", day)
        last = _visit(patient.gaining(side, gain), None if rescaled else scale, _RESCALE, rng, fitted)
        row[ending] = ", ".join(f"{each.measure.key} {each.finding}" for each in progress_of([*visits, last]).changes)
    return row


def _random_patient(seed: int, index: int) -> Patient:
    """The style is drawn from the agent's whole range, and the body from sizes that fit on a board."""
    rng = stream(seed, "body", index)
    reach = {side: rng.uniform(*((45, 110) if axis == 0 else (35, 80))) for side, (axis, _) in SIDES.items()}
    (x, y), (bias_x, bias_y) = rng.uniform(-20, 20, 2), rng.uniform(-8, 8, 2)
    return Patient(random_person(seed, index), reach, rng.uniform(2, 8), rng.uniform(0, 4), (x, y), (bias_x, bias_y))


def _visit(
    patient: Patient, scale: tuple[float, float] | None, rescale: float, rng: np.random.Generator, fitted: bool
) -> Visit:
    today = patient.on_a_day(rng)
    record = VisitRecord(conditions=Conditions(device="board"))
    record = record.after_standing(today.stand(rng)).after_leaning(today.lean(rng))
    record = record.with_conditions(tilt_scale_mm=scale or [rescale * each for each in scale_for(record.reach_mm)])
    return Visit(
        record, bclone.fit(today.play(SUGGESTED_LEVELS, record.conditions, rng), workers=1) if fitted else None
    )
