"""A map with the paths that were logged on it. Places on the map are in cells from its centre, as x + iy."""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.level import GOAL, HOLE, WALL, Level
from bclone.physics.balance.placement import HOLE_LEEWAY
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats, Trace

_MOST_NODES, _FINEST = 600, 8
_MOST_RUNS, _MOST_POINTS = 60, 3000
# A game may end a run when the ball's edge arrives, and a logger may miss the last moment.
NEAR_CELLS = 0.7
_BAND_CELLS = 0.03
#: A `crowding` that is steeper than this is no chance.
CLEAR_CROWDING = 3.5
_MANY = 5
_IN_A_WALL = -0.03


def path_of(run: Trace) -> Vectors:
    return np.asarray(run["x"] + 1j * run["y"])


def crowding(gaps: Sequence[Floats]) -> tuple[float, float]:
    """The distance from the walls at which the ball's places begin to crowd, and how steeply, in standard errors.

    That is the ball's radius. The least distance would mislead, since many games let a ball cut corners.
    """
    radii, ordered = np.arange(5, 48) / 100, np.sort(np.concatenate(gaps))
    nearer, at, further = (np.searchsorted(ordered, radii - 0.005 + each) for each in (-_BAND_CELLS, 0, _BAND_CELLS))
    steepness = (further - 2 * at + nearer) / np.sqrt(further - nearer + 1)
    return float(radii[steepness.argmax()]), float(steepness.max())


class Ground:
    """`first`, `points` and `ends` are in the file's coordinates."""

    def __init__(self, level: Level, runs: Sequence[Trace]) -> None:
        self.level, self.start = level, level.centre(level.start) / level.cell
        self.corner = complex(-level.grid.shape[1], level.grid.shape[0]) / 2
        self.first = complex(*np.median([(run["x"][0], run["y"][0]) for run in runs], axis=0))
        runs = runs[:: 1 + len(runs) // _MOST_RUNS]
        # The last moment is left out, since a ball that falls may go anywhere.
        points = np.concatenate([path_of(run)[:-1] for run in runs])
        self.points: Vectors = points[:: 1 + len(points) // _MOST_POINTS]
        self.ends: Vectors = np.array([path_of(run)[-1] for run in runs])
        self._outcomes = np.array([run.meta.get("outcome", "") for run in runs])
        self._fine = int(np.clip(_MOST_NODES // max(level.grid.shape), 1, _FINEST))
        cells = np.pad(level.grid, 2, constant_values=WALL if level.rim else HOLE)
        self._fields = {kind: self._distances(cells == kind) for kind in (WALL, HOLE, GOAL)}

    def distance(self, kind: int, places: Vectors) -> Floats:
        """To the nearest wall, hole or goal, and below zero inside one."""
        nodes = (places - self.corner + (2 - 2j)) * self._fine
        at = [-nodes.imag, nodes.real]
        return np.asarray(scipy.ndimage.map_coordinates(self._fields[kind], at, order=1, mode="nearest"))

    def blocked(self, places: Vectors) -> Floats:
        """The share of them where no ball can be, along the last axis."""
        inside = (self.distance(WALL, places) < _IN_A_WALL) | (self.distance(HOLE, places) < -HOLE_LEEWAY)
        return np.asarray(inside.mean(axis=-1))

    def astray(self, ends: Vectors, near: float = NEAR_CELLS) -> Floats:
        """From 0, if the runs end where their outcomes say, to 1. A run without one may end at a goal or a hole."""
        goal, hole = (np.clip(self.distance(kind, ends) - near, 0, 1) for kind in (GOAL, HOLE))
        won, fell = self._outcomes == "won", self._outcomes == "fell"
        if won.any() or fell.any():
            return np.asarray(np.where(won, goal, hole)[..., won | fell].mean(axis=-1))
        # Any of these may have run out of time. But some must have reached the goal, or many a hole.
        either = np.minimum(goal, hole).mean(axis=-1)
        return np.asarray(np.minimum(goal.min(axis=-1) + either / 4, either if len(self.ends) >= _MANY else 1))

    def _distances(self, marked: NDArray[np.bool_]) -> Floats:
        """At the corners of a finer grid, so that a cell's faces are exact."""

        def outside(cells: NDArray[np.bool_]) -> Floats:
            fine = np.pad(cells.repeat(self._fine, 0).repeat(self._fine, 1), 1, "edge")
            touched = fine[1:, 1:] | fine[:-1, 1:] | fine[1:, :-1] | fine[:-1, :-1]
            if not touched.any():
                return np.full(touched.shape, float(max(cells.shape)))
            return np.asarray(scipy.ndimage.distance_transform_edt(~touched) / self._fine)

        return outside(marked) - outside(~marked)
