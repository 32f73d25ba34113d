"""A simulated patient in a training session."""

import numpy as np

from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.traces.trace import Trace


def play_next_level(patient: Patient, visit: VisitFolder, rng: np.random.Generator) -> Trace:
    """Takes a rest if one is offered, and returns the run with its notes. The session has no clone to go by."""
    training = Training(visit)
    if (step := training.next_step(None)).rest:
        training.note("rest")
    (run,) = patient.play([step.level], training.conditions, rng)
    return run.with_meta({**run.meta, **training.notes_for(step)})
