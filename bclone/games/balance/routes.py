"""A planned route, for people to look at."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from bclone.controllers.balance.route import PLAIN, plan, route_settings, style_of, waypoint_cell
from bclone.controllers.balance.terrain import terrain_of
from bclone.core.contract.domain import Player
from bclone.physics.balance.level import Cell, Level


class Way(NamedTuple):
    #: Every move from the start to the goal, and what is left of them after straightening.
    cells: list[Cell]
    waypoints: list[Cell]

    @property
    def length(self) -> float:
        """In cells, along the waypoints."""
        return math.fsum(math.dist(a, b) for a, b in pairwise(self.waypoints))


def find_way(level: Level, player: Player | None, start: Cell | None = None, goal: Cell | None = None) -> Way:
    """The player's way. With no player, the shortest one over eight neighbours, not straightened."""
    if start is not None and start == goal:
        level.check_open(start)
        return Way([start], [start])
    level = level.with_ends(start, goal)
    terrain = terrain_of(level)
    style = PLAIN
    if player:
        style = style_of(route_settings(player.agent.space, player.agent.space.numbers(player.params))[0])
    route = plan(terrain, style)

    def walk(onward: Callable[[int], int]) -> list[Cell]:
        path = [terrain.start]
        while (cell := onward(path[-1])) != path[-1]:
            path.append(cell)
        # The terrain has a ring of one cell around the level.
        return [(cell % terrain.width - 1, cell // terrain.width - 1) for cell in path]

    cells = walk(lambda cell: int(route.onward[cell]))
    return Way(cells, walk(lambda cell: waypoint_cell(route, cell)) if player else cells)
