"""One tick of the world. It uses only arithmetic and square roots, so a game replays alike on any computer."""

import numpy as np

from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.rng import branch, uniform
from bclone.physics.compiler.vectors import Vector, dot, norm, scale
from bclone.physics.navigator.orders import release
from bclone.physics.navigator.rules import BASIC, DEPLETE, FUSE, PLANET, fused, outcome_of
from bclone.physics.navigator.sky import (
    EXIT,
    HOME,
    MOST_SHIPS,
    OUTCOME,
    POSITION,
    SPAWN,
    Sky,
    has_planet,
    note,
    site_of,
)

POSITION_TICKS = 5


@outlined
def step(sky: Sky) -> None:
    clock = sky.clock[0]
    clock.tick += 1
    for slot in range(clock.slots):
        if sky.ships[slot].alive and clock.tick > sky.ships[slot].held_until:
            _move(sky, slot)
    period = sky.field.ticks_between_ships
    if (clock.tick - 1) % period == np.int64(uniform(sky.field.arrival_seed, -1) * period):
        _arrive(sky)
    for slot in range(clock.slots):
        if sky.ships[slot].alive:
            _touch(sky, slot)
    while clock.slots and not sky.ships[clock.slots - 1].alive:
        clock.slots -= 1
    for slot in range(clock.slots if clock.tick % POSITION_TICKS == 0 else 0):
        if sky.ships[slot].alive:
            note(sky, POSITION, slot)


@inlined
def _move(sky: Sky, slot: int) -> None:
    ship, left = sky.ships[slot], sky.field.stride
    while ship.next_point < ship.points:
        way = sky.paths[slot, ship.next_point] - ship.position
        length = norm(way)
        if length > 1e-9:
            ship.heading = scale(way, 1 / length)
        if length > left:
            break
        ship.position, left = sky.paths[slot, ship.next_point], left - length
        ship.next_point += 1
    ship.position += scale(ship.heading, left)


@outlined
def _arrive(sky: Sky) -> None:
    field, stream = sky.field, branch(sky.field.arrival_seed, sky.clock[0].arrivals)
    sky.clock[0].arrivals += 1
    edge, here, there = int(4 * uniform(stream, 0)), uniform(stream, 1), uniform(stream, 2)
    side = float(edge % 2)
    if edge < 2:
        start, end = (
            complex(side * field.width, here * field.height),
            complex((1 - side) * field.width, there * field.height),
        )
    else:
        start, end = (
            complex(here * field.width, side * field.height),
            complex(there * field.width, (1 - side) * field.height),
        )
    add_ship(sky, 2 * int(BASIC * uniform(stream, 3)) + 1, start, end - start)


@outlined
def add_ship(sky: Sky, sort: int, position: Vector, direction: Vector) -> None:
    clock = sky.clock[0]
    for slot in range(MOST_SHIPS):
        ship = sky.ships[slot]
        if not ship.alive:
            clock.ids, clock.slots = clock.ids + 1, max(clock.slots, slot + 1)
            ship.alive, ship.id, ship.sort, ship.bumped, ship.drawn_at, ship.held_until = 1, clock.ids, sort, 0, 0, 0
            ship.position, ship.heading = position, scale(direction, 1 / norm(direction))
            release(sky, slot)
            note(sky, SPAWN, slot)
            return


@inlined
def _touch(sky: Sky, slot: int) -> None:
    ship, field = sky.ships[slot], sky.field
    x, y, radius = ship.position.real, ship.position.imag, field.ship_radius
    if not (-radius <= x <= field.width + radius and -radius <= y <= field.height + radius):
        note(sky, EXIT, slot)
        return _end_plans(sky, slot, False)
    near_home = norm(sky.sites[site_of(ship.sort)] - ship.position) <= radius + field.planet_radius
    if near_home and has_planet(sky.planets[sky.clock[0].tick], ship.sort):
        _score(sky, slot, HOME, PLANET)
        return _end_plans(sky, slot, False)
    for other in range(slot + 1, sky.clock[0].slots):
        gap = sky.ships[other].position - ship.position
        if dot(gap, gap) <= 4 * radius * radius and sky.ships[other].alive and not _calm(sky, ship, sky.ships[other]):
            return _collide(sky, slot, other)
    return None


@inlined
def _calm(sky: Sky, a: Record, b: Record) -> bool:
    since = sky.clock[0].tick - sky.field.calm_ticks
    return (a.bumped == b.id and a.bumped_at > since) or (b.bumped == a.id and b.bumped_at > since)


@outlined
def _collide(sky: Sky, first: int, second: int) -> None:
    a, b = sky.ships[first], sky.ships[second]
    outcomes = _score(sky, first, second, b.sort), _score(sky, second, first, a.sort)
    for slot, other, outcome in ((first, b.id, outcomes[0]), (second, a.id, outcomes[1])):
        ship = sky.ships[slot]
        _end_plans(sky, slot, outcome == DEPLETE)
        if outcome == DEPLETE:
            ship.sort, ship.heading, ship.held_until = ship.sort - 1, -ship.heading, 0
            ship.bumped, ship.bumped_at = other, sky.clock[0].tick
    if outcomes[0] == FUSE:
        sky.clock[0].fusions += 1
        heading = _any_direction(branch(sky.field.fusion_seed, sky.clock[0].fusions))
        add_ship(sky, fused(a.sort, b.sort), scale(a.position + b.position, 0.5), heading)


@outlined
def _score(sky: Sky, slot: int, other: int, other_sort: int) -> int:
    ship, row = sky.ships[slot], note(sky, OUTCOME, slot)
    row.other, row.other_sort = HOME if other == HOME else sky.ships[other].id, other_sort
    row.detail, row.planned = outcome_of(ship.sort, other_sort), ship.target == other
    row.points = sky.points[row.tick, ship.sort // 2, row.detail]
    sky.clock[0].score += row.points
    return row.detail


@outlined
def _end_plans(sky: Sky, slot: int, survives: bool) -> None:
    """Its own, and those of the ships that were after it."""
    sky.ships[slot].alive = survives
    for other in range(sky.clock[0].slots):
        if other == slot or sky.ships[other].target == slot:
            release(sky, other)


@outlined
def _any_direction(seed: int) -> Vector:
    draw = 0
    while True:
        direction = complex(2 * uniform(seed, draw) - 1, 2 * uniform(seed, draw + 1) - 1)
        if 0.01 < dot(direction, direction) <= 1:
            return direction
        draw += 2
