"""Where runs are lost: cell by cell, and as the one place that a designer should look at."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.board import FELL, WON
from bclone.physics.balance.level import HOLE, WALL, Cell, Level

#: A place is a cell with those whose centres are at most this many cells away.
PLACE_RADIUS = 2.0
# The middle of a place lies among the commonest cells, and a huge level has thousands of rare ones.
_MOST_MIDDLES = 60


class Loss(NamedTuple):
    """A cell where the ball `fell`, or stood at a `timeout`. Over an open edge, the cell lies outside the grid."""

    column: int
    row: int
    how: str
    share: float


class Trouble(NamedTuple):
    """A place where runs are lost. `how` most of them end is `fell` or `timeout`, and `share` is of all runs."""

    column: int
    row: int
    how: str
    share: float
    #: Those in which runs were lost, the commonest first.
    cells: list[Cell]

    @property
    def sentence(self) -> str:
        ending = "lose the ball" if self.how == "fell" else "stall until the time is up"
        share = f"{self.share:.0%}" if self.share >= 0.01 else "under 1%"
        return f"The worst place is around column {self.column}, row {self.row}, where {share} of all runs {ending}."


def losses_of(level: Level, outcomes: NDArray[np.int64], ends: NDArray[np.complex128]) -> list[Loss]:
    """The commonest first, each as a share of all runs."""
    lost, (right, far) = outcomes != WON, level.half_size
    columns, rows = (
        np.floor(each / level.cell).astype(int).tolist() for each in (ends[lost].real + right, far - ends[lost].imag)
    )
    hows = np.where(outcomes[lost] == FELL, "fell", "timeout").tolist()
    counted = Counter(zip(columns, rows, hows, strict=True)).most_common()
    return [Loss(*place, count / len(outcomes)) for place, count in counted]


def nearest_cell(level: Level, column: float, row: float) -> Cell:
    """For a fall over an open edge, the floor beside it."""
    rows, columns = level.grid.shape
    return min(max(int(column), 0), columns - 1), min(max(int(row), 0), rows - 1)


def troubles_of(level: Level, losses: Sequence[Loss], most: int) -> list[Trouble]:
    """The worst places in order. No loss counts in two."""
    troubles: list[Trouble] = []
    while losses and len(troubles) < most:
        at, shares = np.array([(complex(each.column, each.row), each.share) for each in losses]).T
        # The middle is floor: the holes on both sides of a passage are one place, and two sides of a pit are not.
        beside = (at[:_MOST_MIDDLES, None] + (0, 1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)).ravel()
        cells = dict.fromkeys(nearest_cell(level, each.real, each.imag) for each in beside)
        middles = np.array([complex(x, y) for x, y in cells if level.grid[y, x] not in (WALL, HOLE)] or [*at])
        apart = np.abs(middles[:, None] - at)
        # Nearer losses weigh more, which puts the middle on the peak and not at the rim of a cluster.
        middle = int((np.exp(-0.5 * (apart / PLACE_RADIUS) ** 2) * (apart <= PLACE_RADIUS) @ shares.real).argmax())
        here = [each for each, gap in zip(losses, apart[middle], strict=True) if gap <= PLACE_RADIUS]
        share, fell = (
            sum(each.share for each in here if each.how in hows) for hows in (("fell", "timeout"), ("fell",))
        )
        lost_in = list(dict.fromkeys((each.column, each.row) for each in here))
        troubles.append(
            Trouble(
                *nearest_cell(level, middles[middle].real, middles[middle].imag),
                "fell" if 2 * fell >= share else "timeout",
                share,
                lost_in,
            )
        )
        losses = [each for each, gap in zip(losses, apart[middle], strict=True) if gap > PLACE_RADIUS]
    return troubles
