"""How another game's runs end, in our game's terms."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bclone.games.balance.telemetry.ground import NEAR_CELLS, Ground, path_of
from bclone.physics.balance.level import GOAL, HOLE, Level
from bclone.traces.trace import Trace

_SAME_SECONDS = 0.5


def ended(run: Trace, ground: Ground, cell: float) -> Trace:
    """Without the rows after the ball has entered its goal or its hole, and with a plain loss told as a fall if it
    ends at a hole. The run's positions are in metres, and so is `cell`.
    """
    places, outcome = path_of(run) / cell, run.meta.get("outcome")
    if outcome == "lost" and ground.distance(HOLE, places[-1:])[0] < NEAR_CELLS / 2:
        outcome = "fell"
    rows = len(run)
    for kind in {"won": [GOAL], "fell": [HOLE], None: [GOAL, HOLE]}.get(outcome, []):
        if len(outside := np.flatnonzero(ground.distance(kind, places) >= 0)):
            rows = min(rows, int(outside[-1]) + 2)
    columns = {name: column[:rows] for name, column in run.columns.items()}
    return Trace(
        run.t[:rows], columns, meta={**run.meta, **({"outcome": outcome} if outcome else {})}, source=run.source
    )


def time_limits(runs: Sequence[tuple[Trace, Level]]) -> dict[Level, float]:
    """Of the levels on which time ran out. Where the table does not say so, several runs must end at once."""
    played = defaultdict(list)
    for run, level in runs:
        played[level].append(run)
    limits = {}
    for level, own in played.items():
        longest = max(run.seconds for run in own)
        last = [run for run in own if run.seconds > longest - _SAME_SECONDS]
        outcomes = [run.meta.get("outcome", "lost") for run in last]
        if "timeout" in outcomes or outcomes.count("lost") >= 3:
            step = float(np.median(np.diff(last[0].t)))
            limits[level] = float(round(longest)) if abs(round(longest) - longest) < 2 * step else round(longest, 1)
    return limits


def timed_out(run: Trace, limit: float) -> Trace:
    if run.meta.get("outcome") == "lost" and run.seconds > limit - _SAME_SECONDS:
        return run.with_meta({**run.meta, "outcome": "timeout"})
    return run
