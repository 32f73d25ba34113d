"""A prescribed movement, and how often a run made it, measured on the tilt alone."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bclone.physics.balance.distances import steps_from
from bclone.physics.balance.level import START, Level
from bclone.physics.balance.ramps import ROUNDING, Ramp, heading_of, ramps_of
from bclone.physics.balance.recordings import TILT, has_tilt
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats, Trace

#: A lean is released once it has stayed under this share of its size for this long. Sway and tremor are briefer.
RELEASE_SHARE, RELEASE_SECONDS = 0.5, 0.3


class Movement(NamedTuple):
    """One repetition: a tilt of `lean` or more towards `direction` for `hold` seconds in all, before it is released."""

    direction: str
    lean: float
    hold: float

    def times(self, count: int) -> str:
        """In words."""
        leans = "1 lean" if count == 1 else f"{count} leans"
        return f"{leans} {self.direction} with a tilt of {self.lean:.3g} or more, held for {self.hold:g} s"


@dataclass
class RepetitionCounter:
    """Follows the tilt moment by moment, so that the count in a game and the count afterwards agree."""

    movement: Movement
    count: int = 0
    #: Seconds of the present lean that were far enough.
    held: float = 0.0
    _seconds_released: float = 0.0

    def see(self, tilt: complex, seconds: float) -> None:
        """Note a tilt that lasts for so long."""
        direction, lean, hold = self.movement
        along = (tilt / heading_of(direction)).real
        self._seconds_released = self._seconds_released + seconds if along < RELEASE_SHARE * lean else 0.0
        if along > lean - ROUNDING:
            self.count += int(self.held < hold - ROUNDING <= self.held + seconds)
            self.held += seconds
        elif self._seconds_released > RELEASE_SECONDS - ROUNDING:
            self.held = 0.0


def count_repetitions(run: Trace, movement: Movement) -> int:
    counter = RepetitionCounter(movement)
    for tilt, seconds in zip(_tilts(run).tolist(), np.diff(run.t).tolist(), strict=False):
        counter.see(tilt, seconds)
    return counter.count


def leans_towards(run: Trace, direction: str) -> Floats:
    """One for each row, or none if the run holds no tilt."""
    return np.asarray((_tilts(run) / heading_of(direction)).real)


def movement_of(level: Level, ramp: Ramp) -> Movement:
    return Movement(ramp.direction, level.physics.ramp_lean, math.floor(100 * ramp.hold + ROUNDING) / 100)


def movements_of(level: Level) -> dict[Movement, int]:
    """What a level's ramps ask for, and how many of them do."""
    return dict(Counter(movement_of(level, ramp) for ramp in ramps_to_climb(level)))


def ramps_to_climb(level: Level) -> list[Ramp]:
    """One that the way leads down asks for nothing."""
    if not level.has_ramps:
        return []
    steps = np.pad(steps_from(START, level.grid), 1, constant_values=np.inf)
    return [ramp for ramp in ramps_of(level) if _leads_up(ramp, steps)]


def _leads_up(ramp: Ramp, steps: Floats) -> bool:
    rows, columns = np.nonzero(ramp.cells)
    down, right = -round(ramp.uphill.imag), round(ramp.uphill.real)
    below, above = (steps[rows + 1 + way * down, columns + 1 + way * right].min() for way in (-1, 1))
    return bool(below <= above)


def _tilts(run: Trace) -> Vectors:
    return np.asarray(run.stack(TILT) @ [1, 1j] if has_tilt(run) else [], complex)
