"""Stars along the safe way, and a run's score. Neither haste nor a further lean than a ramp needs earns anything."""

from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np

from bclone.controllers.balance.route import USUAL_STYLE, plan
from bclone.controllers.balance.terrain import terrain_of
from bclone.games.balance.repetitions import RepetitionCounter, movements_of
from bclone.physics.balance.board import DT, board_of, cell_at, centre
from bclone.physics.balance.level import Level
from bclone.physics.balance.ramps import ramps_of

STAR_POINTS, REPETITION_POINTS, GOAL_POINTS = 10, 50, 50

#: In cells, from a star to the edge of a hole. A whole cell lies between them.
_LEAST_HOLE_GAP = 1.5
_CELLS_BETWEEN_STARS = 3
#: In cells uphill. A star on a ramp would hide the tip of the arrow that is drawn there.
_CLEAR_OF_THE_ARROW = 0.45
#: In cells. It is generous, so that nobody turns back for a star.
_WITHIN_REACH = 1.3


def stars_on(level: Level) -> list[complex]:
    """In metres, along the way that a careful player takes."""
    terrain = terrain_of(level)
    onward, way = plan(terrain, USUAL_STYLE).onward, [terrain.start]
    while (cell := int(onward[way[-1]])) != way[-1]:
        way.append(cell)
    chosen = []
    for on_ramp, cells in groupby(way[1:-1], lambda cell: terrain.on_ramp[cell]):
        safe = [cell for cell in cells if terrain.hole_gap[cell] >= _LEAST_HOLE_GAP]
        # A ramp has one at its top, where the hold ends.
        chosen += safe[::-_CELLS_BETWEEN_STARS] if on_ramp else safe[1::_CELLS_BETWEEN_STARS]
    board = board_of(level)
    aside = _CLEAR_OF_THE_ARROW * level.cell * board.uphill
    return [centre(board, *divmod(cell, terrain.width)) + complex(aside[cell]) for cell in chosen]


class Scoring:
    """Follows a run step by step."""

    def __init__(self, level: Level) -> None:
        self._board, self.stars = board_of(level), np.array(stars_on(level), complex)
        self._collected = np.zeros(len(self.stars), bool)
        # For each of the board's cells, the number of its ramp from 1.
        self._ramp_at = np.zeros(self._board.cells.size, int)
        for number, ramp in enumerate(ramps_of(level), 1):
            self._ramp_at[np.pad(ramp.cells, 1).ravel()] = number
        self._stars_ramps = self._ramp_at[[cell_at(self._board, star) for star in self.stars]]
        # One counter for each direction, with its shortest hold, so that no lean counts twice.
        self._counters: dict[str, RepetitionCounter] = {}
        self._asked: Counter[str] = Counter()
        for movement, ramps in sorted(movements_of(level).items()):
            self._counters.setdefault(movement.direction, RepetitionCounter(movement))
            self._asked[movement.direction] += ramps

    def see(self, position: complex, tilt: complex) -> None:
        """Note a step's tilt, and where it took the ball."""
        for counter in self._counters.values():
            counter.see(tilt, DT)
        cell, offsets = cell_at(self._board, position), (self.stars - position) / self._board.cell
        self._collected |= (self._stars_ramps == 0) & (np.abs(offsets) < _WITHIN_REACH)
        if ramp := self._ramp_at[cell]:
            # The ball cannot be steered across a ramp, so it takes the stars that it draws level with.
            level_with = np.abs((offsets / self._board.uphill[cell]).real) < 0.5
            self._collected |= (self._stars_ramps == ramp) & level_with

    @property
    def repetitions(self) -> int:
        """Leans beyond those that the level asks for do not count."""
        return sum(min(counter.count, self._asked[direction]) for direction, counter in self._counters.items())

    def score(self, won: bool) -> int:
        return STAR_POINTS * int(self._collected.sum()) + REPETITION_POINTS * self.repetitions + GOAL_POINTS * won

    def view(self, won: bool) -> dict[str, Any]:
        collected = np.flatnonzero(self._collected).tolist()
        return {"score": self.score(won), "collected": collected, "repetitions": self.repetitions}

    def meta(self, won: bool) -> dict[str, int]:
        return {"score": self.score(won), "stars": int(self._collected.sum())}
