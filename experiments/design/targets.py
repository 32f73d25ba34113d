"""Does a hidden player win a level that was designed for their clone as often as was asked?"""

from functools import partial
from statistics import median
from typing import Any

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.hidden_players import hidden_person
from bclone.experiments.people import WIN_RATE_RUNS, win_rate

_TARGET = 0.7
_KINDS = {"human": hidden_person}


def run(setup: Setup) -> Result:
    players = [("human", 0)] if setup.quick else [(kind, index) for kind in _KINDS for index in range(10)]
    rows = setup.in_parallel(partial(_design, quick=setup.quick), players, "designing")
    summary: dict[str, Any] = {}
    for kind in dict.fromkeys(row["simulated player"] for row in rows):
        own = [row for row in rows if row["simulated player"] == kind]
        for arm in ("for the clone", "for the default"):
            misses = [abs(row[arm] - _TARGET) for row in own]
            summary[f"{kind}, designed {arm}: within 10 points"] = (
                f"{sum(miss <= 0.1 + 1e-9 for miss in misses)} of {len(own)}"
            )
            summary[f"{kind}, designed {arm}: median miss"] = median(misses)
        summary[f"{kind}: inside the predicted interval"] = sum(
            row["low"] <= row["for the clone"] <= row["high"] for row in own
        )
    return Result(rows, summary)


def _design(seed: int, player: tuple[str, int], quick: bool) -> dict[str, Any]:
    kind, index = player
    hidden = _KINDS[kind](seed, index, quick)
    (own,), (default,) = (
        bclone.design(agent, win_rate=_TARGET, count=1, seed=seed + index, workers=1)
        for agent in (hidden.clone, "human")
    )
    low, high = own.preview.win_interval
    return {
        "simulated player": kind,
        "predicted": own.preview.win_rate,
        "low": low,
        "high": high,
        "for the clone": win_rate(hidden.play(own.level, WIN_RATE_RUNS)),
        "for the default": win_rate(hidden.play(default.level, WIN_RATE_RUNS)),
    }
