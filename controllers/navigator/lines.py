"""The line agent: A* over a grid of unit cells, around zones that cost extra."""

import math
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.navigator.space import STRAIGHT
from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.vectors import Vector, dot, norm, scale
from bclone.physics.navigator.sky import HOME, MOST_POINTS, NOTHING, Sky, site_of

NEAR_PLANET, NEAR_TRAFFIC = 1, 2
_PLANET_ZONE, _TRAFFIC_ZONE = 2.0, 1.5
# A ship with no target is sent this far on after a dodge.
_ONWARD = 8.0
_NEAR_ENOUGH = 2.5
_DIAGONAL = math.sqrt(2)
# Of the many equally short ways, this follows one at once.
_EAGERNESS = 1.001


class Chart(NamedTuple):
    """Room to work in. `zones` has shape (rows, columns), and the others count cells in that order."""

    zones: Any
    costs: Any
    parents: Any
    heap_ranks: Any
    heap_cells: Any
    points: Any


def new_chart(sky: Sky) -> Chart:
    zones = np.zeros((int(sky.field.height), int(sky.field.width)), np.uint8)
    cells = zones.size
    heap = np.empty(8 * cells + 2), np.empty(8 * cells + 2, np.int64)
    return Chart(zones, np.empty(cells), np.empty(cells, np.int64), *heap, np.zeros(MOST_POINTS, complex))


@outlined
def destination(sky: Sky, slot: int) -> Vector:
    """Two ships that are after each other meet midway, but not beside a planet or an edge."""
    ship, field = sky.ships[slot], sky.field
    if ship.target == HOME:
        return sky.sites[site_of(ship.sort)]
    if ship.target == NOTHING:
        place = ship.position + scale(ship.heading, _ONWARD)
    else:
        place = scale(ship.position + sky.ships[ship.target].position, 0.5)
        if norm(place - ship.position) < _NEAR_ENOUGH:
            return place
    clearance = field.planet_radius + _PLANET_ZONE + field.ship_radius
    for site in sky.sites:
        if 0 < norm(place - site) < clearance:
            place = site + scale(place - site, clearance / norm(place - site))
    return complex(min(max(place.real, 1.5), field.width - 1.5), min(max(place.imag, 1.5), field.height - 1.5))


@outlined
def mark_zones(sky: Sky, slot: int, zones: Any) -> None:
    """Around everything but the ship and its target."""
    ship = sky.ships[slot]
    for row in range(zones.shape[0]):
        for column in range(zones.shape[1]):
            zones[row, column] = 0
    for site in range(len(sky.sites)):
        if ship.target != HOME or site != site_of(ship.sort):
            _stamp(zones, sky.sites[site], sky.field.planet_radius + _PLANET_ZONE, NEAR_PLANET)
    for other in range(sky.clock[0].slots):
        if sky.ships[other].alive and other != slot and other != ship.target:
            here = sky.ships[other].position
            _stamp(zones, here, _TRAFFIC_ZONE, NEAR_TRAFFIC)
            for index in range(sky.ships[other].next_point, sky.ships[other].points):
                way = sky.paths[other, index] - here
                marks = int(norm(way) / _TRAFFIC_ZONE) + 1
                for mark in range(1, marks + 1):
                    _stamp(zones, here + scale(way, mark / marks), _TRAFFIC_ZONE, NEAR_TRAFFIC)
                here += way


@inlined
def _stamp(zones: Any, centre: Vector, radius: float, flag: int) -> None:
    for row in range(max(int(centre.imag - radius), 0), min(int(centre.imag + radius) + 1, zones.shape[0])):
        for column in range(max(int(centre.real - radius), 0), min(int(centre.real + radius) + 1, zones.shape[1])):
            gap = complex(column + 0.5, row + 0.5) - centre
            if dot(gap, gap) <= radius * radius:
                zones[row, column] |= flag


@outlined
def plan(params: Record, zones: Any, chart: Chart, start: Vector, end: Vector, count: int) -> int:
    """Add the corners of the way from `start` to `end` to the chart's first `count` points. Gives their new number."""
    if params.routing != STRAIGHT and norm(end - start) > _NEAR_ENOUGH:
        # Searching from the end lets the parents be read off forwards.
        cell, last, columns = _cell(zones, start), _cell(zones, end), zones.shape[1]
        _search(params, zones, chart, last, cell)
        while cell != last and count < MOST_POINTS - 1:
            ahead = chart.parents[cell]
            if ahead != last and chart.parents[ahead] - ahead != ahead - cell:
                chart.points[count] = complex(ahead % columns + 0.5, ahead // columns + 0.5)
                count += 1
            cell = ahead
    chart.points[count] = end
    return count + 1


@inlined
def _cell(zones: Any, place: Vector) -> int:
    rows, columns = zones.shape
    return min(max(int(place.imag), 0), rows - 1) * columns + min(max(int(place.real), 0), columns - 1)


@outlined
def _search(params: Record, zones: Any, chart: Chart, source: int, goal: int) -> None:
    rows, columns = zones.shape
    goal_row, goal_column = goal // columns, goal % columns
    for cell in range(len(chart.costs)):
        chart.costs[cell] = math.inf
    chart.costs[source], size = 0.0, _push(chart, 0, 0.0, source)
    while size:
        cell, size = chart.heap_cells[0], _pop(chart, size)
        if cell == goal:
            return
        # A cost below 0 marks a cell as done.
        cost, chart.costs[cell] = chart.costs[cell], -1.0
        if cost < 0:
            continue
        here_row, here_column = cell // columns, cell % columns
        for row in range(max(here_row - 1, 0), min(here_row + 2, rows)):
            for column in range(max(here_column - 1, 0), min(here_column + 2, columns)):
                zone, other = zones[row, column], row * columns + column
                total = cost + (_DIAGONAL if row != here_row and column != here_column else 1.0)
                total += params.planet_penalty * (zone & NEAR_PLANET) + params.path_penalty * (zone // NEAR_TRAFFIC)
                if total < chart.costs[other] - 1e-9:
                    chart.costs[other], chart.parents[other] = total, cell
                    down, across = abs(row - goal_row), abs(column - goal_column)
                    to_go = max(down, across) + (_DIAGONAL - 1) * min(down, across)
                    size = _push(chart, size, total + _EAGERNESS * to_go, other)


# heapq would allocate, and take most of a game's time.
@inlined
def _push(chart: Chart, size: int, rank: float, cell: int) -> int:
    ranks, cells, place = chart.heap_ranks, chart.heap_cells, size
    while place and ranks[(place - 1) // 2] > rank:
        parent = (place - 1) // 2
        ranks[place], cells[place], place = ranks[parent], cells[parent], parent
    ranks[place], cells[place] = rank, cell
    return size + 1


@inlined
def _pop(chart: Chart, size: int) -> int:
    ranks, cells, last, place = chart.heap_ranks, chart.heap_cells, size - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += child + 1 < last and ranks[child + 1] < ranks[child]
        if ranks[child] >= ranks[last]:
            break
        ranks[place], cells[place], place = ranks[child], cells[child], child
    ranks[place], cells[place] = ranks[last], cells[last]
    return last
