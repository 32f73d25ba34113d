"""The avoidance agent: it sweeps the ship's own disc ahead, and dodges whatever is there but the target."""

import math

from bclone.controllers.navigator.lines import Chart, destination, mark_zones, plan
from bclone.controllers.navigator.space import NO_AVOIDANCE, SIDESTEP, STRAIGHT
from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.vectors import Vector, dot, scale
from bclone.physics.navigator.orders import draw, hold
from bclone.physics.navigator.sky import BACK, HOME, ROUTE, SIDE, Sky, site_of

_REPLAN_TICKS = 5
_STEP = 1.0
#: A ship that has dodged this often on one errand goes ahead. On straight lines it would never get past.
PATIENCE = 6


@outlined
def steer(params: Record, sky: Sky, chart: Chart, slot: int) -> None:
    """Dodge if need be, and close in on a partner who was not where the line ended."""
    ship = sky.ships[slot]
    if not may_replan(sky, slot):
        return
    if params.avoidance != NO_AVOIDANCE and ship.dodges < PATIENCE:
        gap, obstacle = room(sky, slot, ship.heading)
        if gap <= params.look_ahead * 2 * sky.field.ship_radius:
            _dodge(params, sky, chart, slot, obstacle)
            return
    if ship.target >= 0 and ship.next_point >= ship.points:
        route(params, sky, chart, slot, ship.position, ROUTE)


@inlined
def may_replan(sky: Sky, slot: int) -> bool:
    return sky.clock[0].tick - sky.ships[slot].drawn_at >= _REPLAN_TICKS


@outlined
def route(params: Record, sky: Sky, chart: Chart, slot: int, start: Vector, why: int) -> None:
    """A line to the ship's destination. For a dodge, it leads over `start`."""
    if params.routing != STRAIGHT:
        mark_zones(sky, slot, chart.zones)
    chart.points[0] = start
    count = plan(params, chart.zones, chart, start, destination(sky, slot), int(why != ROUTE))
    draw(sky, slot, chart.points, count, why)


@outlined
def room(sky: Sky, slot: int, direction: Vector) -> tuple[float, Vector]:
    """How far the ship can go that way, and where the thing is that it would then touch."""
    ship, radius = sky.ships[slot], sky.field.ship_radius
    least, obstacle = math.inf, 0j
    for site in range(len(sky.sites)):
        gap = _until_contact(sky.sites[site] - ship.position, direction, radius + sky.field.planet_radius)
        if gap < least and (ship.target != HOME or site != site_of(ship.sort)):
            least, obstacle = gap, sky.sites[site]
    for other in range(sky.clock[0].slots):
        if sky.ships[other].alive and other != slot and other != ship.target:
            gap = _until_contact(sky.ships[other].position - ship.position, direction, 2 * radius)
            if gap < least:
                least, obstacle = gap, sky.ships[other].position
    return least, obstacle


@inlined
def _until_contact(offset: Vector, direction: Vector, reach: float) -> float:
    along = dot(offset, direction)
    overlap = reach * reach - dot(offset, offset) + along * along
    return max(along - math.sqrt(overlap), 0.0) if along > 0 and overlap > 0 else math.inf


@outlined
def _dodge(params: Record, sky: Sky, chart: Chart, slot: int, obstacle: Vector) -> None:
    ship = sky.ships[slot]
    if params.avoidance == SIDESTEP:
        left = ship.heading * 1j
        away = -_STEP if dot(obstacle - ship.position, left) > 0 else _STEP
        route(params, sky, chart, slot, ship.position + scale(left, away), SIDE)
    elif room(sky, slot, -ship.heading)[0] <= _STEP:
        hold(sky, slot)
    else:
        route(params, sky, chart, slot, ship.position - scale(ship.heading, _STEP), BACK)
