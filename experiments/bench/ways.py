"""The way to the goal from every spot of a level, on a grid finer than its cells."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from bclone.physics.balance.board import board_of
from bclone.physics.balance.level import GOAL, HOLE, WALL, Level
from bclone.physics.balance.ramps import uphill_of
from bclone.physics.compiler.compiled import inlined, outlined
from bclone.physics.compiler.vectors import Vector, Vectors, scale

SMOOTH, ALONG_WALLS, ONE_AXIS = range(3)

Field = NDArray[np.float64]
Mask = NDArray[np.bool_]

_SPOTS_PER_CELL, _MOST_SPOTS = 5, 250_000
#: Rows down and columns right.
_ACROSS, _UP_AND_DOWN = ((0, 1), (0, -1)), ((1, 0), (-1, 0))
_ALL_ROUND = (*_ACROSS, *_UP_AND_DOWN, (1, 1), (1, -1), (-1, 1), (-1, -1))
#: A change of axis is worth a detour of this many cells.
_TURN_CELLS = 1.5


class Ways(NamedTuple):
    #: Unit vectors.
    heading: Vectors
    #: In cells, with a toll for those that the player dislikes.
    to_goal: Field
    #: Cells to the nearest hole or open edge.
    clearance: Field
    walls: Mask
    left: float
    top: float
    spots_per_metre: float


@lru_cache(maxsize=16)
def ways_of(level: Level, habit: int, wariness: float) -> Ways:
    board = board_of(level)
    fine = min(max(math.isqrt(_MOST_SPOTS // board.cells.size), 1), _SPOTS_PER_CELL)
    spots = board.cells.repeat(fine, 0).repeat(fine, 1)
    free, goal = ~np.isin(spots, (WALL, HOLE)), spots == GOAL
    clearance, from_wall = _cells_from(spots == HOLE, fine), _cells_from(spots == WALL, fine)
    toll = 1 + wariness * np.exp(-clearance / 0.6)
    if habit == ALONG_WALLS:
        toll += 1.2 * np.clip(from_wall - 0.4, 0, 1) + 2 * (from_wall < 0.2)
    else:
        toll += 4 * np.exp(-from_wall / 0.4)
    toll += 3 * (uphill_of(spots) != 0)
    layers = (_ACROSS, _UP_AND_DOWN) if habit == ONE_AXIS else (_ALL_ROUND,)
    costs = _costs_to_goal(toll / fine, free, goal, layers)
    headings = [_downhill(cost, moves) for cost, moves in zip(costs, layers, strict=True)]
    to_goal = costs.min(axis=0)
    # Where either axis is about as good, across comes first, or the way would be a staircase.
    heading = np.where(costs[0] <= to_goal + 0.2, headings[0], headings[-1])
    heading = ndimage.gaussian_filter(heading, fine * (0.3 if habit == SMOOTH else 0.12))
    # The mind's eye can put the ball inside a wall or a hole, and must find its way out.
    gap, (rows, columns) = ndimage.distance_transform_edt(np.isinf(to_goal), return_indices=True)
    own_rows, own_columns = np.indices(spots.shape)
    heading = _unit(heading)[rows, columns] + ((columns - own_columns) - 1j * (rows - own_rows)) / fine
    to_goal = to_goal[rows, columns] + 5 * gap / fine
    return Ways(_unit(heading), to_goal, clearance, spots == WALL, board.left, board.top, fine / level.cell)


@inlined
def spot(ways: Ways, position: Vector) -> tuple[int, int]:
    rows, columns = ways.heading.shape
    row = int((ways.top - position.imag) * ways.spots_per_metre)
    column = int((position.real - ways.left) * ways.spots_per_metre)
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@outlined
def further(ways: Ways, position: Vector, metres: float) -> Vector:
    """Where the way from here leads after so many metres."""
    for _ in range(6):
        position += scale(ways.heading[spot(ways, position)], metres / 6)
    return position


def _cells_from(marked: Mask, fine: int) -> Field:
    if not marked.any():
        return np.full(marked.shape, 100.0)
    return np.maximum(ndimage.distance_transform_edt(~marked) - 0.5, 0) / fine


def _costs_to_goal(toll: Field, free: Mask, goal: Mask, layers: tuple[tuple[tuple[int, int], ...], ...]) -> Field:
    """One layer for each set of moves, and a price for changing between them."""
    nodes = np.arange(len(layers) * free.size).reshape(-1, *free.shape)
    # The board's outer ring is never free, so no neighbour lies outside.
    rows, columns = np.nonzero(free)
    edges = []
    for layer, moves in zip(nodes, layers, strict=True):
        for down, right in moves:
            passable = free[rows + down, columns + right] & free[rows + down, columns] & free[rows, columns + right]
            here, there = (rows[passable], columns[passable]), (rows[passable] + down, columns[passable] + right)
            edges.append((layer[here], layer[there], math.hypot(down, right) * (toll[here] + toll[there]) / 2))
    if len(layers) > 1:
        edges.append((nodes[0][free], nodes[1][free], np.full(len(rows), _TURN_CELLS)))
    starts, ends, prices = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((prices, (starts.astype(np.int32), ends.astype(np.int32))), shape=(nodes.size, nodes.size))
    return csgraph.dijkstra(graph, directed=False, indices=nodes[:, goal].ravel(), min_only=True).reshape(nodes.shape)


def _downhill(cost: Field, moves: tuple[tuple[int, int], ...]) -> Vectors:
    """Every move that gains has its say, so that no tie is broken to one side."""
    known = np.where(np.isinf(cost), np.nan, cost)
    heading = np.zeros(cost.shape, np.complex128)
    for down, right in moves:
        length = math.hypot(down, right)
        gain = np.fmax(known - np.roll(known, (-down, -right), (0, 1)), 0) / length
        heading += gain**2 * complex(right, -down) / length
    return _unit(heading)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / (np.abs(vectors) + 1e-12)
