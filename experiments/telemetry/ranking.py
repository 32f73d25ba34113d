"""From another game's table of simulated players: are new maps ranked rightly, and do designed levels hit their target?

It runs the commands that a designer would type, and then lets the stand-in game's own players try every level.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy

import bclone
from bclone.board.players import find_board_clones, in_their_game
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.telemetry.stand_in.logs import Truth, pass_rate, write_sample
from bclone.experiments.telemetry.stand_in.maps import route_length, tiles_of

_TARGETS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4)
_ATTEMPTS_EACH = 100

Row = dict[str, Any]


def run(setup: Setup) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sizes = {"players": 1, "maps": 2, "new_maps": 4, "attempts_each": 2} if setup.quick else {}
        truth = write_sample(folder, setup.seed, **sizes)
        _bclone(folder, "import", "telemetry.csv", "--by", "user_id", "--levels", "maps", "--out", "runs")
        _bclone(folder, "fit-many", "runs", "--out", "clones")
        ranked = _new_maps(folder, truth, setup.seed)
        designed = [] if setup.quick else _designs(folder, truth, setup)
        catalogued = [] if setup.quick else _catalogue(folder, truth, setup.seed)
        rng = stream(setup.seed, "played")
        played = float(np.mean([pass_rate(truth, tiles, _ATTEMPTS_EACH, rng) for tiles in truth.maps.values()]))
    real = [row["real"] for row in ranked]
    summary: dict[str, Any] = {
        name: _agreement([row[name] for row in ranked], real) for name in ("predicted", "unfitted_agent")
    }
    summary["route_length"] = {"spearman": _spearman([-row["route_length"] for row in ranked], real)}
    summary["mean_of_played_maps"] = {"mean_miss": float(np.abs(np.subtract(real, played)).mean())}
    summary["intervals_held"] = float(np.mean([row["low"] <= row["real"] <= row["high"] for row in ranked]))
    if designed:
        misses = [abs(row["real"] - row["target"]) for row in designed]
        summary["designs"] = {"levels": len(misses), "median_miss": float(np.median(misses)), "worst": max(misses)}
        summary["catalogue"] = _agreement(*([row[key] for row in catalogued] for key in ("predicted", "real")))
    columns = dict.fromkeys(key for row in (*ranked, *designed) for key in row)
    return Result([columns | row for row in (*ranked, *designed, *catalogued)], summary)


def _bclone(folder: Path, *arguments: str) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "bclone", *arguments, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"bclone {arguments[0]} failed: {done.stderr}")
    return json.loads(done.stdout)


def _new_maps(folder: Path, truth: Truth, seed: int) -> list[Row]:
    clones, rng, rows = find_board_clones(folder / "clones"), stream(seed, "new maps"), []
    for found in _bclone(folder, "audience", "clones", "new-maps")["levels"]:
        name, (low, high) = found["level"], found["win_interval"]
        # The baseline is given the game's physics, so that only the clones make the difference.
        level, tiles = in_their_game(clones, folder / "new-maps" / f"{name}.tmj"), truth.new_maps[name]
        rows.append(
            {
                "level": name,
                "real": pass_rate(truth, tiles, _ATTEMPTS_EACH, rng),
                "predicted": found["win_rate"],
                "low": low,
                "high": high,
                "unfitted_agent": bclone.preview("human", level, seed=seed).win_rate,
                "route_length": route_length(tiles),
            }
        )
    return rows


def _designs(folder: Path, truth: Truth, setup: Setup) -> list[Row]:
    return [
        _played(truth, each.level, each.preview.win_rate, setup.seed) | {"target": target}
        for target in setup.each(_TARGETS, "Designing")
        for each in bclone.design(folder / "clones", win_rate=target, count=2, seed=derive(setup.seed, str(target)))
    ]


def _catalogue(folder: Path, truth: Truth, seed: int) -> list[Row]:
    entries = bclone.catalogue(folder / "clones", seed=seed).entries
    return [_played(truth, each.level, each.win_rate, seed) for each in entries]


def _played(truth: Truth, level: bclone.Level, predicted: float, seed: int) -> Row:
    real = pass_rate(truth, tiles_of(level.rows), _ATTEMPTS_EACH, stream(seed, level.name), level.time_limit)
    return {"level": level.name, "real": real, "predicted": predicted}


def _agreement(predicted: Sequence[float], real: Sequence[float]) -> dict[str, float | None]:
    return {"spearman": _spearman(predicted, real), "mean_miss": float(np.abs(np.subtract(predicted, real)).mean())}


def _spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    return float(scipy.stats.spearmanr(first, second).statistic) if np.ptp(first) and np.ptp(second) else None
