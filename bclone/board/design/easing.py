"""An easier level to evolve from a finished one, by closing some of its holes and changing nothing else."""

from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.board.design.bypasses import keeps_ramps
from bclone.board.design.variations import flaws_of
from bclone.physics.balance.level import FLOOR, HOLE, WALL, Grid, Level, rows_of

_TRIES, _LONGEST_STRETCH = 40, 7


@dataclass(frozen=True, eq=False)
class Easing:
    harder: Level
    #: What each cell becomes when its hole is closed.
    closed: Grid
    grid: Grid

    @classmethod
    def of(cls, harder: Level, original: Level | None) -> "Easing":
        """A hole closes to what the designer's own level has there, or to a wall, unless it lies in open floor."""
        closed = np.full_like(harder.grid, WALL)
        if original is not None:
            patches, count = scipy.ndimage.label(harder.grid == HOLE)
            at_walls = np.isin(patches, patches[scipy.ndimage.binary_dilation(harder.grid == WALL)])
            closed[(original.grid == FLOOR) | ((original.grid != WALL) & ~at_walls)] = FLOOR
            for patch in (patches == number + 1 for number in range(count if harder.has_ramps else 0)):
                if not keeps_ramps(harder, np.where(patch, closed, harder.grid)):
                    closed[patch] = WALL
        return cls(harder, closed, harder.grid)

    @classmethod
    def random(cls, harder: Level, original: Level | None, rng: np.random.Generator) -> "Easing":
        easing, share = cls.of(harder, original), rng.random()
        for _ in range(_TRIES):
            easing = easing._changed(easing.grid == HOLE, easing.closed, rng)
            if (easing.grid == HOLE).sum() <= share * (harder.grid == HOLE).sum():
                break
        return easing

    def level(self) -> Level:
        return replace(self.harder, rows=rows_of(self.grid))

    def mutated(self, rng: np.random.Generator) -> "Easing":
        if rng.random() < 0.5:
            return self._changed(self.grid == HOLE, self.closed, rng)
        return self._changed(self.grid != self.harder.grid, self.harder.grid, rng)

    @property
    def untidiness(self) -> float:
        """A person draws a few long pits."""
        return float(scipy.ndimage.label(self.grid == HOLE)[1]) / 10

    def _changed(self, among: NDArray[np.bool_], to: Grid, rng: np.random.Generator) -> "Easing":
        """One joined stretch of those cells. The same, if each try would leave a stray cell or bypass a ramp."""
        among, before = among & ~self.harder.locked_grid, flaws_of(self.grid)
        for _ in range(_TRIES if among.any() else 0):
            stretch = np.zeros_like(among)
            stretch.flat[rng.choice(np.flatnonzero(among))] = True
            if growth := rng.integers(_LONGEST_STRETCH // 2 + 1):
                stretch = scipy.ndimage.binary_dilation(stretch, iterations=growth, mask=among)
            grid = np.where(stretch, to, self.grid)
            if (flaws_of(grid) <= before).all() and keeps_ramps(self.harder, grid):
                return replace(self, grid=grid)
        return self
