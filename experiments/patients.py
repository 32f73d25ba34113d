"""Simulated patients for the studies of the assessment. Some are cautious, slow, unsteady, tiring or off centre."""

import numpy as np

from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.visit import VisitRecord
from bclone.core.seeds import stream
from bclone.experiments.people import random_person

#: The standard deviation of each reach from day to day, as a share of it.
DAILY_SHARES = (0.06, 0.10)
# Drawing a style means playing until one wins, so patients share these many.
_STYLES = 40


def draw_patients(seed: int, count: int) -> list[Patient]:
    """Left and right reach equally far. The styles come from the whole range of the `human` model."""
    styles = [random_person(seed, index) for index in range(min(count, _STYLES))]
    patients = []
    for index in range(count):
        rng = stream(seed, "patient", index)
        sideways, forward, back = rng.uniform((45, 35, 30), (110, 80, 60))
        (x, y), (bias_x, bias_y) = rng.uniform(-30, 30, 2), rng.uniform(-8, 8, 2)
        patients.append(
            Patient(
                styles[index % len(styles)],
                {"left": sideways, "right": sideways, "forward": forward, "back": back},
                sway_mm=rng.uniform(2, 8),
                tremor_mm=rng.uniform(0, 4),
                stance_mm=(x, y),
                bias_mm=(bias_x, bias_y),
                reaction_seconds=rng.uniform(0.4, 2.0),
            )
        )
    return patients


def assess(patient: Patient, daily_share: float, rng: np.random.Generator) -> VisitRecord:
    """The short form on one day, measured from the board's samples as the studio does."""
    today = patient.on_a_day(rng, daily_share)
    record = VisitRecord(conditions=Conditions(device="board")).after_standing(today.stand(rng))
    return record.after_leaning(today.lean(rng)).scaled_to_reach()
