"""Do the 30 levels of a coached session differ, and how long does the player wait for each?"""

import time
from statistics import median

import numpy as np

import bclone
from bclone.core.display.figures import panels
from bclone.core.seeds import derive
from bclone.experiments.bench.players import DEVELOPMENT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.probing import probed
from bclone.games.balance.pictures import draw_level
from bclone.physics.balance.level import HOLE, WALL, Level

_LEVELS = 30


def run(setup: Setup) -> Result:
    player, rows = draw_player(DEVELOPMENT[0], setup.seed, 0), []
    settings = bclone.Settings(budget=150 if setup.quick else None)
    clone = bclone.fit(probed(player, setup.seed, setup.quick), settings=settings, seed=setup.seed)
    for direction in ("left", "forward-left")[: 1 if setup.quick else None]:
        runs, levels, waits = list[bclone.Trace](), [], []
        for number in setup.each(range(2 if setup.quick else _LEVELS), direction):
            began = time.perf_counter()
            levels.append(bclone.coach(clone, runs, train=direction, share=0.6, reach=1.0, seed=setup.seed).level)
            waits.append(time.perf_counter() - began)
            runs += player.visit(levels[-1:], derive(setup.seed, direction, number))
        figure, all_axes = panels(len(levels), (3, 2.6), across=6)
        for axes, level in zip(all_axes, levels, strict=True):
            draw_level(axes, level)
        setup.keep(f"prescribed-{direction}", figure)
        different = {"levels": len(levels), "floor plans": len(set(map(floor_plan, levels)))}
        rows.append({"direction": direction, **different, "median wait, s": median(waits), "longest": max(waits)})
    return Result(rows, {})


def floor_plan(level: Level) -> bytes:
    """Equal for two levels if one's floor is a mirror or turn of the other's, wherever their holes lie."""
    floor = ~np.isin(level.grid, (WALL, HOLE))
    views = (np.rot90(each, turns) for each in (floor, floor.T) for turns in range(4))
    return min(repr(view.shape).encode() + view.tobytes() for view in views)
