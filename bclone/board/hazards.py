"""Layouts with one kind of hazard each, which lead from left to right. Probes are short ones, and training long."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Grid, Physics

#: Hardness runs between these. From 0 to 1 the layout changes, and towards either end the ball too.
EASIEST, HARDEST = -0.3, 1.3

#: Steps as (rows, columns).
_Shape = tuple[tuple[int, int], ...]
_RIGHT, _DOWN, _UP, _LEFT = (0, 1), (1, 0), (-1, 0), (0, -1)
_SHORT_SHAPES = ((_RIGHT, _DOWN), (_RIGHT, _DOWN, _RIGHT), (_RIGHT, _DOWN, _LEFT))
_LONG_SHAPES = ((_RIGHT, _DOWN, _RIGHT, _UP, _RIGHT), (_RIGHT, _DOWN, _RIGHT, _DOWN, _RIGHT))
#: In cells.
_SHORT_WAY, _LONG_WAY = 13, 25
_SHORT_ROOM, _LONG_ROOM = 12, 19


def layout(kind: str, hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """A random grid of one of the `HAZARDS`. A long one never leads back to the left."""
    while True:
        grid = HAZARDS[kind](hardness, long, rng)[:: rng.choice((1, -1))]
        regions, _ = scipy.ndimage.label(~np.isin(grid, (WALL, HOLE)))
        if regions[grid == START][0] in regions[grid == GOAL]:
            return grid


def ball_for(hardness: float, cell: float) -> Physics:
    """The usual ball, but a sluggish one for the least able, and a lively, jostled one for the steadiest."""
    damping = np.interp(hardness, (EASIEST, 0.1, 0.85, HARDEST), (4, 2, 2, 1.2))
    disturbance = np.interp(hardness, (0.8, HARDEST), (0, 3))
    return Physics(cell=cell, damping=round(float(damping), 1), disturbance=round(float(disturbance), 1))


def lane_width(hardness: float, rng: np.random.Generator) -> int:
    """In cells. Rounding at random makes the passages of one level differ."""
    return int(np.interp(hardness, (0, 0.3, 0.6, 0.9), (4, 3, 2, 1)) + rng.random())


def _holes(hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """A room with single holes all over it."""
    grid = _room(long, rng)
    middle = grid[1:-1, 3:-2]
    middle[rng.random(middle.shape) < 0.03 + 0.27 * min(hardness, 1)] = HOLE
    middle[rng.integers(len(middle)), middle.shape[1] // 2] = HOLE
    return grid


def _gates(hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """Rows of holes across a room, each with its gap in another place. The easiest have walls for all rows but one."""
    grid = _room(long, rng)
    columns = range(4, grid.shape[1] - 3, 4)
    for number, column in enumerate(columns):
        row, width = grid[1:-1, column], lane_width(hardness, rng)
        first = int(rng.random() * (len(row) - width + 1))
        row[:first] = row[first + width :] = HOLE if number < _share_dug(hardness) * len(columns) else WALL
    return grid


def _room(long: bool, rng: np.random.Generator) -> Grid:
    grid = np.pad(np.full((7, _LONG_ROOM if long else _SHORT_ROOM), FLOOR, np.uint8), 1, constant_values=WALL)
    goal = rng.integers(1, 7)
    grid[rng.integers(2, 7), 1], grid[goal : goal + 2, -2] = START, GOAL
    return grid


def _bridge(hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """A lane with a drop on both sides."""
    lane = _Lane(hardness - 0.1, _LONG_SHAPES if long else _SHORT_SHAPES, rng)
    return lane.with_holes(np.ones(lane.grid.shape, bool))


def _ledge(hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """A lane with a wall on one side and a drop on the other."""
    lane = _Lane(hardness + 0.05, _LONG_SHAPES if long else _SHORT_SHAPES, rng)
    return lane.with_holes(lane.sides * rng.choice((1, -1)) > 0)


def _corners(hardness: float, long: bool, rng: np.random.Generator) -> Grid:
    """A walled lane with pits where it turns."""
    lane = _Lane(hardness, _LONG_SHAPES if long else _SHORT_SHAPES[1:], rng)
    return lane.with_holes(np.abs(lane.places[..., None] - lane.turns).min(axis=-1) < lane.width / 2 + 1.8)


def _share_dug(hardness: float) -> float:
    return float(np.interp(hardness, (EASIEST, 0.15), (0.15, 1)))


class _Lane:
    """A passage of a few straight legs through solid wall. Places are row + i column."""

    def __init__(self, hardness: float, shapes: tuple[_Shape, ...], rng: np.random.Generator) -> None:
        shape = np.array(shapes[rng.integers(len(shapes))])
        widths = [lane_width(hardness, rng) for _ in shape]
        self.width = max(widths)
        way = _LONG_WAY if shapes is _LONG_SHAPES else _SHORT_WAY
        lengths = np.maximum(rng.integers(-1, 2, len(shape)) + way // len(shape), self.width + 1)
        corners = np.vstack([(0, 0), (shape * lengths[:, None]).cumsum(axis=0)])
        corners += 1 + self.width // 2 - corners.min(axis=0)

        self.grid = np.full(corners.max(axis=0) + (self.width + 1) // 2 + 1, WALL, np.uint8)
        for ends, width in zip(pairwise(corners), widths, strict=True):
            first = np.min(ends, axis=0) - width // 2
            end = np.max(ends, axis=0) + (width + 1) // 2
            self.grid[first[0] : end[0], first[1] : end[1]] = FLOOR
        rows, columns = np.indices(self.grid.shape)
        self.places: NDArray[np.complex128] = np.asarray(rows + 1j * columns)
        self.grid[self._beyond(corners[-1], shape[-1], widths[-1] // 2) & (self.grid == FLOOR)] = GOAL
        self.grid[tuple(corners[0])] = START

        # A passage of even width has its middle on the line between two cells.
        middles = corners @ [1, 1j] - (0.5 + 0.5j) * (self.width % 2 == 0)
        self.turns = middles[1:-1]
        line = np.concatenate([np.linspace(a, b, 20, endpoint=False) for a, b in pairwise(middles)])
        nearest = np.abs(self.places[..., None] - line).argmin(axis=-1)
        #: Above 0 on one side of the lane, and below on the other.
        self.sides = ((self.places - line[nearest]) / np.gradient(line)[nearest]).imag
        # Nobody should lose the ball before they have begun, or behind the goal.
        at_ends = self._beyond(corners[0], -shape[0]) | self._beyond(corners[-1], shape[-1])
        self._diggable = (self.grid == WALL) & ~at_ends & (abs(2 * nearest / len(line) - 1) <= _share_dug(hardness))

    def with_holes(self, where: NDArray[np.bool_]) -> Grid:
        return np.where(where & self._diggable, HOLE, self.grid).astype(np.uint8)

    def _beyond(self, end: NDArray[np.int64], step: NDArray[np.int64], aside: int | None = None) -> NDArray[np.bool_]:
        """The cells from one end of the lane outwards, by default with its walls."""
        seen = (self.places - end @ [1, 1j]) / (step @ [1, 1j])
        return (seen.real >= 0) & (np.abs(seen.imag) <= (self.width // 2 + 1 if aside is None else aside))


HAZARDS: dict[str, Callable[[float, bool, np.random.Generator], Grid]] = {
    "holes": _holes,
    "ledge": _ledge,
    "gates": _gates,
    "corners": _corners,
    "bridge": _bridge,
}
