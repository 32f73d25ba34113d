"""A planned route, for people to look at."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from bclone.controllers.balance.route import PLAIN, plan, route_settings, style_of, waypoint_cell
from bclone.controllers.balance.terrain import Terrain, terrain_of
from bclone.core.clones.clone import Clone
from bclone.physics.balance.level import Cell, Level


class Way(NamedTuple):
    #: Every move from the start to the goal, and what is left of them after straightening.
    cells: list[Cell]
    waypoints: list[Cell]

    @property
    def length(self) -> float:
        """In cells, along the waypoints."""
        return math.fsum(math.dist(a, b) for a, b in pairwise(self.waypoints))


def find_way(level: Level, clone: Clone | None, start: Cell | None = None, goal: Cell | None = None) -> Way:
    """The way that most of a clone's draws plan, or else the shortest over eight neighbours, not straightened."""
    if start is not None and start == goal:
        level.check_open(start)
        return Way([start], [start])
    level = level.with_ends(start, goal)
    terrain = terrain_of(level)
    if clone is None:
        cells = _way_in(terrain, PLAIN).cells
        return Way(cells, cells)
    styles = [style_of(route_settings(agent.space, agent.space.numbers(params))[0]) for _, agent, params in clone.draws]
    ways = [_way_in(terrain, style) for style in styles]
    return max(ways, key=ways.count)


def _way_in(terrain: Terrain, style: Any) -> Way:
    route = plan(terrain, style)

    def walk(onward: Callable[[int], int]) -> list[Cell]:
        path = [terrain.start]
        while (cell := onward(path[-1])) != path[-1]:
            path.append(cell)
        # The terrain has a ring of one cell around the level.
        return [(cell % terrain.width - 1, cell // terrain.width - 1) for cell in path]

    cells = walk(lambda cell: int(route.onward[cell]))
    return Way(cells, walk(lambda cell: waypoint_cell(route, cell)))
