"""Training courses of every kind of hazard, at difficulties from 0 to 100."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bclone.board.climbs.climb import Climb
from bclone.board.hazards import HAZARDS, ball_for, layout
from bclone.core.seeds import stream
from bclone.games.balance.repetitions import Movement
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import RAMPS, Level, rows_of

HARDEST = 100
#: The way that a course leads, by how many quarter turns anticlockwise it is turned.
HEADINGS = ("right", "forward", "left", "back")
#: Each step of difficulty raises the logarithm of the hazard of losing by about this much.
SLOPE = 0.075

#: Each kind's hardness at every 25th difficulty. The bench's development families then find the kinds about as hard.
_HARDNESS = {
    "holes": (-0.15, -0.02, 0.09, 0.28, 0.9),
    "ledge": (-0.3, -0.06, 0.26, 0.58, 1.15),
    "gates": (-0.3, -0.15, 0.16, 0.54, 1.15),
    "corners": (-0.3, -0.17, 0.05, 0.42, 1.1),
    "bridge": (-0.3, -0.12, 0.13, 0.5, 1.1),
}
_SMALLEST_CELL, _LARGEST_CELL = 0.115, 0.145
_CLIMB_HARDNESS = (-0.3, 0.05, 0.35, 0.65, 1.25)
_NAME = re.compile(rf"(training|climb)-(\d{{1,3}})-(?:{'|'.join(RAMPS)})(?:-\w+)?")


@lru_cache(maxsize=256)
def rung(difficulty: int, heading: str, variant: int = 0) -> Level:
    """It never leads back against its heading, so no route can skip the lean that way.

    The kinds of hazard take turns from one variant to the next.
    """
    kind, rng = list(HAZARDS)[variant % len(HAZARDS)], stream(variant, "rung")
    hardness = float(np.interp(difficulty, np.linspace(0, HARDEST, len(_HARDNESS[kind])), _HARDNESS[kind]))
    physics = ball_for(hardness, round(rng.uniform(_SMALLEST_CELL, _LARGEST_CELL), 3))
    grid = np.rot90(layout(kind, hardness, True, rng), HEADINGS.index(heading))
    level = Level(rows_of(grid), f"training-{difficulty}-{heading}-{variant}", physics=physics)
    # Twice what a slow player needs, so that the clock is never what makes it hard.
    return replace(level, time_limit=2 * ample_time(level)).settled()


@lru_cache(maxsize=64)
def climb(difficulty: int, movement: Movement, ramps: int, variant: int = 0) -> Level:
    """A level that takes so many repetitions of a movement. The difficulty is that of the hazards between them."""
    hardness = float(np.interp(difficulty, np.linspace(0, HARDEST, len(_CLIMB_HARDNESS)), _CLIMB_HARDNESS))
    level = replace(Climb.random(movement, ramps, stream(variant, "climb")), hardness=hardness).level()
    return replace(level, name=f"climb-{difficulty}-{movement.direction}-{variant}").settled()


def difficulty_of(level: Level, kind: str = "training") -> int | None:
    """As its name says. None for a level that is not a rung, or with the `kind` of `climb` not a climb."""
    found = _NAME.fullmatch(level.name)
    return int(found[2]) if found and found[1] == kind and int(found[2]) <= HARDEST else None
