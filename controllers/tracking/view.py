"""What a model sees of a tracking trial, and what it may do there."""

import math
from typing import Any, NamedTuple

from bclone.controllers.compiled_model import Interface
from bclone.traces.trace import Floats


class View(NamedTuple):
    """What a controller or a policy sees; docs/models.md describes it."""

    position: float
    velocity: float
    reference: float
    #: The slider's position in the step before.
    input: float
    time: float
    step: int
    noise: float
    chance: float
    seed: int
    #: The whole line, which is shown ahead.
    references: Floats
    #: These hold the trial up to row `step`, and nothing that may be read after it.
    positions: Floats
    velocities: Floats
    inputs: Floats


def _as_input(action: Any) -> float:
    value = float(action[0] if getattr(action, "shape", None) == (1,) else action)
    if not math.isfinite(value):
        raise ValueError
    return value


TRACKING = Interface(_as_input, "one number, the slider's position", lambda view: view)
