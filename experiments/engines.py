"""Do Pymunk and the fast engine play the same game?"""

from itertools import product

import numpy as np

import bclone
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.ramp_levels import RAMP_LEVELS
from bclone.games.balance.domain import Balance
from bclone.inference.optimizers.box import random_params
from bclone.physics.balance import twin
from bclone.physics.balance.board import board_of, cell_at
from bclone.physics.balance.level_files import MAZES
from bclone.physics.balance.recordings import level_of


def run(setup: Setup) -> Result:
    rows = []
    for (ramps, levels), agent in product(((False, MAZES), (True, RAMP_LEVELS)), Balance().agents.values()):
        distances, touching = [], 0
        for index in setup.each(range(10 if setup.quick else 100), agent.name):
            params = random_params(agent.space, agent.space.main, stream(setup.seed, "engines", index))
            level = levels[index % len(levels)]
            runs = [bclone.simulate(level, agent.name, params, engine=e, seed=index)[0] for e in ("pymunk", "fast")]
            distances.append(bclone.compare(*runs))
            touching += _touches_a_wall(runs[0])
        close = sum(distance < 1e-6 for distance in distances)
        rows.append(
            {
                "agent": agent.name,
                "runs": len(distances),
                "ramps": ramps,
                "with wall contact": touching,
                "within 1e-6": close,
                "median distance": float(np.median(distances)),
                "largest distance": max(distances),
            }
        )
    return Result(rows, {"least share within 1e-6": min(row["within 1e-6"] / row["runs"] for row in rows)})  # type: ignore[operator]


def _touches_a_wall(trace: bclone.Trace) -> bool:
    """Where there are ramps, only while the ball is on one."""
    board = board_of(level := level_of(trace))
    return any(
        twin.collide(board, position, 0j, 0j)[1] != 0
        for position in trace["x"] + 1j * trace["y"]
        if not level.has_ramps or board.uphill[cell_at(board, position)]
    )
