"""A designer's own level to evolve, by strokes such as a person would make."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import scipy

from bclone.board.design.bypasses import keeps_ramps
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Grid, Level, rows_of
from bclone.traces.errors import InputError

_TRIES = 60
#: What a stroke finds, and what it leaves.
_STROKES = (
    (WALL, HOLE),
    (WALL, HOLE),
    (HOLE, WALL),
    (FLOOR, HOLE),
    (FLOOR, HOLE),
    (HOLE, FLOOR),
    (FLOOR, WALL),
    (WALL, FLOOR),
)


@dataclass(frozen=True)
class Variation:
    original: Level
    current: Level
    #: Whether the start and the goal may move, which exercising a direction can need.
    ends_move: bool
    keeps_time_limit: bool = False

    def level(self) -> Level:
        if self.keeps_time_limit:
            return self.current
        return replace(self.current, time_limit=max(self.original.time_limit, ample_time(self.current)))

    def mutated(self, rng: np.random.Generator) -> "Variation":
        """The same, if no stroke is allowed. No stroke may add a stray cell, shut off floor or bypass a ramp."""
        before = flaws_of(self.current.grid)
        for _ in range(_TRIES):
            grid = self._stroke(rng)
            changed = grid != self.current.grid
            allowed = changed.any() and not changed[self.original.locked_grid].any()
            if allowed and (flaws_of(grid) <= before).all() and keeps_ramps(self.original, grid):
                with suppress(InputError):
                    return replace(self, current=replace(self.current, rows=rows_of(grid)))
        return self

    @property
    def untidiness(self) -> float:
        """Fewer changes are better."""
        return 10 * float(self._changes.mean())

    def likeness(self, other: "Variation") -> float:
        """From 0 to 1: the share of the changes that both make. Under six cells apart is no difference."""
        apart = int((self.current.grid != other.current.grid).sum())
        return 1.0 if apart < 6 else 1 - apart / int((self._changes | other._changes).sum())

    @property
    def _changes(self) -> np.ndarray[tuple[int, int], np.dtype[np.bool_]]:
        return self.current.grid != self.original.grid

    def _stroke(self, rng: np.random.Generator) -> Grid:
        grid, uniform = self.current.grid.copy(), rng.random()
        if uniform < 0.15 and self._changes.any():
            patches, count = scipy.ndimage.label(self._changes)
            return np.where(patches == rng.integers(count) + 1, self.original.grid, grid)
        if uniform < 0.35 and self.ends_move:
            symbol, size = ((START, (1, 1)), (GOAL, (2, 2)))[rng.integers(2)]
            grid[grid == symbol] = FLOOR
            return grid if _paint(grid, FLOOR, symbol, size, rng) else self.current.grid
        old, new = _STROKES[rng.integers(len(_STROKES))]
        length = int(rng.integers(2, 7))
        sizes = [
            (1, length),
            (length, 1),
            (2, 2),
            *[(2, 2), (2, 3), (3, 2)] * (HOLE in (old, new) and FLOOR in (old, new)),
        ]
        _paint(grid, old, new, sizes[rng.integers(len(sizes))], rng)
        return grid


def _paint(grid: Grid, old: int, new: int, size: tuple[int, int], rng: np.random.Generator) -> bool:
    """Replace one rectangle that is all `old` and lies in or beside the floor, if there is one."""
    if size[0] > grid.shape[0] or size[1] > grid.shape[1]:
        return False
    usable = (grid == old) & scipy.ndimage.binary_dilation(grid == FLOOR, np.ones((3, 3), bool))
    corners = np.argwhere(np.lib.stride_tricks.sliding_window_view(usable, size).all(axis=(2, 3)))
    if len(corners):
        row, column = corners[rng.integers(len(corners))]
        grid[row : row + size[0], column : column + size[1]] = new
    return bool(len(corners))


def flaws_of(grid: Grid) -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    """Lone walls, lone holes, floor that cannot be reached, floor one cell wide, and holes beside the start."""
    lone = [(np.bincount(scipy.ndimage.label(grid == symbol)[0].ravel())[1:] == 1).sum() for symbol in (WALL, HOLE)]
    passable = ~np.isin(grid, (WALL, HOLE))
    regions, _ = scipy.ndimage.label(passable)
    dead = (passable & ~np.isin(regions, regions[grid == START])).sum()
    slits = (passable & ~scipy.ndimage.binary_opening(passable, np.ones((2, 2), bool))).sum()
    ambush = (scipy.ndimage.binary_dilation(grid == START, np.ones((3, 3), bool)) & (grid == HOLE)).sum()
    return np.array([*lone, dead, slits, ambush])
