"""Does a level that is designed to exercise one direction do so for the hidden player, and can walls skip it?"""

from functools import partial
from statistics import median
from typing import Any

import numpy as np

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.hidden_players import hidden_person
from bclone.experiments.people import random_person
from bclone.games.balance.directions import DIRECTIONS
from bclone.physics.balance import twin
from bclone.physics.balance.board import PLAYING, WON, Ball, Board, ball_at_start, board_of, outcome
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.compiler.vectors import Vector, clip, dot, scale

_RUNS, _CHEATS = 300, 3000
_RIDING = {"use_walls": True, "leaning_angle": 40, "wall_factor": 3}


def run(setup: Setup) -> Result:
    groups = setup.in_parallel(partial(_train, quick=setup.quick), range(1 if setup.quick else 10), "designing")
    rows = [row for group in groups for row in group]
    summary: dict[str, Any] = {}
    for direction in dict.fromkeys(row["direction"] for row in rows):
        ratios = [row["ratio"] for row in rows if row["direction"] == direction]
        summary |= {f"{direction}: least ratio": min(ratios), f"{direction}: median ratio": median(ratios)}
    return Result(
        rows,
        summary
        | {
            "levels with a ratio of 1.5 or more": f"{sum(row['ratio'] >= 1.5 for row in rows)} of {len(rows)}",
            "the same, riding the walls": f"{sum(row['riding the walls'] >= 1.5 for row in rows)} of {len(rows)}",
            "least ratio, riding the walls": min(row["riding the walls"] for row in rows),
            "levels won without that lean": sum(row["wins without that lean"] > 0 for row in rows),
        },
    )


def _train(seed: int, index: int, quick: bool) -> list[dict[str, Any]]:
    hidden, rows = hidden_person(seed, index, quick), []
    for name, direction in list(DIRECTIONS.items())[: 1 if quick else None]:
        (found,) = bclone.design(hidden.clone, train=name, count=1, seed=seed + index, workers=1)
        level = found.level
        riding = bclone.simulate(level, "human", random_person(seed, index) | _RIDING, runs=_RUNS, workers=1)
        ratios = {"ratio": _ratio(hidden.play(level, _RUNS), direction), "riding the walls": _ratio(riding, direction)}
        cheats = _wins_without(board_of(level), ball_at_start(level, seed), direction)
        rows.append(
            {
                "simulated player": index,
                "direction": name,
                **ratios,
                "wins without that lean": cheats,
                "on target": not found.shortfall,
            }
        )
    return rows


def _ratio(runs: list[bclone.Trace], direction: complex) -> float:
    lean = (np.concatenate([run["tilt_x"] + 1j * run["tilt_y"] for run in runs]) / direction).real
    return float(lean.clip(0).sum() / -lean.clip(None, 0).sum())


@kernel
def _wins_without(board: Board, start: Ball, barred: Vector) -> int:
    """Random hard tilts, each held for about a second, in every direction but one."""
    wins = 0
    for attempt in range(_CHEATS):
        ball, tilt, stream = start, 0j, branch(start.seed, attempt)
        while outcome(board, ball) == PLAYING:
            if uniform(stream, 2 * ball.step) < 0.03:
                tilt = clip(jitter(stream, 2 * ball.step + 1), 1.0, 1.0)
            ball = twin.step(board, ball, tilt - scale(barred, max(dot(tilt, barred), 0.0)))
        wins += outcome(board, ball) == WON
    return wins
