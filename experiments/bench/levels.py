"""Levels to predict: full-sized, with every kind of hazard, and from easy to nearly impossible."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bclone.board.design.courses import Course
from bclone.board.design.mazes import generate_maze
from bclone.board.design.rooms import random_pits
from bclone.core.seeds import derive, stream
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Grid, Level, rows_of
from bclone.physics.balance.level_files import load_level
from bclone.traces.errors import InputError


def unseen_levels(seed: int) -> list[Level]:
    """Thirty-six levels, each named after its kind. No visit, probe or training session holds one of them."""
    rng = stream(seed, "unseen levels")
    levels = [replace(load_level(name), name="maze") for name in ("maze-7", "maze-9", "maze-10")]
    levels += [_field(share, rng) for share in (0.05, 0.08, 0.11, 0.14, 0.17, 0.2, 0.24)]
    levels += [_course(share, rng) for share in (0.1, 0.2, 0.3, 0.5, 0.7, 1.0)]
    levels += [
        replace(generate_maze(*size, width=width, holes=holes, seed=derive(seed, "maze", number)), name="pits")
        for number, (size, width, holes) in enumerate(
            [((4, 4), 3, 0.3), ((4, 3), 3, 0.7), ((4, 4), 2, 0.15), ((4, 4), 2, 0.4), ((4, 3), 2, 0.9)]
        )
    ]
    levels += [
        _causeway(width, narrowest, rng) for width, narrowest in ((4, 3), (3, 3), (3, 2), (2, 2), (3, 1), (2, 1))
    ]
    levels += [_slalom(gap, rng) for gap in (4, 3, 2)]
    for name, changes in (
        *(("slippery", {"damping": damping}) for damping in (1.0, 1.2, 1.4)),
        *(("jostled", {"disturbance": disturbance}) for disturbance in (1.0, 1.5, 2.0)),
    ):
        usual = _field(0.1, rng) if len(levels) % 2 else _course(0.3, rng)
        levels.append(replace(usual, name=name, physics=replace(usual.physics, **changes)))
    return levels


def _field(share: float, rng: np.random.Generator) -> Level:
    """Scattered holes between two far corners."""
    while True:
        side = int(rng.integers(11, 16))
        grid = np.where(rng.random((side, side)) < share, HOLE, FLOOR).astype(np.uint8)
        grid[:3, :3], grid[-3:, -3:] = FLOOR, FLOOR
        grid[1, 1], grid[-2:, -2:] = START, GOAL
        with suppress(InputError):
            return _level(np.pad(grid, 1, constant_values=WALL), "field", rng)


def _course(share: float, rng: np.random.Generator) -> Level:
    """One winding way, with this share of its walls turned into pits."""
    course = Course.random(rng)
    return replace(replace(course, pits=random_pits(list(course.way), share, rng)).level(), name="course")


def _causeway(width: int, narrowest: int, rng: np.random.Generator) -> Level:
    """A way in the shape of a Z, with no wall at all."""
    grid = np.full((14, 14), HOLE, np.uint8)
    column = int(rng.integers(5, 8))
    grid[1 : 1 + width, 1 : column + narrowest] = FLOOR
    grid[1:-1, column : column + narrowest] = FLOOR
    grid[-1 - width : -1, column:-1] = FLOOR
    grid[1 + width // 2, 2], grid[-1 - width : -1, -2] = START, GOAL
    return _level(grid, "causeway", rng)


def _slalom(gap: int, rng: np.random.Generator) -> Level:
    """Thick pits that reach in from each side in turn."""
    grid = np.full((9, 15), FLOOR, np.uint8)
    for number, column in enumerate((3, 7, 11)):
        grid[slice(gap, None) if number % 2 else slice(None, -gap), column : column + 1 + (gap > 3)] = HOLE
    grid[1, 1], grid[:2, -2:] = START, GOAL
    return _level(np.pad(grid, 1, constant_values=WALL), "slalom", rng)


def _level(grid: Grid, name: str, rng: np.random.Generator) -> Level:
    level = Level(rows_of(np.rot90(grid, int(rng.integers(4))).copy()), name)
    return replace(level, time_limit=ample_time(level))
