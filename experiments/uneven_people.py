"""Simulated people with a weaker left reach, and even ones to compare them with."""

from itertools import count

import numpy as np

import bclone
from bclone.controllers.parameters import Params
from bclone.experiments.people import random_person, record_visit
from bclone.physics.balance.board import RATE

_WEAK = 0.7
# The runs exercised the weak side if, for this many seconds, the lean that way was near its limit.
_NEAR_LIMIT, _LEAST_SECONDS = 0.8, 3.0


def uneven_and_even(seed: int, pairs: int) -> list[tuple[int, Params, bool]]:
    """By turns: each player's index, parameters, and whether the left is weak."""
    indices, people = count(1000), []
    for weak in [True, False] * pairs:
        for index in indices:
            person = random_person(seed, index)
            person["reach_right"] = max(float(person["reach_right"]), 0.2 / _WEAK)
            person["reach_left"] = float(person["reach_right"]) * (_WEAK if weak else 1)
            if not weak or _exercised(person, seed, index):
                people.append((index, person, weak))
                break
    return people


def reported_weaker(clone: bclone.Profile) -> str:
    return next((side for side in ("left", "right") for text in clone.findings if text.startswith(f"Reach {side}")), "")


def _exercised(person: Params, seed: int, index: int) -> bool:
    """Judged on the same player without noise, whose tilt shows the lean that was meant."""
    calm = person | {"noise": 0, "tremor": 0, "bias_x": 0}
    tilt = np.concatenate([trace["tilt_x"] for trace in record_visit(calm, seed, index)])
    return bool((-tilt > _NEAR_LIMIT * float(person["reach_left"])).sum() / RATE >= _LEAST_SECONDS)
