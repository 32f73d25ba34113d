"""A climb as a layout to evolve, and its level."""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.board.climbs.ways import Way, ramp_step, random_way
from bclone.board.hazards import EASIEST, HARDEST, ball_for, lane_width
from bclone.games.balance.repetitions import Movement
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, START, WALL, Grid, Level, rows_of
from bclone.physics.balance.ramps import climbed_cells

#: In cells. A ramp fills the gap between two rooms, and on a diagonal it is four slanting rows long.
_ROOM_SIDES, _RAMP_GAP, _DIAGONAL_ROWS = (3, 4), 3, range(1, 5)
_SMALLEST_CELL, _LARGEST_CELL = 0.115, 0.135
#: The rooms of the crux, and how much less hard the others are, up to a greatest hardness.
_CRUX_ROOMS, _EASIER_ELSEWHERE, _HARDEST_ELSEWHERE = 2, 0.55, 0.25
_AROUND = np.ones((3, 3), bool)

#: Rows, then columns.
_Box = tuple[slice, slice]


@dataclass(frozen=True)
class Climb:
    movement: Movement
    way: Way
    #: Of the crux, as in `hazards`. A clone predicts losses in one tight place better than rare slips all over.
    hardness: float
    #: Its first room, counted among the flat ones.
    crux: int
    #: The seed of the rooms' sizes, and that of each room's hazards. With them kept, hardness only adds hazards.
    shape: int
    dice: tuple[int, ...]

    @classmethod
    def random(cls, movement: Movement, ramps: int, rng: np.random.Generator) -> "Climb":
        way = random_way(movement.direction, ramps, rng)
        shape, *dice = rng.integers(2**31, size=len(way.rooms) + 1).tolist()
        return cls(movement, way, rng.uniform(-0.1, 1), _random_crux(way, rng), shape, tuple(dice))

    def mutated(self, rng: np.random.Generator) -> "Climb":
        if (change := rng.random()) < 0.4:
            hardness = self.hardness + rng.normal(0, rng.choice((0.07, 0.25)))
            return replace(self, hardness=min(max(hardness, EASIEST), HARDEST))
        if change < 0.55:
            return replace(self, crux=_random_crux(self.way, rng))
        dice = list(self.dice)
        dice[rng.choice(self._crux_rooms)] = int(rng.integers(2**31))
        return replace(self, dice=tuple(dice))

    @property
    def untidiness(self) -> float:
        """How far the ball is from the usual one."""
        ball = ball_for(self.hardness, _SMALLEST_CELL)
        return abs(ball.damping - 2) + ball.disturbance

    def likeness(self, other: "Climb") -> float:
        """1 if one way is the other, or a mirror or turn of it, and else 0."""
        own, others = (np.diff(each.way.rooms) for each in (self, other))
        turned = (each * 1j**turns for each in (others, others.conj()) for turns in range(4))
        return float(len(own) == len(others) and any(np.allclose(own, each) for each in turned))

    def level(self) -> Level:
        direction, lean, hold = self.movement
        rng = np.random.default_rng(self.shape)
        cell = round(rng.uniform(_SMALLEST_CELL, _LARGEST_CELL), 3)
        span = (len(_DIAGONAL_ROWS) - 1) * math.sqrt(0.5) if "-" in direction else _RAMP_GAP - 1
        # Rounded down, so that the hold is never shorter than asked.
        speed = math.floor(1e6 * climbed_cells(direction, span) * cell / hold) / 1e6
        physics = replace(ball_for(self.hardness, cell), ramp_lean=lean, ramp_speed=speed)
        level = Level(rows_of(self._grid(*_lay_out(self.way, ramp_step(direction), rng))), "climb", physics=physics)
        return replace(level, time_limit=ample_time(level))

    def _grid(self, size: tuple[int, int], rooms: list[_Box]) -> Grid:
        grid, feet, last = np.full(size, WALL, np.uint8), self.way.feet, len(rooms) - 1
        safe = set(range(len(rooms))).difference(self.way.flat)
        hardness = np.full(len(rooms), min(self.hardness - _EASIER_ELSEWHERE, _HARDEST_ELSEWHERE))
        hardness[self._crux_rooms] = self.hardness
        rngs = list(map(np.random.default_rng, self.dice))
        lanes = list(map(_lane, rooms, hardness.tolist(), rngs))
        sheltered = np.zeros(size, bool)
        for place in safe:
            grid[rooms[place]], sheltered[rooms[place]] = FLOOR, True
        for place in set(range(last)).difference(feet):
            # A passage is as wide as the lane that it leaves, and leads on to the far side of the next one.
            own, following = lanes[place + 1 if place in safe else place], lanes[place if place in safe else place + 1]
            along = 1 if (self.way.rooms[place + 1] - self.way.rooms[place]).real else 0
            reach = _spanning(own, following)
            grid[(own[0], reach[1]) if along else (reach[0], own[1])] = grid[following] = FLOOR
        for foot in feet:
            sheltered |= self._build_ramp(grid, rooms[foot], rooms[foot + 1])
        diggable = scipy.ndimage.binary_dilation(grid != WALL, _AROUND) & (grid == WALL)
        diggable &= ~scipy.ndimage.binary_dilation(sheltered, _AROUND)
        shares = np.interp(hardness, (EASIEST, 0.45), (0, 1))
        dug = np.array([rng.random(4) < share for rng, share in zip(rngs, shares, strict=True)])
        grid[diggable & dug[_quarters(size, rooms)]] = HOLE
        grid[rooms[last]] = np.where(_far_side(self.way, grid[rooms[last]].shape), GOAL, FLOOR)
        grid[tuple((side.start + side.stop) // 2 for side in rooms[0])] = START
        return grid

    @property
    def _crux_rooms(self) -> list[int]:
        return self.way.flat[self.crux : self.crux + _CRUX_ROOMS]

    def _build_ramp(self, grid: Grid, foot: _Box, top: _Box) -> NDArray[np.bool_]:
        """Gives the cells that the ramp and its mouths take."""
        up, symbol = ramp_step(self.movement.direction), RAMPS[self.movement.direction]
        gap = [
            slice(min(a.stop, b.stop), max(a.start, b.start)) if a != b else a for a, b in zip(foot, top, strict=True)
        ]
        taken = np.zeros(grid.shape, bool)
        if not (up.real and up.imag):
            grid[tuple(gap)], taken[tuple(gap)] = symbol, True
            return taken
        # In cells from the middle of the gap, turned so that uphill is where both grow.
        rows, columns = np.indices(grid.shape)
        x, y = (columns - gap[1].start - 1) * up.real, (gap[0].start + 1 - rows) * up.imag
        row, aside = x + y + 3, abs(x - y)
        taken = (aside <= 1) & (abs(x + y) <= 3)
        grid[(aside == 2) & (abs(x + y) <= 2)] = WALL
        grid[taken] = np.where(np.isin(row, _DIAGONAL_ROWS), symbol, FLOOR)[taken]
        return taken


def _random_crux(way: Way, rng: np.random.Generator) -> int:
    return int(rng.integers(max(len(way.flat) - _CRUX_ROOMS, 0) + 1))


def _lane(room: _Box, hardness: float, rng: np.random.Generator) -> _Box:
    """The part of a room that is floor. It always holds the room's second row and column, so lanes meet."""
    width, shifts = lane_width(hardness, rng), (rng.random(2) < 0.5).tolist()
    starts = [side.start + (width + (not shift) <= 2) for side, shift in zip(room, shifts, strict=True)]
    rows, columns = (slice(start, min(start + width, side.stop)) for start, side in zip(starts, room, strict=True))
    return rows, columns


def _lay_out(way: Way, up: complex, rng: np.random.Generator) -> tuple[tuple[int, int], list[_Box]]:
    """The grid's size, and where each room of the way lies in it."""
    rooms, sides, size = np.array(way.rooms), [], []
    for places, has_ramps in ((-rooms.imag, up.imag), (rooms.real, up.real)):
        lines = (places - places.min()).astype(int)
        widths, gap = rng.choice(_ROOM_SIDES, lines.max() + 1, p=(0.65, 0.35)), _RAMP_GAP if has_ramps else 1
        ends = 1 - gap + np.cumsum(widths + gap)
        sides.append([slice(int(ends[line] - widths[line]), int(ends[line])) for line in lines])
        size.append(int(ends[-1]) + 1)
    return (size[0], size[1]), list(zip(*sides, strict=True))


def _spanning(first: _Box, second: _Box) -> _Box:
    rows, columns = (slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in zip(first, second, strict=True))
    return rows, columns


def _quarters(size: tuple[int, int], rooms: list[_Box]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each cell, its nearest room, and the quarter around that in which it lies."""
    middles = np.array([complex(*((side.start + side.stop - 1.01) / 2 for side in room)) for room in rooms])
    rows, columns = np.indices(size)
    offsets = (rows + 1j * columns)[..., None] - middles
    nearest = np.abs(offsets).argmin(axis=-1)
    own = np.take_along_axis(offsets, nearest[..., None], -1)[..., 0]
    return nearest, 2 * (own.real > 0) + (own.imag > 0)


def _far_side(way: Way, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """The two rows or columns of the last room that lie furthest from its door."""
    rows, columns = np.indices(shape)
    depth = ((columns - 1j * rows) / (way.rooms[-1] - way.rooms[-2])).real
    return np.asarray(depth > depth.max() - 2)
