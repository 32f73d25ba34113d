"""A player's usual route, and the one that they take when they wander."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.route import Route, Style, plan, plan_with_costs
from bclone.controllers.balance.terrain import Terrain
from bclone.physics.compiler.compiled import kernel

_BARRIER_COST = 1e5
_LONGEST_DETOUR = 3.0


class Routes(NamedTuple):
    style: Style
    usual: Route
    #: The same as `usual` where the level has no other way.
    other: Route
    #: The line of cells across the usual route that the other avoids; empty if there is no other.
    gate: NDArray[np.int64]


@kernel
def plan_routes(terrain: Terrain, style: Style, wanders: bool) -> Routes:
    """Bar the usual route from side to side. If a way is left, it passes some wall or hole on its other side."""
    usual = plan(terrain, style)
    path = [terrain.start]
    while wanders and usual.onward[path[-1]] != path[-1]:
        path.append(usual.onward[path[-1]])
    if len(path) > 4:
        for share in (0.5, 0.3, 0.7):
            index = min(int(share * len(path)), len(path) - 2)
            gate = _across(terrain, path[index], path[index + 1])
            cost = usual.cost.copy()
            for cell in gate:
                cost[cell] = _BARRIER_COST
            other = plan_with_costs(terrain, style, cost)
            if other.to_goal[terrain.start] < min(_LONGEST_DETOUR * usual.to_goal[terrain.start], _BARRIER_COST / 2):
                return Routes(style, usual, other, gate)
    return Routes(style, usual, usual, np.empty(0, np.int64))


@kernel
def _across(terrain: Terrain, cell: int, onward: int) -> NDArray[np.int64]:
    """Two cells thick, so that no knight's move leaps it."""
    rise, run = onward // terrain.width - cell // terrain.width, onward % terrain.width - cell % terrain.width
    sideways = 1 if abs(rise) > abs(run) else terrain.width
    cells = [cell, onward]
    for middle in (cell, onward):
        for stride in (sideways, -sideways):
            beside = middle + stride
            while terrain.moves[beside]:
                cells.append(beside)
                beside += stride
    return np.array(cells)
