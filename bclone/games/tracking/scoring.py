"""Scoring candidates on windows of a trial. A whole run is one long window."""

from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.compiled_model import BLANK, LIVE, SHADOW, per_model
from bclone.core.contract.energy import energy
from bclone.games.tracking.trials import Trial, begin_trial, follow, take_over
from bclone.physics.compiler.compiled import inlined, kernel
from bclone.physics.compiler.rng import branch
from bclone.physics.tracking.course import RATE
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.trace import Floats

STRIDE = round(SAMPLE_SECONDS * RATE)


class Measure(NamedTuple):
    position_weight: float
    input_weight: float
    energy: bool
    samples: int
    #: The length of a window, in samples of 0.1 s.
    marks: int


@per_model(kernel)
def score_trial(batch: Any, memories: Any, trial: Trial, measure: Measure, seed: int) -> Floats:
    """Shape (candidates, windows). What is left after the last whole window is not scored."""
    steps = measure.marks * STRIDE
    scores = np.empty((len(batch), (len(trial.input) - 1) // steps))
    scratch = Trial(trial.course, trial.input.copy(), trial.position.copy(), trial.velocity.copy())
    positions, inputs = np.empty((measure.samples, measure.marks)), np.empty((measure.samples, measure.marks))
    for candidate in range(len(batch)):
        params = batch[candidate]
        memories[SHADOW] = memories[BLANK]
        begin_trial(params, memories[SHADOW], trial, seed)
        for window in range(scores.shape[1]):
            first = window * steps
            to_recording = between_plays = 0.0
            for play in range(measure.samples):
                memories[LIVE], play_seed = memories[SHADOW], branch(seed, play)
                take_over(params, memories[LIVE], scratch, first, first + steps, play_seed)
                for mark in range(measure.marks):
                    row = first + (mark + 1) * STRIDE
                    position, slider = scratch.position[row], scratch.input[row]
                    positions[play, mark], inputs[play, mark] = position, slider
                    to_recording += _gap(measure, position - trial.position[row], slider - trial.input[row])
                    for other in range(play if measure.energy else 0):
                        between_plays += _gap(measure, position - positions[other, mark], slider - inputs[other, mark])
            scores[candidate, window] = energy(to_recording, between_plays, measure.samples) / measure.marks
            for row in range(first, first + steps + 1):
                scratch.input[row], scratch.position[row] = trial.input[row], trial.position[row]
                scratch.velocity[row] = trial.velocity[row]
            follow(params, memories[SHADOW], trial, first, first + steps, seed)
    return scores


@inlined
def _gap(measure: Measure, position: float, slider: float) -> float:
    return measure.position_weight * abs(position) + measure.input_weight * abs(slider)
