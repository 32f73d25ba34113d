"""Does an audience's preview name the place where players really lose, and does its first edit really help?"""

from collections.abc import Sequence
from typing import Any

import numpy as np

import bclone
from bclone.board.design.courses import Course
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.strangers import Stranger, cloned_strangers
from bclone.games.balance.losses import PLACE_RADIUS, Loss, losses_of, troubles_of
from bclone.physics.balance.board import WON

_BUILT_IN = ("maze-7", "maze-9", "maze-10")
_LEVELS, _TRUE_RUNS = 20, 200
#: A level on which the clones lose less has no place to name.
_LEAST_LOST = 0.05
_STEP = 0.2


def run(setup: Setup) -> Result:
    strangers = cloned_strangers(setup)
    levels = _levels([each.clone for each in strangers], setup.seed, 1 if setup.quick else _LEVELS)
    rows = setup.in_threads(lambda task: _judge(strangers, *task, setup.seed), list(enumerate(levels)), "judging")
    summary: dict[str, Any] = {
        name: f"{sum(row[name] for row in rows)} of {len(rows)}" for name in ("right place", "right way")
    }
    summary["median miss of the win rate, points"] = 100 * float(
        np.median([abs(row["predicted"] - row["true"]) for row in rows])
    )
    errors = [abs(row["predicted change"] - row["true change"]) for row in rows]
    return Result(rows, summary | {"median miss of the edit's effect, points": 100 * float(np.median(errors))})


def _levels(clones: Sequence[bclone.Profile], seed: int, count: int) -> list[bclone.Level]:
    """The built-in levels that no visit played, then mazes and courses by turns."""
    levels, rng = [bclone.load_level(name) for name in _BUILT_IN], stream(seed, "audience levels")
    while len(levels) < count:
        maze = bclone.generate_maze(
            *rng.integers(3, 6, 2).tolist(), holes=rng.uniform(0.1, 0.6), seed=int(rng.integers(10**6))
        )
        level = maze if len(levels) % 2 else Course.random(rng).level()
        if bclone.preview_audience(clones, level, runs=40, seed=seed).win_rate <= 1 - _LEAST_LOST:
            levels.append(level)
    return levels[:count]


def _judge(strangers: Sequence[Stranger], number: int, level: bclone.Level, seed: int) -> dict[str, Any]:
    clones = [each.clone for each in strangers]
    found, (truth, losses) = bclone.preview_audience(clones, level, runs=160, seed=seed), _truth(strangers, level, seed)
    true_places, named = troubles_of(level, losses, 1), found.trouble
    apart = abs(complex(*named[:2]) - complex(*true_places[0][:2])) if named and true_places else np.inf
    # Easier and harder by turns, where there is room.
    easier = found.win_rate < _STEP + 0.05 or (number // 2 % 2 == 0 and found.win_rate < 0.85)
    target = min(found.win_rate + _STEP, 1.0) if easier else found.win_rate - _STEP
    first = next(iter(bclone.suggest(clones, level, win_rate=target, seed=seed)), None)
    change = _truth(strangers, first.level, seed)[0] - truth if first else 0.0
    return {
        "level": f"{number + 1}: {level.name}",
        "predicted": found.win_rate,
        "true": truth,
        "cells from the true place": float(apart),
        "right place": bool(apart <= PLACE_RADIUS),
        "target": target,
        "cells edited": len(first.cells) if first else 0,
        "predicted change": first.after - first.before if first else 0.0,
        "true change": change,
        "right way": change > 0 if easier else change < 0,
    }


def _truth(strangers: Sequence[Stranger], level: bclone.Level, seed: int) -> tuple[float, list[Loss]]:
    played = [each.player.endings(level, _TRUE_RUNS, derive(seed, "truth", n)) for n, each in enumerate(strangers)]
    outcomes, ends = map(np.concatenate, zip(*played, strict=True))
    return float(np.mean(outcomes == WON)), losses_of(level, outcomes, ends)
