"""Layouts as a lattice of rooms, with a wall, a pit or a door between each two. Whatever they hold looks drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Level, rows_of

#: Column and row in a grid of parts, in which rooms are odd and the lines between them even.
Part = tuple[int, int]


@dataclass(frozen=True)
class Rooms:
    #: In cells, for each column and each row of rooms.
    widths: tuple[int, ...]
    depths: tuple[int, ...]
    doors: frozenset[Part]
    #: Sides of rooms that are holes in place of walls, unless they are doors.
    pits: frozenset[Part]
    start: Part
    goal: Part

    def level(self, name: str, cell: float | None = None) -> Level:
        sizes = [np.array([1, *(size for side in sides for size in (side, 1))]) for sides in (self.depths, self.widths)]
        grid = self.parts().repeat(sizes[0], axis=0).repeat(sizes[1], axis=1)
        for symbol, (column, row), most in ((START, self.start, 1), (GOAL, self.goal, 2)):
            # In the room's middle, and the goal two cells a side where there is room.
            firsts = [
                sizes[axis][:at].sum() + max(sizes[axis][at] - most, 0) // 2 for axis, at in enumerate((row, column))
            ]
            down, across = min(most, sizes[0][row]), min(most, sizes[1][column])
            grid[firsts[0] : firsts[0] + down, firsts[1] : firsts[1] + across] = symbol
        level = Level(rows_of(grid), name)
        level = replace(level, physics=replace(level.physics, cell=cell))
        return replace(level, time_limit=ample_time(level))

    def parts(self) -> np.ndarray[tuple[int, int], np.dtype[np.uint8]]:
        parts = np.full((2 * len(self.depths) + 1, 2 * len(self.widths) + 1), WALL, np.uint8)
        parts[1::2, 1::2] = FLOOR
        for symbol, places in ((HOLE, self.pits), (FLOOR, self.doors)):
            for column, row in places:
                parts[row, column] = symbol
        # A post joins a wall if one touches it, or else a pit, so that it never stands alone.
        ring = np.pad(parts, 1)
        beside = np.array([ring[:-2, 1:-1], ring[2:, 1:-1], ring[1:-1, :-2], ring[1:-1, 2:]])[:, ::2, ::2]
        parts[::2, ::2] = np.select([(beside == WALL).any(axis=0), (beside == HOLE).any(axis=0)], [WALL, HOLE], FLOOR)
        return parts


def all_rooms(across: int, down: int) -> list[Part]:
    return list(product(range(1, 2 * across, 2), range(1, 2 * down, 2)))


def sides_of(room: Part) -> list[Part]:
    column, row = room
    return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]


def neighbours(room: Part, across: int, down: int) -> Iterator[Part]:
    for column, row in sides_of(room):
        other = 2 * column - room[0], 2 * row - room[1]
        if 0 < other[0] < 2 * across and 0 < other[1] < 2 * down:
            yield other


def doors_along(way: list[Part] | tuple[Part, ...]) -> frozenset[Part]:
    return frozenset(((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) for a, b in pairwise(way))


def random_pits(rooms: list[Part], share: float, rng: np.random.Generator) -> frozenset[Part]:
    sides = sorted({side for room in rooms for side in sides_of(room)})
    return frozenset(side for side in sides if rng.random() < share)
