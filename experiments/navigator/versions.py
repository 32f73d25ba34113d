"""Ball's Experiment 2: does counting a missing planet as a loss speed up detection?"""

import math
import warnings
from typing import Any

import numpy as np
from scipy import stats

from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import PAIRS, arrow, mean, numbers, play_pairs, timely

_PUBLISHED_T = {
    ("avoid", "create"): -20.099,
    ("match", "create"): -3.233,
    ("destroy", "create"): 0.777,
    ("create", "avoid"): -4.543,
    ("create", "match"): -1.746,
    ("create", "destroy"): -1.359,
}


def run(setup: Setup) -> Result:
    first, second = (play_pairs(setup, numbers({"version_2": version}), (300,)) for version in (False, True))
    rows: list[dict[str, Any]] = []
    for pair in (pair for pair in PAIRS if pair in _PUBLISHED_T):
        old, new = (timely([game for game in games if game.pair == pair]) for games in (first, second))
        row = {
            "change": arrow(pair),
            "version 1": mean(old),
            "version 2": mean(new),
            "timely": f"{len(old)}, {len(new)}",
        }
        rows.append(row | _t_test(new, old) | {"published t": _PUBLISHED_T[pair]})
    figure, (axes,) = panels(1, (6, 3.2), across=1)
    for offset, name, colour in ((-0.2, "version 1", RECORDED), (0.2, "version 2", CLONE)):
        axes.barh(np.arange(len(rows)) + offset, [row[name] for row in rows], 0.4, color=colour, label=name)
    axes.set_yticks(range(len(rows)), [row["change"] for row in rows])
    axes.set_xlabel("seconds to a timely alarm")
    axes.legend()
    setup.keep("navigator-versions", figure)
    others = [old == new for old, new in zip(first, second, strict=True) if "create" not in old.pair]
    return Result(
        rows,
        {
            "avoid→create under version 2, seconds (published 5.6)": rows[0]["version 2"],
            "mean score under version 1 (29,888)": mean([game.score for game in first]),
            "mean score under version 2 (29,920)": mean([game.score for game in second]),
            "games without create that are identical": f"{sum(others)} of {len(others)}",
        },
    )


def _t_test(new: list[float], old: list[float]) -> dict[str, float]:
    if min(len(new), len(old)) < 2:
        return dict.fromkeys(("df", "t", "p"), math.nan)
    with warnings.catch_warnings(action="ignore"):  # A quick run's two times may be equal.
        found = stats.ttest_ind(new, old)
    return {"df": round(float(found.df)), "t": float(found.statistic), "p": float(found.pvalue)}
