"""Fly a game by given orders, and note what its player had before them at each decision."""

from typing import Any

import numpy as np

from bclone.controllers.navigator.avoidance import PATIENCE, may_replan, room
from bclone.controllers.navigator.lines import mark_zones
from bclone.controllers.navigator.space import GOAL
from bclone.games.navigator.flight import Flight
from bclone.physics.compiler.compiled import Record, outlined
from bclone.physics.navigator.orders import aim, draw, hold
from bclone.physics.navigator.rules import RATE
from bclone.physics.navigator.sky import (
    ASSIGN,
    BACK,
    HOLD,
    HOME,
    MOST_POINTS,
    NOTHING,
    NOTICE,
    PATH,
    POINT,
    ROUTE,
    Sky,
    choices_of,
    is_free,
    log_has_room,
    note,
)
from bclone.physics.navigator.world import step

ORDERS = (ASSIGN, PATH, POINT, HOLD, NOTICE)
#: More kinds of row: a ship that got no target, and one with something ahead, whose distance is in `at`.
WAITING, SIGHT = NOTICE + 1, NOTICE + 2

_FURTHEST_SIGHT = GOAL.space["look_ahead"].high
_LONGEST_REACTION = int(GOAL.space["reaction_delay"].high * RATE)
_NO_ZONES = np.zeros((0, 1, 1), np.uint8)


def follow(flight: Flight, orders: Any, until: int, zones: Any = _NO_ZONES, watch: bool = False) -> int:
    """Gives how many of the orders were obeyed. It stops at one that names a ship which is not there.

    Args:
        orders: Rows as in the log, by rising tick.
        zones: For a path whose `planned` is n, the zones around its ship are written to `zones[n - 1]`.
        watch: Whether to add the rows `WAITING` and `SIGHT`.
    """
    done, possible, points = 0, True, np.zeros(MOST_POINTS, complex)
    while possible and flight.tick < until:
        done, possible = _follow(flight.sky, orders, done, until, points, zones, watch)
        flight.collect()
    return done


@outlined
def _follow(sky: Sky, orders: Any, done: int, until: int, points: Any, zones: Any, watch: bool) -> tuple[int, bool]:
    while sky.clock[0].tick < until and log_has_room(sky):
        if done == len(orders) or orders[done].tick > sky.clock[0].tick:
            if watch:
                _note_inaction(sky)
            step(sky)
            continue
        order = orders[done]
        slot, target = _slot_of(sky, order.ship), _slot_of(sky, order.other) if order.other > 0 else order.other
        if order.what == NOTICE:
            note(sky, NOTICE, 0)
        elif slot == NOTHING or (order.other > 0 and (target == NOTHING or order.other == order.ship)):
            return done, False
        elif order.what == ASSIGN:
            aim(sky, slot, HOME if order.other == HOME else target)
        else:
            if watch:
                _note_action(sky, slot, order, zones)
            if order.what == HOLD:
                hold(sky, slot)
            else:
                for index in range(order.points):
                    points[index] = orders[done + 1 + index].at
                draw(sky, slot, points, order.points, order.detail)
                done += order.points
        done += 1
    return done, True


@outlined
def _slot_of(sky: Sky, ship: int) -> int:
    for slot in range(sky.clock[0].slots):
        if sky.ships[slot].alive and sky.ships[slot].id == ship:
            return slot
    return NOTHING


@outlined
def _note_action(sky: Sky, slot: int, order: Record, zones: Any) -> None:
    if order.what == HOLD or order.detail != ROUTE:
        _note_sight(sky, slot, BACK if order.what == HOLD else order.detail)
    elif order.planned:
        mark_zones(sky, slot, zones[order.planned - 1])


@outlined
def _note_inaction(sky: Sky) -> None:
    for slot in range(sky.clock[0].slots):
        ship = sky.ships[slot]
        waited = sky.clock[0].tick - ship.free_since
        # Waiting is sampled, or it would drown the choices.
        if is_free(ship) and waited % (RATE // 2 if waited < _LONGEST_REACTION else RATE) == 0:
            note(sky, WAITING, slot).choices = choices_of(sky, slot)
        if ship.alive and may_replan(sky, slot) and ship.dodges < PATIENCE:
            _note_sight(sky, slot, ROUTE)


@outlined
def _note_sight(sky: Sky, slot: int, dodge: int) -> None:
    lengths = room(sky, slot, sky.ships[slot].heading)[0] / (2 * sky.field.ship_radius)
    if lengths <= _FURTHEST_SIGHT or dodge != ROUTE:
        row = note(sky, SIGHT, slot)
        row.at, row.detail = lengths, dodge
