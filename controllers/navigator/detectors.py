"""Change detectors beyond the published one. Each takes the losses one by one, and says when they have risen."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bclone.controllers.navigator.memory import LOSS, NOISE, Memory, raise_alarm
from bclone.controllers.navigator.space import DETECTORS
from bclone.physics.compiler.compiled import Record
from bclone.traces.errors import optional_module

#: Takes a loss, and gives whether to raise the alarm.
Detector = Callable[[float], bool]

_USUAL_LOSS = NOISE * math.sqrt(2 / math.pi)
# After a change, losses are taken to spread this far.
_CHANGED_SPREADS = np.array([2.0, 4.0, 8.0]) * NOISE


def cusum(caution: float) -> Detector:
    """Page (1954): the running sum of how far losses exceed twice the noise."""
    total = 0.0

    def update(loss: float) -> bool:
        nonlocal total
        total = max(total + loss - 2 * NOISE, 0.0)
        return total > 100 * caution

    return update


def bayesian(caution: float) -> Detector:
    """Shiryaev (1963): the posterior odds that a change has come, over three sizes of change."""
    odds, hazard = np.zeros(len(_CHANGED_SPREADS)), 0.01

    def update(loss: float) -> bool:
        nonlocal odds
        evidence = np.minimum(loss**2 / 2 * (NOISE**-2 - _CHANGED_SPREADS**-2.0), 50)
        odds = (odds + hazard / len(odds)) / (1 - hazard) * NOISE / _CHANGED_SPREADS * np.exp(evidence)
        return bool(odds.sum() > 1000**caution)

    return update


def page_hinkley(caution: float) -> Detector:
    drift = optional_module("river.drift", "river")
    detector = drift.PageHinkley(min_instances=3, delta=1.5 * _USUAL_LOSS, threshold=100 * caution, mode="up")
    return _from_river(detector, 1)


def adwin(caution: float) -> Detector:
    drift = optional_module("river.drift", "river")
    # Its bound is for values from about 0 to 1.
    return _from_river(drift.ADWIN(delta=math.exp(-caution), clock=1, min_window_length=1, grace_period=4), 100)


def _from_river(detector: Any, unit: float) -> Detector:
    def update(loss: float) -> bool:
        detector.update(loss / unit)
        return bool(detector.drift_detected)

    return update


OUTSIDE = {"cusum": cusum, "page-hinkley": page_hinkley, "adwin": adwin, "bayesian": bayesian}


class Lookout:
    """Joins such a detector to a memory. Compiled code pauses at each new entry of the diary, and calls `catch_up`."""

    def __init__(self, params: Record, memory: Memory) -> None:
        self._params, self._memory, self._read = params, memory, 0
        self._make = OUTSIDE.get(DETECTORS[int(params["detector"])])
        self._detector = self._make and self._make(float(params["caution"]))

    def catch_up(self) -> None:
        if not (self._make and self._detector):
            return
        entries, state = self._memory.diary, self._memory.state[0]
        for tick, what, loss in entries[self._read : state["entries"]].tolist():
            if what == LOSS and not state["exploring"] and self._detector(loss):
                raise_alarm(self._params, self._memory, tick)
                self._detector = self._make(float(self._params["caution"]))
        self._read = int(state["entries"])
