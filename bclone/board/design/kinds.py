"""Six kinds of level, each drawn from the same few genes. Whatever the genes are, the result looks drawn by hand."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bclone.board.design.mazes import generate_maze
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Grid

_Box = tuple[slice, slice]
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_LONGEST_SIDE = 27


class Genes(NamedTuple):
    """Each is from 0 to 1."""

    size: float
    narrowness: float
    #: The share of the obstacles that are holes in place of walls.
    danger: float
    twist: float
    depth: float
    style: float

    @property
    def width(self) -> int:
        """Of the passages, in cells."""
        return _between(3, 1, self.narrowness)


def _holes(genes: Genes, rng: np.random.Generator) -> Grid:
    """A hall with staggered rows of holes and pillars."""
    block = _between(1, 2, genes.style)
    pitch = block + genes.width
    count = _between(2, (_LONGEST_SIDE - 6 + genes.width) // pitch, genes.size)
    depth = _between(5, 15, genes.depth) // pitch * pitch + block
    grid = np.full((depth, count * pitch - genes.width + 6), FLOOR, np.uint8)
    keys = rng.random((_LONGEST_SIDE, _LONGEST_SIDE))
    for number in range(count):
        left = 3 + number * pitch
        for top in range(-(number % 2) * (pitch // 2), depth, pitch):
            dug = keys[number, abs(2 * top + block - depth)] < genes.danger
            grid[max(top, 0) : max(top + block, 0), left : left + block] = HOLE if dug else WALL
    return _with_ends(grid, genes.twist)


def _gates(genes: Genes, rng: np.random.Generator) -> Grid:
    """Barriers across a hall, with their gaps to either side in turn."""
    thickness, depth = _between(1, 2, genes.style), _between(6, 12, genes.depth)
    pitch = thickness + max(genes.width, 2)
    count = _between(1, (_LONGEST_SIDE - 5) // pitch, genes.size)
    grid = np.full((depth, (count - 1) * pitch + thickness + 6), FLOOR, np.uint8)
    for number, dug in enumerate(_stretches(count, genes.danger, rng)):
        barrier = grid[:, 3 + number * pitch :][:, :thickness]
        gap = round((depth - genes.width) * (1 + (-1) ** number * (0.2 + 0.8 * genes.twist)) / 2)
        barrier[:gap] = barrier[gap + genes.width :] = HOLE if dug else WALL
    return _with_ends(grid, genes.twist)


def _ledges(genes: Genes, rng: np.random.Generator) -> Grid:
    """A lane through solid wall, with a drop along one side or both."""
    width, pitch = genes.width, max(genes.width + 2, 4)
    stops = _walk(_between(3, 76 // pitch, genes.size), pitch, genes, rng) + 2
    grid = np.full(stops.max(axis=0) + width + 2, WALL, np.uint8)
    legs = list(pairwise(stops))
    for (one, other), dug in zip(legs, _stretches(len(legs), genes.danger, rng), strict=True):
        if dug and genes.style < 0.5:
            aside = np.sign(other - one)[::-1] * (1, -1)
            grid[_box(one + aside, other + aside, width)] = HOLE
        elif dug:
            grid[_box(one, other, width, 1)] = HOLE
    for end in stops[[0, -1]]:
        grid[_box(end, end, width, 1)] = WALL
    for one, other in legs:
        grid[_box(one, other, width)] = FLOOR
    grid[tuple(stops[0] + width // 2)], grid[_box(stops[-1], stops[-1], width)] = START, GOAL
    return grid


def _islands(genes: Genes, rng: np.random.Generator) -> Grid:
    """Platforms over a drop, joined by bridges. The safe stretches have railings."""
    width = genes.width
    pitch = width + _between(4, 5, genes.style)
    stops = _walk(_between(2, 80 // pitch, genes.size), pitch, genes, rng) + 3
    grid = np.full(stops.max(axis=0) + width + 3, HOLE, np.uint8)
    bridges = list(pairwise(stops))
    for (one, other), dug in zip(bridges, _stretches(len(bridges), genes.danger, rng), strict=True):
        if not dug:
            grid[_box(one, other, width, 2)] = WALL
    grid[_box(stops[0], stops[0], width, 2)] = WALL
    for one, other in bridges:
        grid[_box(one, other, width)] = grid[_box(one, one, width, 1)] = grid[_box(other, other, width, 1)] = FLOOR
    grid[tuple(stops[0] + width // 2)], grid[_box(stops[-1], stops[-1], width)] = START, GOAL
    return grid


def _maze(genes: Genes, rng: np.random.Generator) -> Grid:
    """A maze with dead ends, some of whose walls are pits."""
    width = max(genes.width, 2)
    across = _between(3, 21 // (width + 1), genes.size)
    down = _between(3, min(across, 16 // (width + 1)), genes.depth)
    maze = generate_maze(across, down, width=width, holes=genes.danger, seed=int(rng.integers(2**31)))
    return np.pad(maze.grid[1:-1, 1:-1], 1, constant_values=WALL)


def _rings(genes: Genes, rng: np.random.Generator) -> Grid:
    """Walls and moats around a goal in the middle, each with one way in."""
    width, pitch = genes.width, genes.width + 1
    count = _between(1, min(9 // pitch, 3), genes.size)
    core = np.array((4, 4 + 2 * _between(0, 3, genes.depth)))
    grid = np.full(core + 2 * count * pitch, FLOOR, np.uint8)
    dug, side = _stretches(2 * count, genes.danger, rng).reshape(count, 2), 0
    for number in range(count):
        inset = width + number * pitch
        ring = grid[inset:-inset, inset:-inset]
        for direction in np.argsort(~dug[number]):
            np.rot90(ring, direction)[[0, -1]] = HOLE if dug[number, direction] else WALL
        side += _between(1, 2, genes.twist)
        edge = np.rot90(ring, side)[0]
        gap = max(width, 2) if genes.style < 0.5 else width
        edge[(len(edge) - gap) // 2 :][:gap] = FLOOR
    middle = np.array(grid.shape) // 2 - 1
    grid[(width - 1) // 2, grid.shape[1] // 2], grid[_box(middle, middle, 2)] = START, GOAL
    return np.pad(grid, 1, constant_values=WALL)


def _between(first: int, last: int, gene: float) -> int:
    """Each whole number from the first to the last has an equal share of the gene."""
    steps = abs(last - first)
    return first + int(np.sign(last - first)) * min(int(gene * (steps + 1)), steps)


def _stretches(count: int, danger: float, rng: np.random.Generator) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Which of some stretches are dangerous. They come in runs, which grow with the danger."""
    wave = np.sin(rng.uniform(0, 2 * np.pi) + rng.uniform(0.5, 1.2) * np.arange(count))
    return wave.argsort().argsort() < _between(0, count, danger)


def _with_ends(hall: Grid, twist: float) -> Grid:
    """Walled in, with the start on the left and the goal on the right, and further apart the more twist there is."""
    row = round((len(hall) - 2) * (1 - twist) / 2)
    hall[max(row, 1), 1], hall[len(hall) - 2 - row :][:2, -2:] = START, GOAL
    return np.pad(hall, 1, constant_values=WALL)


def _box(one: Grid, other: Grid, width: int, margin: int = 0) -> _Box:
    """The cells that a square covers on its way between two places of its top left corner."""
    (top, left), (bottom, right) = np.minimum(one, other) - margin, np.maximum(one, other) + width + margin
    return slice(top, bottom), slice(left, right)


def _walk(stops: int, pitch: int, genes: Genes, rng: np.random.Generator) -> Grid:
    """Rows and columns of a way over a lattice that never meets itself, and is folded to leave little room unused."""
    most = (_LONGEST_SIDE - 3) // pitch + (pitch > 6)
    down = min(_between(2, 3, genes.depth) + (stops > 9), most)
    across = min(max(-(-(stops + 1) // down), 2), most)
    keys, longest = rng.random((_LONGEST_SIDE, _LONGEST_SIDE, len(_STEPS))), [(0, 0)]
    ways = [(longest, _STEPS[0])]
    while ways and len(longest) < stops:
        way, heading = ways.pop()
        longest, (row, column) = max(longest, way, key=len), way[-1]
        appeal = keys[row, column] + [(step == heading) * (1 - 2 * genes.twist) for step in _STEPS]
        for step in (_STEPS[each] for each in appeal.argsort()):
            place = row + step[0], column + step[1]
            if 0 <= place[0] < down and 0 <= place[1] < across and place not in way:
                ways.append(([*way, place], step))
    return np.array(longest) * pitch


KINDS: dict[str, Callable[[Genes, np.random.Generator], Grid]] = {
    "holes": _holes,
    "gates": _gates,
    "ledges": _ledges,
    "islands": _islands,
    "rings": _rings,
    "maze": _maze,
}
