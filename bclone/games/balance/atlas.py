"""The routes of a batch of candidates on one level, and which of a player's two routes a run takes, or took."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.detour import plan_routes
from bclone.controllers.balance.fine_terrain import terrain_for
from bclone.controllers.balance.route import Route, route_settings, style_of
from bclone.controllers.balance.terrain import Terrain
from bclone.physics.balance.board import Board, cell_at
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import inlined, kernel, outlined
from bclone.physics.compiler.lanes import WIDTH, where
from bclone.physics.compiler.rng import uniform
from bclone.traces.trace import Floats

_WANDER_STREAM = -3
_MOST_CELLS, _MOST_CELLS_KEPT = 2**18, 2**15


class Atlas(NamedTuple):
    #: All of them, laid end to end.
    routes: Route
    #: One entry a candidate. These two are where its routes begin, and are equal if it has only one.
    usual: NDArray[np.int64]
    other: NDArray[np.int64]
    wander: Floats
    #: A cell of the usual route that the other avoids.
    gate: NDArray[np.int64]


def most_candidates(agent: Agent, level: Level) -> int:
    """For one atlas, so that a large level does not fill the memory."""
    return WIDTH * max(_MOST_CELLS // len(terrain_for(agent, level).moves) // WIDTH, 1)


def atlas_of(agent: Agent, level: Level, batch: Floats) -> Atlas:
    settings = route_settings(agent.space, batch)
    wander = settings["wander"].copy()
    # Candidates of one style share their routes.
    settings["wander"], settings["leaning_angle"] = wander > 0, 0
    numbers: dict[bytes, int] = {}
    rows = settings.view(f"V{settings.itemsize}").tolist()
    styles = np.array([numbers.setdefault(row, len(numbers)) for row in rows], np.int64)
    # A clone's few styles come again and again.
    small = len(numbers) * len(terrain_for(agent, level).moves) <= _MOST_CELLS_KEPT
    of = (_of_styles if small else _of_styles.__wrapped__)(agent, level, b"".join(numbers), settings.dtype)
    return Atlas(of.routes, of.usual[styles], of.other[styles], wander, of.gate[styles])


@lru_cache(maxsize=64)
def _of_styles(agent: Agent, level: Level, records: bytes, dtype: np.dtype[np.void]) -> Atlas:
    """With one candidate for each style."""
    settings, terrain = np.frombuffer(records, dtype).copy(), terrain_for(agent, level)
    size = 2 * len(settings) * len(terrain.moves)
    routes = Route(terrain, np.empty(size), np.empty(size), np.empty(size, np.int64), np.empty(size, np.int64), 0)
    usual, other, gate = np.empty((3, len(settings)), np.int64)
    atlas = Atlas(routes, usual, other, settings["wander"].copy(), gate)
    _plan_all(settings, terrain, atlas)
    return atlas


@kernel
def _plan_all(settings: Any, terrain: Terrain, atlas: Atlas) -> None:
    cells = len(terrain.moves)
    for style in range(len(settings)):
        found = plan_routes(terrain, style_of(settings[style]), settings[style].wander > 0)
        has_other, first = len(found.gate) > 0, 2 * style * cells
        _enter(found.usual, atlas.routes, first)
        if has_other:
            _enter(found.other, atlas.routes, first + cells)
        atlas.usual[style], atlas.other[style] = first, first + cells * has_other
        atlas.gate[style] = found.gate[1] if has_other else 0


@outlined
def _enter(route: Route, routes: Route, first: int) -> None:
    for cell in range(len(route.cost)):
        routes.cost[first + cell], routes.to_goal[first + cell] = route.cost[cell], route.to_goal[cell]
        routes.onward[first + cell], routes.waypoints[first + cell] = route.onward[cell], route.waypoints[cell]


@inlined
def route_taken(atlas: Atlas, candidate: int, seed: int) -> int:
    wanders = uniform(seed, _WANDER_STREAM) < atlas.wander[candidate]
    return where(wanders, atlas.other[candidate], atlas.usual[candidate])


@outlined
def wandered(board: Board, atlas: Atlas, candidate: int, positions: Any, first: int, end: int) -> bool:
    """Whether these rows got past the gate of the usual route without going through it."""
    routes, usual, other = atlas.routes, atlas.usual[candidate], atlas.other[candidate]
    if usual == other:
        return False
    cell = -1
    for row in range(first, end):
        previous, cell = cell, cell_at(board, positions[row])
        if cell != previous and routes.cost[other + cell] != routes.cost[usual + cell]:
            return False
        if cell != previous and routes.to_goal[usual + cell] < routes.to_goal[usual + atlas.gate[candidate]] / 2:
            return True
    return False
