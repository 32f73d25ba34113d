"""How the `human` agent is searched for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import scipy

from bclone.controllers.balance.human.space import SPACE
from bclone.controllers.fitness import Plan, Stage
from bclone.controllers.parameters import Params
from bclone.physics.balance.board import RATE, board_of
from bclone.physics.balance.recordings import has_tilt, level_of
from bclone.physics.balance.states import states_of
from bclone.traces.trace import Trace

_SEGMENT_STEPS = 256
_SPECTRUM_POINTS = 2048
# Short windows book every habit that the model lacks as noise, so the noise needs the most room.
_LEEWAY = {
    "noise": (0.01, 0.35),
    "noise_gain": (0.2, 0.0),
    "tremor": (0.005, 0.2),
    "speed": (0.0, 0.12),
    "corner_slowing": (0.12, 0.0),
    "gain": (0.0, 0.2),
    "delay": (0.04, 0.0),
    "hold": (0.02, 0.25),
    "look_ahead": (0.07, 0.0),
    "body_lag": (0.0, 0.2),
    "hesitation": (1.0, 0.4),
    "wall_factor": (0.4, 0.0),
    "hole_radius": (0.3, 0.0),
    "hole_value": (2.0, 0.3),
}
# One run leaves so much open that many draws could not play at all, and the clone would lose far too often.
_SHRINKAGE_OF_ONE_RUN = 0.5


def plan(recordings: Sequence[Trace], usual: Plan) -> Plan:
    """Short windows cannot show how often a player wanders, pauses or tires, so a last stage adds whole runs."""
    windows = usual.stages[0].fitness
    stages = [
        Stage(windows, 0.98, tuple(name for name in SPACE if name != "wander")),
        Stage(replace(windows, features=True), 0.02, ("wander", "hesitation", "fatigue")),
    ]
    starts, shrinkage = _unsteadiness_guesses(recordings), _SHRINKAGE_OF_ONE_RUN if len(recordings) == 1 else 0.0
    return usual._replace(stages=stages, starts=starts, leeway=_LEEWAY, shrinkage=shrinkage)


def _unsteadiness_guesses(recordings: Sequence[Trace]) -> list[Params]:
    """A tremor only scores within about 0.1 Hz of its rate, so take the rate from the tilt's spectrum."""
    power = np.zeros(_SPECTRUM_POINTS // 2 + 1)
    for trace in filter(has_tilt, recordings):
        jerks = np.diff(states_of(trace, board_of(level_of(trace))).tilts, 2)
        for segment in np.array_split(jerks, 1 + len(jerks) // _SEGMENT_STEPS):
            power += (np.abs(np.fft.rfft([segment.real, segment.imag], _SPECTRUM_POINTS)) ** 2).sum(axis=0)
    rates = np.fft.rfftfreq(_SPECTRUM_POINTS, 1 / RATE)
    prominence = power / (scipy.ndimage.median_filter(power, round(2 / rates[1])) + 1e-30)
    possible = (rates >= SPACE["tremor_hz"].low) & (rates <= SPACE["tremor_hz"].high)
    peak = float(rates[possible][prominence[possible].argmax()])
    return [
        {"tremor_hz": peak, "tremor": tremor, "noise": noise, "body_lag": lag}
        for tremor, noise, lag in product((0.01, 0.05, 0.13), (0.03, 0.1, 0.2), (0.1, 0.25))
    ]
