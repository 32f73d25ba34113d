"""Shortest ways, by Dijkstra's search: a teleport breaks A*'s usual estimate, and plans ask for many targets."""

from array import array
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from bclone.physics.quest.maps import DIRECTIONS, Map

UNREACHED = 2**15 - 1
_NAMES = tuple(DIRECTIONS)
_JUMP = -1


class Survey(NamedTuple):
    """From one cell to all. What blocks is reached too: the last step to it is the direction to open or attack in."""

    costs: "array[int]"
    parents: "array[int]"
    directions: "array[int]"

    def reaches(self, cell: int) -> bool:
        return cell >= 0 and self.costs[cell] < UNREACHED

    def cells_to(self, cell: int) -> list[int]:
        """Without the first."""
        cells = []
        while self.costs[cell]:
            cells.append(cell)
            cell = self.parents[cell]
        return cells[::-1]

    def steps_to(self, cell: int) -> list[str]:
        return [_NAMES[self.directions[each]] for each in self.cells_to(cell) if self.directions[each] != _JUMP]


@lru_cache(8192)
def survey(level: Map, start: int, blocking: frozenset[int], obstacle_cost: int | None = None) -> Survey:
    """With `obstacle_cost`, ways lead through what blocks, at that extra cost. None leads through an exit."""
    costs, parents, directions = (array("h", [first]) * (level.width * level.height) for first in (UNREACHED, 0, 0))
    costs[start], waiting, fixtures, ways = 0, [(0, start)], level.fixtures, level.ways
    while waiting:
        cost, cell = heappop(waiting)
        if cost > costs[cell]:
            continue
        if cell in fixtures:
            entity = level.entities[fixtures[cell]]
            if fixtures[cell] in blocking:
                if obstacle_cost is None:
                    continue
                cost += obstacle_cost
            if entity.kind == "teleport" and cost < costs[entity.to]:
                costs[entity.to], parents[entity.to], directions[entity.to] = cost, cell, _JUMP
                heappush(waiting, (cost, entity.to))
            if entity.kind in ("teleport", "exit"):
                continue
        for name, other in ways[cell].items():
            if cost + 1 < costs[other]:
                costs[other], parents[other], directions[other] = cost + 1, cell, _NAMES.index(name)
                heappush(waiting, (cost + 1, other))
    return Survey(costs, parents, directions)


@lru_cache(8192)
def obstacles(level: Map, start: int, blocking: frozenset[int], cell: int, obstacle_cost: int = 10) -> tuple[int, ...]:
    """In order, on the cheapest way to the cell. There are none if walls cut it off."""
    through = survey(level, start, blocking, obstacle_cost)
    passed = (level.fixtures.get(each, -1) for each in through.cells_to(cell)) if through.reaches(cell) else ()
    return tuple(index for index in passed if index in blocking)
