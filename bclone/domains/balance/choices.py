"""Which of a player's two routes a run takes, or took. A record here is one of `route_settings`."""

from typing import Any

from bclone.controllers.balance.detour import Routes, plan_routes
from bclone.controllers.balance.route import style_of
from bclone.controllers.balance.steering import cell_at
from bclone.controllers.balance.terrain import Terrain
from bclone.physics.balance.board import Board
from bclone.physics.compiled import Record, inlined, kernel
from bclone.physics.dice import uniform

_WANDER_DICE = -3


@kernel
def routes_for(settings: Record, terrain: Terrain) -> Routes:
    return plan_routes(terrain, style_of(settings), settings.wander > 0)


@inlined
def same_routes(a: Record, b: Record) -> bool:
    return style_of(a) == style_of(b) and (a.wander > 0) == (b.wander > 0)


@inlined
def wanders(settings: Record, seed: int) -> bool:
    return uniform(seed, _WANDER_DICE) < settings.wander


@inlined
def wandered(board: Board, routes: Routes, positions: Any, first: int, end: int) -> bool:
    """Whether these rows got past the gate of the usual route without going through it."""
    if len(routes.gate) == 0:
        return False
    cell = -1
    for row in range(first, end):
        previous, cell = cell, cell_at(board, positions[row])
        if cell != previous and routes.other.cost[cell] != routes.usual.cost[cell]:
            return False
        if cell != previous and routes.usual.to_goal[cell] < routes.usual.to_goal[routes.gate[1]] / 2:
            return True
    return False
