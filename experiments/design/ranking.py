"""Do clones rank generated levels by difficulty as their hidden players do?"""

from functools import partial
from statistics import median
from typing import Any

from scipy.stats import spearmanr

import bclone
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.hidden_players import hidden_person
from bclone.experiments.people import win_rate

_RUNS = 400


def run(setup: Setup) -> Result:
    rows = setup.in_parallel(partial(_rank, quick=setup.quick), range(1 if setup.quick else 10), "ranking")
    summary = {f"median, {key}": median(row[key] for row in rows) for key in ("clone", "default agent")}
    return Result(rows, summary | {"least, clone": min(row["clone"] for row in rows)})


def _rank(seed: int, index: int, quick: bool) -> dict[str, Any]:
    """Spearman's correlation of the win rates."""
    hidden, rng = hidden_person(seed, index, quick), stream(seed, "generated levels")
    levels = [
        bclone.generate_maze(
            *rng.integers(2, 5, 2).tolist(),
            width=int(rng.integers(2, 4)),
            holes=rng.uniform(0.05, 0.6),
            seed=derive(seed, "maze", number),
        )
        for number in range(5 if quick else 20)
    ]
    own = [win_rate(hidden.play(level, _RUNS)) for level in levels]
    row: dict[str, Any] = {"simulated player": index, "wins, least": min(own), "wins, most": max(own)}
    for name, agent in (("clone", hidden.clone), ("default agent", "human")):
        row[name] = float(spearmanr(own, [bclone.preview(agent, level, runs=_RUNS).win_rate for level in levels])[0])
    return row
