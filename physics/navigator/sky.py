"""The state of a game, and its log. Plain arrays, so that compiled code can work on them in place."""

from typing import Any, NamedTuple

import numpy as np

from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.rng import branch
from bclone.physics.navigator.rules import PLANET, RATE
from bclone.physics.navigator.scenario import Scenario, timetable

#: While this many fly, no more arrive.
MOST_SHIPS = 64
MOST_POINTS = 64
#: A target is a ship's slot, or one of these.
NOTHING, HOME = -1, -2

#: What a row of the log tells. A path's points follow it as rows of their own.
SPAWN, ASSIGN, PATH, POINT, HOLD, OUTCOME, EXIT, POSITION, NOTICE = range(9)
#: Why a path was drawn.
ROUTE, BACK, SIDE = range(3)

_ROWS_A_TICK = MOST_SHIPS * (2 * MOST_POINTS + 10)


def _record(whole: str, **others: type) -> np.dtype[np.void]:
    return np.dtype([*((name, np.int32) for name in whole.split()), *others.items()], align=True)


_SHIP = _record(
    "alive id sort target free_since drawn_at dodges held_until bumped bumped_at points next_point",
    position=np.complex128,
    heading=np.complex128,
)
#: `slots` is one past the last that is in use.
_CLOCK = _record("tick score arrivals fusions ids slots rows")
#: `other` is a ship's id, and `choices` has a bit for each sort of target that was free.
ROW = _record(
    "tick what slot ship sort other other_sort detail points planned choices planets waited", at=np.complex128
)


class Field(NamedTuple):
    width: float
    height: float
    #: Distance a tick.
    stride: float
    ship_radius: float
    planet_radius: float
    ticks_between_ships: int
    calm_ticks: int
    arrival_seed: int
    fusion_seed: int


class Sky(NamedTuple):
    field: Field
    #: A planet's site is its colour modulo 3.
    sites: Any
    points: Any
    planets: Any
    clock: Any
    ships: Any
    paths: Any
    log: Any


def new_sky(scenario: Scenario, seed: int) -> Sky:
    """For a scenario whose goals are listed."""
    layout = scenario.field
    field = Field(
        width=float(layout.width),
        height=float(layout.height),
        stride=layout.speed / RATE,
        ship_radius=float(layout.ship_radius),
        planet_radius=float(layout.planet_radius),
        ticks_between_ships=round(layout.seconds_between_ships * RATE),
        calm_ticks=round(layout.calm_seconds * RATE),
        arrival_seed=branch(seed, 1),
        fusion_seed=branch(seed, 2),
    )
    sites = np.array([complex(*place) for place in layout.planets])
    paths = np.zeros((MOST_SHIPS, MOST_POINTS), complex)
    log = np.zeros(2 * _ROWS_A_TICK, ROW)
    return Sky(field, sites, *timetable(scenario), np.zeros(1, _CLOCK), np.zeros(MOST_SHIPS, _SHIP), paths, log)


def drain(sky: Sky) -> Any:
    """Take the rows out of the log."""
    rows = sky.log[: sky.clock[0]["rows"]].copy()
    sky.clock[0]["rows"] = 0
    return rows


@inlined
def log_has_room(sky: Sky) -> bool:
    """For whatever one more tick may bring."""
    return sky.clock[0].rows + _ROWS_A_TICK <= len(sky.log)


@outlined
def note(sky: Sky, what: int, slot: int) -> Record:
    """A new row about a ship, for the caller to complete."""
    clock, ship = sky.clock[0], sky.ships[slot]
    row = sky.log[clock.rows]
    clock.rows += 1
    row.tick, row.what, row.slot, row.ship, row.sort, row.at = clock.tick, what, slot, ship.id, ship.sort, ship.position
    row.other, row.other_sort, row.detail, row.points, row.planned, row.choices = NOTHING, NOTHING, 0, 0, 0, 0
    row.planets, row.waited = sky.planets[clock.tick], clock.tick - ship.free_since
    return row


@inlined
def is_free(ship: Record) -> bool:
    return ship.alive != 0 and ship.target == NOTHING


@inlined
def has_planet(planets: int, sort: int) -> bool:
    return (planets >> (sort // 2)) & 1 == 1


@inlined
def site_of(sort: int) -> int:
    return sort // 2 % 3


@outlined
def choices_of(sky: Sky, slot: int) -> int:
    """One bit for each sort of target that this ship could take now."""
    choices = int(has_planet(sky.planets[sky.clock[0].tick], sky.ships[slot].sort)) << PLANET
    for other in range(sky.clock[0].slots):
        if other != slot and is_free(sky.ships[other]):
            choices |= 1 << sky.ships[other].sort
    return choices
