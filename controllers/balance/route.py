"""The way to the goal from every cell, as one player sees it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.frontier import Frontier, lower, pop_nearest
from bclone.controllers.balance.terrain import MOVE_LENGTHS, Terrain
from bclone.controllers.parameters import Parameter, Space, boolean, real
from bclone.physics.compiler.compiled import Record, inlined, kernel, outlined
from bclone.physics.compiler.lanes import count_lanes, in_lane, some
from bclone.traces.trace import Floats

ROUTE_PARAMETERS = (
    boolean("use_walls", False, "Roll along walls; otherwise keep off them", "walls"),
    real(
        "leaning_angle",
        0,
        40,
        15,
        "degrees",
        "How far to steer into a wall while rolling along it",
        "walls",
        nudge=0.1,
    ),
    real(
        "wall_factor",
        0,
        3,
        1,
        "",
        "Cells beside a wall cost 1 + this times as much; with use_walls, that many times less",
        "walls",
        jumps=True,
        nudge=0.1,
    ),
    boolean("use_diagonals", True, "Plan with diagonal moves", "route"),
    boolean("use_outer_diagonals", False, "Plan with knight's moves", "route"),
    real(
        "hole_radius",
        0,
        2,
        0.8,
        "cells",
        "Least distance from a hole, where there is room",
        "route",
        jumps=True,
        nudge=0.1,
    ),
    real(
        "hole_value",
        0,
        20,
        5,
        "",
        "Extra cost of a cell beside a hole or an open edge",
        "holes",
        jumps=True,
        nudge=0.1,
    ),
    real(
        "hole_decay",
        0.2,
        4,
        1.2,
        "1/cell",
        "How fast that cost fades with distance",
        "holes",
        jumps=True,
        nudge=0.1,
    ),
)
WANDER = real("wander", 0, 0.6, 0.05, "share", "How often a run takes another route, where there is one", "route")

_ROUTE_SPACE = Space(*ROUTE_PARAMETERS, WANDER)
_USUAL_SETTINGS = _ROUTE_SPACE.numbers(_ROUTE_SPACE.defaults | {"wander": 0.0})
_WALL_DECAY = 2.0
# A barrier and not a ban, so that a cautious player still has a way through a narrow place.
_TOO_CLOSE_COST = 1000.0
# A ramp is slow and tiring, so a flat way round is worth this many times its length.
_RAMP_COST = 4.0
# Bounds the work of straightening on a large open map.
_LONGEST_LINE = 32
_UNKNOWN = -1


class Style(NamedTuple):
    """The parameters that a route depends on."""

    use_walls: bool
    wall_factor: float
    use_diagonals: bool
    use_outer_diagonals: bool
    hole_radius: float
    hole_value: float
    hole_decay: float


#: Shortest paths: eight neighbours, and every cell costs the same.
PLAIN = Style(False, 0.0, True, False, 0.0, 0.0, 1.0)
#: The route that the parameters' defaults give.
USUAL_STYLE = Style(False, 1.0, True, False, 0.8, 5.0, 1.2)


class Route(NamedTuple):
    """Arrays with one entry a cell, numbered row by row as in `Terrain`."""

    terrain: Terrain
    cost: Floats
    to_goal: Floats
    #: The next cell on the way. A goal, or a cell with no way, leads to itself.
    onward: NDArray[np.int64]
    #: Filled in by `waypoint_cell` for the cells that the ball visits.
    waypoints: NDArray[np.int64]
    #: Where this route begins in the arrays, which may hold several. Each lane has its own.
    first: int


def route_parameters() -> tuple[Parameter, ...]:
    """The parameters that shape a route on the board: walls, diagonal moves and distance from holes.

    A model that has them in its `Space` gets its route from them. Any other follows the route of their defaults.
    """
    return tuple(each for each in ROUTE_PARAMETERS if each.name != "leaning_angle")


def route_settings(space: Space, batch: Floats) -> Any:
    """From a model's numbers, shape (candidates, parameters), to one record a candidate of all that shapes a route."""
    numbers, names = np.atleast_2d(batch), list(space)
    settings = _ROUTE_SPACE.records(_USUAL_SETTINGS[None].repeat(len(numbers), axis=0))
    for name, entry in _ROUTE_SPACE.items():
        if name in names and (space[name] is entry or space[name] == entry):
            settings[name] = numbers[:, names.index(name)]
    return settings


@inlined
def style_of(params: Record) -> Style:
    return Style(
        params.use_walls > 0,
        params.wall_factor,
        params.use_diagonals > 0,
        params.use_outer_diagonals > 0,
        params.hole_radius,
        params.hole_value,
        params.hole_decay,
    )


@kernel
def plan(terrain: Terrain, style: Style) -> Route:
    cost = np.empty(len(terrain.moves))
    for cell in range(len(cost)):
        cost[cell] = _cell_cost(style, terrain.wall_gap[cell], terrain.hole_gap[cell])
        if terrain.on_ramp[cell]:
            cost[cell] *= _RAMP_COST
    return plan_with_costs(terrain, style, cost)


@kernel
def plan_with_costs(terrain: Terrain, style: Style, cost: Floats) -> Route:
    """Dijkstra from the goal outwards, so that the agent knows its way after any bounce."""
    to_goal, onward, waypoints = np.empty(len(cost)), np.empty(len(cost), np.int64), np.empty(len(cost), np.int64)
    for cell in range(len(cost)):
        to_goal[cell], onward[cell], waypoints[cell] = np.inf, cell, _UNKNOWN
    allowed = 0x000F | (0x00F0 if style.use_diagonals else 0) | (0xFF00 if style.use_outer_diagonals else 0)
    frontier, size = Frontier(to_goal, np.empty(len(cost), np.int64), np.empty(len(cost), np.int64)), 0
    for goal in terrain.goals:
        size = lower(frontier, size, goal, 0.0)
    while size:
        cell, size = pop_nearest(frontier, size), size - 1
        moves = terrain.moves[cell] & allowed
        for move in range(len(MOVE_LENGTHS) if style.use_outer_diagonals else 8):
            if moves & (1 << move):
                neighbour = cell + terrain.strides[move]
                through = to_goal[cell] + MOVE_LENGTHS[move] * (cost[cell] + cost[neighbour]) / 2
                # The margin keeps rounding from choosing between equal ways.
                if through < to_goal[neighbour] * (1 - 1e-12):
                    onward[neighbour], size = cell, lower(frontier, size, neighbour, through)
    return Route(terrain, cost, to_goal, onward, waypoints, 0)


@inlined
def _cell_cost(style: Style, wall_gap: float, hole_gap: float) -> float:
    """Gaps run from the cell's centre to the edge of the nearest wall or hole, so 0.5 is beside it."""
    wall = 1 + style.wall_factor * math.exp(-_WALL_DECAY * (wall_gap - 0.5))
    hole = 1 + style.hole_value * math.exp(-style.hole_decay * (hole_gap - 0.5))
    too_close = _TOO_CLOSE_COST * max(style.hole_radius - hole_gap, 0.0)
    return (hole / wall if style.use_walls else hole * wall) + too_close


@inlined
def route_at(routes: Route, first: int) -> Route:
    return Route(routes.terrain, routes.cost, routes.to_goal, routes.onward, routes.waypoints, first)


@inlined
def waypoint_cell(route: Route, cell: int) -> int:
    """The furthest cell on the way that a straight line reaches: clear for the ball, and no dearer."""
    waypoint = route.waypoints[route.first + cell]
    if some(waypoint == _UNKNOWN):
        for lane in range(count_lanes(waypoint)):
            _straighten(route_at(route, in_lane(route.first, lane)), in_lane(cell, lane))
        waypoint = route.waypoints[route.first + cell]
    return int(waypoint)


@outlined
def _straighten(route: Route, cell: int) -> None:
    first = route.first
    if route.waypoints[first + cell] != _UNKNOWN:
        return
    furthest = ahead = route.onward[first + cell]
    for _ in range(_LONGEST_LINE):
        if route.onward[first + ahead] == ahead:
            break
        ahead = route.onward[first + ahead]
        line_cost = _line_cost(route, cell, ahead)
        if line_cost == np.inf:
            break
        if line_cost <= (route.to_goal[first + cell] - route.to_goal[first + ahead]) * (1 + 1e-9):
            furthest = ahead
    route.waypoints[first + cell] = furthest


@inlined
def _line_cost(route: Route, first: int, last: int) -> float:
    """Length times the mean cost along the Bresenham line; infinite where the ball would touch anything."""
    terrain = route.terrain
    rise = last // terrain.width - first // terrain.width
    run = last % terrain.width - first % terrain.width
    along, across = max(abs(rise), abs(run)), min(abs(rise), abs(run))
    row_stride, column_stride = (terrain.width if rise > 0 else -terrain.width), (1 if run > 0 else -1)
    forward, sideways = (row_stride, column_stride) if abs(rise) > abs(run) else (column_stride, row_stride)
    length = math.sqrt(along * along + across * across)
    # A cell is touched when its centre is nearer to the line than this, over `length`.
    reach = terrain.ball_radius * length + (along + across) / 2
    total, lane = 0.0, 0
    for index in range(along + 1):
        if 2 * (index * across - lane * along) > along:
            lane += 1
        for near in range(max(lane - 1, 0), min(lane + 1, across) + 1):
            blocked = terrain.moves[first + index * forward + near * sideways] == 0
            if blocked and abs(near * along - index * across) < reach:
                return np.inf
        total += route.cost[route.first + first + index * forward + lane * sideways] * (
            1.0 if 0 < index < along else 0.5
        )
    return length * total / along
