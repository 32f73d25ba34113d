"""The game's maps: rooms behind walls, with doors and holes. They are saved as Tiled saves them."""

import json
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

FLOOR, WALL, HOLE, START, GOAL = range(5)
TILE_PIXELS = 32
TIME_LIMIT = 45.0

Tiles = NDArray[np.int64]

_NAMES = {WALL: "wall", HOLE: "hole", START: "start", GOAL: "goal"}


def random_map(danger: float, rng: np.random.Generator) -> Tiles:
    """`danger` runs from 0 to 1."""
    while True:
        height, width = int(rng.integers(10, 15)), int(rng.integers(14, 25))
        tiles = np.pad(np.full((height - 2, width - 2), FLOOR), 1, constant_values=WALL)
        for column in range(4, width - 4, int(rng.integers(4, 7))):
            door, size = rng.integers(1, height - 3), rng.integers(2, 4)
            tiles[1:-1, column] = HOLE if rng.random() < 0.4 * danger else WALL
            tiles[door : min(door + size, height - 1), column] = FLOOR
        middle = tiles[:, 4:-3]
        middle[(middle == FLOOR) & (rng.random(middle.shape) < 0.01 + 0.15 * danger)] = HOLE
        tiles[rng.integers(2, height - 2), 2] = START
        tiles[rng.integers(2, height - 2), width - 3] = GOAL
        if np.isfinite(route_length(tiles)):
            return tiles[:, :: rng.choice((1, -1))].copy()


def route_length(tiles: Tiles) -> float:
    """Straight steps from the start to the goal."""
    reached, passable = tiles == START, ~np.isin(tiles, (WALL, HOLE))
    for steps in range(tiles.size):
        if (tiles[reached] == GOAL).any():
            return steps
        reached = scipy.ndimage.binary_dilation(reached, mask=passable)
    return np.inf


def tiles_of(rows: tuple[str, ...]) -> Tiles:
    """A level that was designed elsewhere. Beyond its edge there is nothing to roll on."""
    return np.pad([[".#OSG".index(symbol) for symbol in row] for row in rows], 1, constant_values=HOLE)


def tiled_json(tiles: Tiles) -> str:
    size = {"width": tiles.shape[1], "height": tiles.shape[0]}
    tile = {"tilewidth": TILE_PIXELS, "tileheight": TILE_PIXELS}
    kinds = [{"id": number - 1, "type": name} for number, name in _NAMES.items()]
    table: dict[str, Any] = {"type": "map", "orientation": "orthogonal", "infinite": False, **size, **tile}
    table["properties"] = [{"name": "time_limit", "type": "float", "value": TIME_LIMIT}]
    table["tilesets"] = [{"firstgid": 1, "name": "maze", "tiles": kinds, **tile}]
    table["layers"] = [{"type": "tilelayer", "name": "Ground", "data": tiles.ravel().tolist(), **size}]
    return json.dumps(table)
