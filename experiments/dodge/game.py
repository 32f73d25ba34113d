"""The rules of Dodge Asteroids: a ship falls at a steady speed, and two keys move it past obstacles.

Lengths are in pixels and times in frames. The ship's place `x` is that of its left edge.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import bclone

Floats = NDArray[np.float64]

FRAMES_A_SECOND = 56
#: Of the fall, and of a move sideways.
SPEED = 6.0
SHIP = 36.0
START_X, START_Y = 342.0, 270.0
#: Where the ship touches each wall.
LEFT, RIGHT = 18.0, 666.0
#: More frames in a row than this of overlap with an obstacle or a wall lose the run.
GRACE = 6
#: The standard deviation of a held key's effect, as a share of it.
NOISES = {"N": 0.0, "W": 0.5, "S": 1.0}
#: The grid on which a player plans: in a row of frames, a held key moves the ship by a cell.
ROW = 3
CELL = ROW * SPEED


@dataclass(frozen=True, eq=False)
class Layout:
    """What a level holds. A rectangle is a row of x, y, width and height, and a zone has its drift after them."""

    obstacles: Floats
    zones: Floats
    end: float

    @cached_property
    def heights(self) -> Floats:
        """The ship's y in each frame."""
        return np.arange(START_Y, self.end + 1, SPEED)

    @cached_property
    def blocks(self) -> Floats:
        """For each obstacle from the top: the frames and then the places between which the ship overlaps it."""
        x, y, width, height = self.obstacles[np.argsort(self.obstacles[:, 1])].T
        return np.column_stack([(y - SHIP - START_Y) / SPEED, (y + height - START_Y) / SPEED, x - SHIP, x + width])

    @cached_property
    def drift(self) -> Floats:
        """The sideways push in each frame."""
        _, y, _, height, push = self.zones.T
        return ((self.heights[:, None] > y - SHIP) & (self.heights[:, None] < y + height)) @ push

    @cached_property
    def room(self) -> Floats:
        """For each row and cell of the grid, how far the ship is there from touching anything."""
        frames, places = np.arange(0, len(self.heights), ROW)[:, None], np.arange(LEFT, RIGHT + 1, CELL)
        room = np.tile(np.minimum(places - LEFT, RIGHT - places), (len(frames), 1))
        for first, last, left, right in self.blocks:
            above = SPEED * np.maximum(first - frames, frames - last).clip(0)
            room = np.minimum(room, np.hypot(above, np.maximum(left - places, places - right).clip(0)))
        return room


@dataclass(frozen=True)
class Level:
    """A layout under one of its six conditions."""

    number: int
    drifts: bool
    noise: str
    layout: Layout

    @property
    def name(self) -> str:
        return level_name(self.number, self.drifts, self.noise)

    @cached_property
    def drift(self) -> Floats:
        return self.layout.drift * self.drifts

    @property
    def density(self) -> float:
        """Obstacles a second."""
        return len(self.layout.obstacles) / len(self.layout.heights) * FRAMES_A_SECOND


def level_name(number: int, drifts: bool, noise: str) -> str:
    return f"{number}-{'drift' if drifts else 'calm'}-{noise}"


@bclone.compiled
def slip(key: float, noise: float, rng: np.random.Generator) -> float:
    """What the game's noise adds to a frame's move."""
    return SPEED * noise * rng.standard_normal() + 0.5 if key and noise else 0.0


@bclone.compiled
def overlaps(blocks: Floats, nearest: int, frame: int, x: float) -> bool:
    """Whether the ship overlaps a wall, or an obstacle from the nearest on."""
    for index in range(nearest, len(blocks)):
        if blocks[index, 0] >= frame:
            break
        if frame < blocks[index, 1] and blocks[index, 2] < x < blocks[index, 3]:
            return True
    return not LEFT <= x <= RIGHT
