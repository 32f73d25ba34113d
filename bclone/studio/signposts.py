"""Which way leads to the goal, for a player who is stuck."""

import numpy as np

from bclone.games.balance.directions import SIDES
from bclone.physics.balance.distances import steps_from
from bclone.physics.balance.level import GOAL, Level

_ROWS_AND_COLUMNS = {side: (-int(sign), 0) if axis else (0, int(sign)) for side, (axis, sign) in SIDES.items()}


class Signposts:
    def __init__(self, level: Level) -> None:
        # Like the board's own cells, these have a ring around them.
        self._steps = np.pad(steps_from(GOAL, level.grid), 1, constant_values=np.inf)

    def way_from(self, row: int, column: int) -> str:
        """The direction that follows a shortest way for longest, so that it does not point at the next wall."""
        return max(_ROWS_AND_COLUMNS, key=lambda side: self._cells_of_headway(row, column, *_ROWS_AND_COLUMNS[side]))

    def _cells_of_headway(self, row: int, column: int, down: int, right: int) -> int:
        cells = 0
        while self._steps[row + down, column + right] < self._steps[row, column]:
            row += down
            column += right
            cells += 1
        return cells
