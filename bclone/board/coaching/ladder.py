"""One course at every difficulty from 0 to 100. Walls turn into pits, it narrows, and then the ball is jostled."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bclone.board.design.rooms import Rooms, doors_along
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import Level, Physics, rows_of

HARDEST = 100
#: The way that the course leads, by how many quarter turns anticlockwise it is turned.
HEADINGS = ("right", "forward", "left", "back")

_WAY = ((1, 1), (1, 3), (3, 3), (3, 1), (5, 1), (5, 3), (7, 3), (7, 1))
#: The sides that become pits, in order. Nobody should lose the ball before they have begun, or beside the goal.
_PITS = ((3, 4), (5, 0), (4, 3), (5, 4), (3, 0), (1, 4), (7, 4), (0, 3), (8, 3))
#: The turn at which each of the four columns and the two rows narrows. There are two rounds of turns.
_NARROWS_AT, _TURNS = (1, 1, 3, 3, 2, 4), 4
_WIDEST, _ALL_PITS, _NARROWEST = 4, 27, 68
_CELL, _MOST_DAMPING, _LEAST_DAMPING, _MOST_JOSTLING = 0.125, 4.0, 2.0, 2.2
_JOSTLED_FROM = 62
_NAME = re.compile(r"training-(\d{1,3})-(\w+?)(-mirrored)?")


@lru_cache(maxsize=256)
def rung(difficulty: int, heading: str, mirrored: bool = False) -> Level:
    """It never leads back against its heading, so no route can skip the lean that way."""
    pits = round(len(_PITS) ** min(difficulty / _ALL_PITS, 1))
    steps = round(np.interp(difficulty, (_ALL_PITS, _NARROWEST), (0, 2 * _TURNS)))
    sizes = [_WIDEST - (steps >= turn) - (steps >= turn + _TURNS) for turn in _NARROWS_AT]
    rooms = Rooms(tuple(sizes[:4]), tuple(sizes[4:]), doors_along(_WAY), frozenset(_PITS[:pits]), _WAY[0], _WAY[-1])
    grid = rooms.level("training").grid
    physics = Physics(
        cell=_CELL,
        damping=round(float(np.interp(difficulty, (0, _NARROWEST), (_MOST_DAMPING, _LEAST_DAMPING))), 3),
        disturbance=round(float(np.interp(difficulty, (_JOSTLED_FROM, HARDEST), (0, _MOST_JOSTLING))), 3),
    )
    rows = rows_of(np.rot90(grid[::-1] if mirrored else grid, HEADINGS.index(heading)).copy())
    level = Level(rows, f"training-{difficulty}-{heading}{'-mirrored' * mirrored}", physics=physics)
    # Twice what a slow player needs, so that the clock is never what makes it hard.
    return replace(level, time_limit=2 * ample_time(level))


def difficulty_of(level: Level) -> int | None:
    """None for a level that is not on the ladder, even if it has such a name. A longer time limit is allowed."""
    found = _NAME.fullmatch(level.name)
    if not found or found[2] not in HEADINGS or int(found[1]) > HARDEST:
        return None
    usual = rung(int(found[1]), found[2], bool(found[3]))
    return int(found[1]) if level == replace(usual, time_limit=max(usual.time_limit, level.time_limit)) else None
