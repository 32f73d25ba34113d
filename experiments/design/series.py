"""Is a series of four truly in order of difficulty, and near its targets, for players unlike the models?"""

from functools import partial
from typing import Any

import numpy as np

import bclone
from bclone.board.design.charts import series_figure
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.strangers import Stranger, cloned_strangers
from bclone.experiments.people import WIN_RATE_RUNS

TARGETS = (0.9, 0.7, 0.5, 0.3)
_NEAR = 0.15


def run(setup: Setup) -> Result:
    strangers, targets = cloned_strangers(setup), TARGETS[:2] if setup.quick else TARGETS
    found = setup.in_threads(partial(_design_for, setup, targets), [[each] for each in strangers], "designing")
    rows, summary = [row for row, _ in found], dict[str, Any]()
    for row, designs in found[:6]:
        setup.keep(f"series-{row['simulated player']}", series_figure([each.preview for each in designs], targets))
    for group in dict.fromkeys([*(each.group for each in strangers), "all"]):
        own = [row for row, each in zip(rows, strangers, strict=True) if group in (each.group, "all")]
        summary[f"{group}: in order"] = f"{sum(row['in order'] for row in own)} of {len(own)}"
        summary[f"{group}: median miss within 15 points"] = f"{sum(row['near'] for row in own)} of {len(own)}"
        summary[f"{group}: both"] = f"{sum(row['near'] and row['in order'] for row in own)} of {len(own)}"
        summary[f"{group}: median miss, points"] = float(np.median([row["median miss, points"] for row in own]))
    if len(strangers) > 1:
        rows.append(_design_for(setup, targets, strangers)[0])
    return Result(rows, summary)


def _design_for(
    setup: Setup, targets: tuple[float, ...], audience: list[Stranger]
) -> tuple[dict[str, Any], list[bclone.Design]]:
    first, alone = audience[0], len(audience) == 1
    clones, play_seed = [each.clone for each in audience], derive(setup.seed, "truth")
    designs = bclone.design_series(clones, targets, seed=setup.seed + first.number, workers=1 if alone else None)
    runs = WIN_RATE_RUNS if alone else WIN_RATE_RUNS // 5
    truths = np.mean(
        [[each.player.win_rate(one.level, runs, play_seed) for one in designs] for each in audience], axis=0
    )
    miss = float(np.median(np.abs(truths - targets)))
    return {
        "simulated player": f"{first.player.family}-{first.number}" if alone else "all, as one audience",
        **{f"wins at {target:.0%}": float(truth) for target, truth in zip(targets, truths, strict=True)},
        "in order": bool((np.diff(truths) < 0).all()),
        "median miss, points": 100 * miss,
        "near": miss <= _NEAR + 1e-9,
        "shortfalls": sum(each.shortfall is not None for each in designs),
    }, designs
