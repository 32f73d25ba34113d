"""What a catalogue can set against difficulty."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from bclone.physics.balance.distances import way_length
from bclone.physics.balance.level import GOAL, HOLE, START, WALL, Level


class Trait(NamedTuple):
    label: str
    unit: str
    #: None where the rows are the kinds of level.
    measure: Callable[[Level], float] | None
    #: The rows divide this evenly. The first and the last also take what lies beyond.
    span: tuple[int, int] = (0, 0)


def _length(level: Level) -> float:
    return round(way_length(level) / level.cell)


def _turns(level: Level) -> float:
    """The fewest right-angle turns of any way to the goal."""
    passable, line = ~np.isin(level.grid, (WALL, HOLE)), np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    straights = [scipy.ndimage.label(passable, each)[0] for each in (line, line.T)]
    reached, legs = level.grid == START, 0
    while not reached[level.grid == GOAL].any():
        reached, legs = np.any([np.isin(each, each[reached]) for each in straights], axis=0), legs + 1
    return legs - 1


def _floor(level: Level) -> float:
    return round(100 * float(np.mean(~np.isin(level.grid, (WALL, HOLE)))))


TRAITS = {
    "length": Trait("Length of the way", "cells", _length, (10, 70)),
    "turns": Trait("Turns on the way", "turns", _turns, (0, 12)),
    "hazard": Trait("Kind of hazard", "", None),
    "openness": Trait("Open floor", "%", _floor, (15, 75)),
}
