"""Ramps: floor that only a lean of some size, held for some time, takes the ball across.

A ramp is grooved, and the ball keeps no momentum up it. It climbs at `ramp_speed` while the tilt uphill is `ramp_lean`
or more, and slips back otherwise. So no run-up, bounce or wall helps, and a further lean does not shorten the hold.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.physics.balance.level import RAMPS, Grid, Level
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import where
from bclone.physics.compiler.vectors import Vector, Vectors, dot, scale

#: A slipping ball tends to so many ramp speeds for each unit of missing tilt, by this share of the gap a step.
SLIP_GAIN, SLIP_SHARE = 12.5, 0.2
#: In m/s, so that a way down a ramp does not launch the ball. A fast ramp may slip at three times its speed.
_FASTEST_SLIP = 0.6
#: So that a tilt of exactly the ramp's lean climbs it, on a diagonal too.
ROUNDING = 1e-9

_STEPS = {"left": -1, "right": 1, "forward": 1j, "back": -1j}
#: In cells: how much of a ramp the ball may skip, in the step in which it enters, and along a diagonal's jagged sides.
_SKIPPED, _SKIPPED_ON_A_DIAGONAL = 0.25, 0.5


class Ramp(NamedTuple):
    """Cells of one direction that touch each other."""

    direction: str
    cells: NDArray[np.bool_]
    #: The seconds that the lean takes at least, where the ramp is equally long all across.
    hold: float

    @property
    def uphill(self) -> Vector:
        return heading_of(self.direction)


def heading_of(direction: str) -> Vector:
    """The unit vector of one of the eight directions, with x to the right and y forward."""
    towards = complex(sum(_STEPS[side] for side in direction.split("-")))
    return towards / abs(towards)


def uphill_of(grid: Grid) -> Vectors:
    """For each cell, the unit vector up its ramp, or 0."""
    by_symbol = np.zeros(256, complex)
    by_symbol[list(RAMPS.values())] = [heading_of(direction) for direction in RAMPS]
    return by_symbol[grid]


def ramps_of(level: Level) -> list[Ramp]:
    ramps = []
    for direction, symbol in RAMPS.items() if level.has_ramps else ():
        patches, count = scipy.ndimage.label(level.grid == symbol, np.ones((3, 3)))
        for cells in (patches == number for number in range(1, count + 1)):
            rows, columns = np.nonzero(cells)
            span = float(np.ptp(((columns - 1j * rows) / heading_of(direction)).real))
            ramps.append(Ramp(direction, cells, climbed_cells(direction, span) * level.cell / level.physics.ramp_speed))
    return ramps


def climbed_cells(direction: str, span: float) -> float:
    """How far the ball must climb, if the centres of a ramp's first and last cells lie `span` cells apart uphill."""
    return span + math.sqrt(0.5) - _SKIPPED_ON_A_DIAGONAL if "-" in direction else span + 1 - _SKIPPED


@inlined
def fastest_slip(speed: float) -> float:
    return max(_FASTEST_SLIP, 3 * speed)


@inlined
def velocity_on_ramp(uphill: Vector, lean: float, speed: float, velocity: Vector, tilt: Vector) -> Vector:
    missing, downhill = lean - dot(tilt, uphill), max(-dot(velocity, uphill), 0.0)
    downhill += SLIP_SHARE * (min(SLIP_GAIN * speed * missing, fastest_slip(speed)) - downhill)
    return scale(uphill, where(missing < ROUNDING, speed, -downhill))
