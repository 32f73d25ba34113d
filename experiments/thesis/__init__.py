"""Thesis: all the experiments of Lüttgen (2017), each beside its published figures."""

from importlib import import_module
from typing import Any

from bclone.experiments.catalogue import Result, Setup

_PARTS = ("floor", "stepping", "gains", "walls", "route", "wall_follower", "free_player")


def run(setup: Setup) -> Result:
    rows: list[dict[str, Any]] = []
    summary: dict[str, Any] = {}
    for name in _PARTS:
        part = import_module(f"{__name__}.{name}").run(setup)
        rows += [{"experiment": name.replace("_", "-"), **row} for row in part.rows if "free" in row]
        summary |= {
            f"Floor, {row['signal']}, {row['distance']} (the thesis: {row['the thesis']})": row["simulated, jostled"]
            for row in part.rows
            if "signal" in row
        }
        summary |= part.summary
    return Result(rows, summary)
