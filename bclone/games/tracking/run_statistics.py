"""What a watcher would notice about a trial."""

import numpy as np

from bclone.core.contract.statistic import Statistic
from bclone.games.tracking.trials import Trial
from bclone.physics.tracking.course import RATE
from bclone.traces.trace import Floats

STATISTICS = (
    Statistic("error", "Distance from the line", "", "keeps nearer to the line", "strays further", 0.005, 0.12),
    Statistic("cursor_speed", "Speed of the cursor", "/s", "has a slower cursor", "has a faster cursor", 0.01, 0.1),
    Statistic("crossings", "Crossings of the line", "/s", "crosses the line less", "crosses the line more", 0.05, 0.15),
    Statistic(
        "hand_size",
        "Size of the hand's movement",
        "input",
        "moves the hand less far",
        "moves the hand further",
        0.01,
        0.1,
    ),
    Statistic(
        "hand_speed", "Speed of the hand", "input/s", "moves the hand more slowly", "moves the hand faster", 0.02, 0.1
    ),
    Statistic(
        "stillness",
        "Time with the hand still",
        "share",
        "holds the hand still less often",
        "holds the hand still more often",
        0.01,
        0.2,
    ),
    Statistic(
        "reversals", "Turns of the hand", "/s", "turns the hand less often", "turns the hand more often", 0.1, 0.12
    ),
    Statistic("shake", "Hand movement at about 4 Hz", "input", "shakes less", "shakes more", 0.003, 0.2),
)

# In steps: speeds are taken over 0.1 s, and a second difference over 0.12 s keeps the band around 4 Hz.
_SPEED_LAG, _SHAKE_LAG = 6, 7
# In input a second. A hand turns when it passes from the second speed in one direction to the same in the other.
_STILL_SPEED, _MOVING_SPEED = 0.1, 0.3
_OFF_THE_LINE = 0.01


def measure(trial: Trial) -> Floats:
    """In the order of `STATISTICS`."""
    hand, error, seconds = trial.input, trial.position - trial.course.reference, (len(trial.input) - 1) / RATE
    hand_velocity = _velocity(hand)
    hand_speed = np.abs(hand_velocity)
    shake = (2 * hand[_SHAKE_LAG:-_SHAKE_LAG] - hand[: -2 * _SHAKE_LAG] - hand[2 * _SHAKE_LAG :]) / 4
    return np.array(
        [
            np.abs(error).mean(),
            np.abs(_velocity(trial.position)).mean(),
            _changes_of_sign(error, _OFF_THE_LINE) / seconds,
            hand.std(),
            hand_speed.mean(),
            np.mean(hand_speed < _STILL_SPEED),
            _changes_of_sign(hand_velocity, _MOVING_SPEED) / seconds,
            shake.std(),
        ]
    )


def _velocity(values: Floats) -> Floats:
    return (values[_SPEED_LAG:] - values[:-_SPEED_LAG]) * (RATE / _SPEED_LAG)


def _changes_of_sign(values: Floats, least: float) -> int:
    """Passes over values nearer to 0 than `least`, so that a sensor's noise does not count."""
    positive = values[np.abs(values) > least] > 0
    return int(np.count_nonzero(positive[1:] != positive[:-1]))
