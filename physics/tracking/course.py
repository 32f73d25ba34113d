"""What a trial asks for: the line to follow, and the unseen push on the cursor."""

from typing import NamedTuple

import numpy as np

from bclone.traces.errors import look_up
from bclone.traces.trace import Floats

RULES = 1
RATE = 60.0
DT = 1 / RATE

#: The standard deviations of the reference and of the disturbance.
BUILT_IN = {"both": (0.18, 0.26), "follow": (0.31, 0.0), "resist": (0.0, 0.31)}

_SECONDS, _RAMP_SECONDS = 45, 5
# Prime multiples of one rate, so that the sum looks random and no wave is another's overtone.
_HERTZ = 0.05 * np.array([2, 3, 5, 7, 11, 13, 17, 19])


class Course(NamedTuple):
    """One entry a step."""

    reference: Floats
    disturbance: Floats


def built_in_course(name: str) -> Course:
    t = np.arange(_SECONDS * RATE + 1) * DT
    signals = []
    for index, size in enumerate(look_up("level", name, BUILT_IN)):
        phases = (index + 1) * np.arange(len(_HERTZ)) ** 2
        waves = (np.sin(2 * np.pi * _HERTZ * t[:, None] + phases) / _HERTZ).sum(axis=1)
        signals.append(size * waves / waves.std() * np.minimum(t / _RAMP_SECONDS, 1))
    return Course(*signals)
