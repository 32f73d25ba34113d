"""What a player can tell a ship to do. Each order is logged, so a log can be replayed."""

from typing import Any

import numpy as np

from bclone.physics.compiler.compiled import outlined
from bclone.physics.navigator.rules import PLANET, outcome_of
from bclone.physics.navigator.sky import ASSIGN, HOLD, HOME, NOTHING, PATH, POINT, ROUTE, Sky, choices_of, note

HOLD_TICKS = 5


@outlined
def aim(sky: Sky, slot: int, target: int) -> None:
    """Say what the ship is meant to touch. It moves nothing: only a path does."""
    ship, row = sky.ships[slot], note(sky, ASSIGN, slot)
    if target == NOTHING:
        return release(sky, slot)
    row.other = HOME if target == HOME else sky.ships[target].id
    row.other_sort = PLANET if target == HOME else sky.ships[target].sort
    row.detail, row.choices = outcome_of(ship.sort, row.other_sort), choices_of(sky, slot) | 1 << row.other_sort
    # The second ship of a pair only answers, and decides nothing.
    row.planned = target == HOME or sky.ships[target].target != slot
    ship.target, ship.dodges = target, 0
    return None


@outlined
def release(sky: Sky, slot: int) -> None:
    ship = sky.ships[slot]
    ship.target, ship.free_since, ship.points, ship.next_point, ship.dodges = NOTHING, sky.clock[0].tick, 0, 0, 0


@outlined
def draw(sky: Sky, slot: int, points: Any, count: int, why: int) -> None:
    """The ship follows the first `count` points, and then flies straight on."""
    ship, row = sky.ships[slot], note(sky, PATH, slot)
    row.detail, row.points = why, count
    ship.points, ship.next_point, ship.drawn_at = count, 0, sky.clock[0].tick
    ship.dodges += why != ROUTE
    for index in range(count):
        # Rounded, so that a short text holds the path exactly.
        point = complex(np.rint(points[index].real * 100) / 100, np.rint(points[index].imag * 100) / 100)
        sky.paths[slot, index] = note(sky, POINT, slot).at = point


@outlined
def hold(sky: Sky, slot: int) -> None:
    ship = sky.ships[slot]
    ship.drawn_at, ship.held_until = sky.clock[0].tick, sky.clock[0].tick + HOLD_TICKS
    ship.dodges += 1
    note(sky, HOLD, slot)
