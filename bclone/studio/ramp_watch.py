"""The ball at a ramp: how far up it is, whether the lean is enough, and when trying has gone on for too long."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.board import DT, board_of, centre, locate
from bclone.physics.balance.level import FLOOR, START, Level
from bclone.physics.balance.ramps import ROUNDING, Ramp, ramps_of

_SECONDS_BEFORE_A_CUE = 2.0
_NO_RAMP = -1


def _patience(hold: float) -> float:
    """The seconds for which a player may try one ramp: about three tries."""
    return max(12.0, 3 * hold + 6)


class RampWatch:
    def __init__(self, level: Level) -> None:
        self._board, self._ramps = board_of(level), ramps_of(level)
        # Like the board's own cells, these have a ring around them.
        self._on, self._at = np.full((2, *self._board.cells.shape), _NO_RAMP)
        self._spans = []
        for number, ramp in enumerate(self._ramps):
            self._on[np.pad(ramp.cells, 1)] = number
            self._at[self._in_front_of(ramp)] = number
            along = [_along(ramp, centre(self._board, *cell)) for cell in np.argwhere(self._on == number).tolist()]
            self._spans.append((min(along) - level.cell / 2, max(along) + level.cell / 2))
        self._at = np.where(self._on == _NO_RAMP, self._at, self._on)
        self._number, self._climbed, self._lean = _NO_RAMP, 0.0, 0.0
        self._steps_at: Counter[int] = Counter()
        self._steps_without_headway = 0
        self.crossed = 0
        self.seconds_since_crossing = np.inf

    def see(self, position: complex, tilt: complex) -> None:
        """Note one step."""
        cell, before = locate(self._board, position), self._climbed
        number = int(self._at[cell])
        self.seconds_since_crossing += DT
        if number != self._number:
            if before > 0.5 and self._share_climbed(position) > before:
                self.crossed, self.seconds_since_crossing = self.crossed + 1, 0.0
                del self._steps_at[self._number]
            self._number, self._steps_without_headway = number, 0
        self._climbed = self._share_climbed(position) if self._on[cell] != _NO_RAMP else 0.0
        if number != _NO_RAMP:
            self._lean = (_along(self._ramps[number], tilt) + ROUNDING) / self._board.ramp_lean
            # From the first touch, as the coach counts. Waiting in front of a ramp is no strain.
            if self._on[cell] != _NO_RAMP or self._steps_at[number]:
                self._steps_at[number] += 1
            climbing = self._lean >= 1 and self._climbed > before
            self._steps_without_headway = 0 if climbing else self._steps_without_headway + 1

    @property
    def stuck_at(self) -> str | None:
        """The direction of a ramp that has held the ball up for too long. A climb that is under way may finish."""
        if self._number == _NO_RAMP or not self._steps_without_headway:
            return None
        ramp = self._ramps[self._number]
        return ramp.direction if self._steps_at[self._number] * DT >= _patience(ramp.hold) else None

    def view(self) -> dict[str, Any] | None:
        """`lean` is a share of the one that is needed."""
        if self._number == _NO_RAMP:
            return None
        return {
            "direction": self._ramps[self._number].direction,
            "lean": self._lean,
            "climbed": min(max(self._climbed, 0.0), 1.0),
            "further": self._lean < 1 and self._steps_without_headway * DT >= _SECONDS_BEFORE_A_CUE,
        }

    def _share_climbed(self, position: complex) -> float:
        foot, top = self._spans[self._number]
        return (_along(self._ramps[self._number], position) - foot) / (top - foot)

    def _in_front_of(self, ramp: Ramp) -> NDArray[np.bool_]:
        """The ramp, and the two cells of floor from which a lean uphill leads onto it."""
        down, right = round(ramp.uphill.imag), -round(ramp.uphill.real)
        reached, flat = np.pad(ramp.cells, 1), np.isin(self._board.cells, (FLOOR, START))
        reached |= flat & (np.roll(reached, down, 0) | np.roll(reached, right, 1))
        return reached | flat & np.roll(reached, (down, right), (0, 1))


def _along(ramp: Ramp, vector: complex) -> float:
    return (vector / ramp.uphill).real
