"""At an equal rate of false alarms, which change detector is the fastest?"""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from bclone.controllers.navigator.detectors import OUTSIDE, Detector
from bclone.controllers.navigator.memory import LOSS
from bclone.controllers.navigator.space import ADAPTIVE
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import LATE, mean, numbers, play_pairs
from bclone.games.navigator.domain import fly
from bclone.physics.navigator.rules import POINTS
from bclone.physics.navigator.scenario import BUILT_IN
from bclone.research.studies.comparisons import margin

# The thesis had 95 in 120 hours.
_PUBLISHED_RATE = 95 / 120
_BISECTIONS = 9


def run(setup: Setup) -> Result:
    hours = 4 if setup.quick else 120
    tuning, fresh = (_quiet_losses(setup, purpose, hours) for purpose in ("tuning", "fresh"))
    makers: dict[str, Callable[[float], Detector]] = {"windows": _windows, **OUTSIDE}
    # The published threshold gives far fewer false alarms here than it did there, so both rates are tried.
    rates = {
        "the threshold's": _false_alarms(partial(_windows, 1.0), tuning),
        "the thesis's": round(_PUBLISHED_RATE * hours),
    }
    rows: list[dict[str, Any]] = []
    summary = {}
    for rate, allowed in rates.items():
        for name, make in makers.items():
            setup.on_progress(f"tuning {name}", len(rows) / (2 * len(makers)))
            as_published = name == "windows" and rate == "the threshold's"
            caution = 1.0 if as_published else _least_caution(make, tuning, allowed)
            params = {"detector": name, "caution": caution, "threshold": 25 * caution}
            alone, helped = (_delays(setup, params | {"foresight": foresight}) for foresight in (False, True))
            false_alarms = {f"false alarms in {hours} fresh hours": _false_alarms(partial(make, caution), fresh)}
            times = {"seconds": mean(alone), "±95%": margin(alone), "with foresight": mean(helped)}
            rows.append({"rate": rate, "detector": name, "caution": caution} | false_alarms | times)
        published, *others = rows[-len(makers) :]
        for column in ("seconds", "with foresight"):
            best = min(others, key=lambda row: row[column])
            faster = 1 - best[column] / published["seconds"]
            summary[f"at {rate} rate, {column}"] = f"{best['detector']} is {faster:.0%} faster than version 2"
    return Result(rows, summary)


def _delays(setup: Setup, params: dict[str, Any]) -> list[float]:
    """A change that is noticed late or never counts as 45 s."""
    agent = numbers(params | {"exploration": "timed", "recall": False}, ADAPTIVE)
    return [min(game.adaptation.detection, LATE) for game in play_pairs(setup, agent, (150,), 150 + LATE)]


def _quiet_losses(setup: Setup, purpose: str, hours: int) -> list[list[float]]:
    """From games of an hour with no change, in which the agent's detector is off."""

    def play(index: int) -> list[float]:
        scenario = BUILT_IN[list(POINTS)[index % 4]].model_copy(update={"seconds": 600 if setup.quick else 3600})
        memory = fly(numbers({"threshold": math.inf}), scenario, derive(setup.seed, purpose, index)).hidden
        assert memory is not None
        return memory.diary["value"][memory.diary["what"] == LOSS].tolist()

    return setup.in_threads(play, range(hours), "recording losses")


def _windows(caution: float) -> Detector:
    """The published detector, on recorded losses."""
    recent: deque[float] = deque(maxlen=10)

    def update(loss: float) -> bool:
        recent.append(loss)
        return len(recent) == 10 and sum(list(recent)[5:]) / 5 - sum(recent) / 10 > 25 * caution

    return update


def _false_alarms(make: Callable[[], Detector], games: list[list[float]], enough: float = math.inf) -> int:
    alarms = 0
    for losses in games:
        detector = make()
        for loss in losses:
            if detector(loss):
                alarms, detector = alarms + 1, make()
        if alarms > enough:
            break
    return alarms


def _least_caution(make: Callable[[float], Detector], games: list[list[float]], allowed: int) -> float:
    low, high = 0.003, 10.0
    for _ in range(_BISECTIONS):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if _false_alarms(partial(make, middle), games, allowed) <= allowed else (middle, high)
    return high
