"""Terrain on a grid that is finer than the level's, for models whose routes do not run from centre to centre."""

from functools import lru_cache
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance.terrain import MOVES, Terrain, possible_moves, terrain_of
from bclone.controllers.controller import LaneWise
from bclone.physics.balance.level import Level
from bclone.traces.trace import Floats

_FINENESS = 3
# Planning takes time in proportion to the cells, so a larger level keeps its own.
_MOST_CELLS_REFINED = 64 * 64
_FAR = 9.0


class FinelyRouted(LaneWise):
    """A controller whose `view.route` lies on the fine terrain."""


def terrain_for(agent: Agent, level: Level) -> Terrain:
    return fine_terrain_of(level) if isinstance(agent.controller, FinelyRouted) else terrain_of(level)


@lru_cache(maxsize=128)
def fine_terrain_of(level: Level) -> Terrain:
    """Its gaps are still in the level's cells, so a route's style means the same on it."""
    coarse, fineness = terrain_of(level), _FINENESS if level.grid.size <= _MOST_CELLS_REFINED else 1

    def refined(values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(-1, coarse.width).repeat(fineness, axis=0).repeat(fineness, axis=1)

    def gap_to(gaps: Floats) -> Floats:
        if not (marked := refined(gaps) < 0).any():
            return np.full(marked.size, _FAR)
        return (np.asarray(scipy.ndimage.distance_transform_edt(~marked), np.float64).ravel() - 0.5) / fineness

    width, is_goal = coarse.width * fineness, np.isin(np.arange(len(coarse.moves)), coarse.goals)
    row, column = divmod(coarse.start, coarse.width)
    return Terrain(
        width=width,
        ball_radius=coarse.ball_radius * fineness,
        moves=possible_moves(refined(coarse.moves) > 0).ravel(),
        strides=np.array([rows * width + columns for rows, columns in MOVES], np.int64),
        wall_gap=gap_to(coarse.wall_gap),
        hole_gap=gap_to(coarse.hole_gap),
        on_ramp=refined(coarse.on_ramp).ravel(),
        start=(row * fineness + fineness // 2) * width + column * fineness + fineness // 2,
        goals=np.flatnonzero(refined(is_goal)).astype(np.int64),
    )
