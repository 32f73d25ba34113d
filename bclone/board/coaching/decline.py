"""Whether play has declined so far that a rest is worth offering."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from bclone.physics.balance.recordings import BALL, won
from bclone.traces.distances import sample
from bclone.traces.trace import Trace

_RUNS_COMPARED, _NOTABLY_SLOWER, _UNLIKELY = 3, 0.75, 0.02


def reason_to_rest(runs: Sequence[Trace], win_rate: float) -> str | None:
    losses = losses_in_a_row(runs)
    if losses >= _RUNS_COMPARED and (1 - win_rate) ** losses < _UNLIKELY:
        return f"The last {losses} runs were lost."
    if len(runs) >= 2 * _RUNS_COMPARED:
        first, last = (median(map(_pace, part)) for part in (runs[:_RUNS_COMPARED], runs[-_RUNS_COMPARED:]))
        if last < _NOTABLY_SLOWER * first:
            return f"The ball rolls {1 - last / first:.0%} more slowly than in the first runs."
    return None


def losses_in_a_row(runs: Sequence[Trace]) -> int:
    """How many runs have been lost since the last win."""
    return next((count for count, run in enumerate(reversed(runs)) if won(run)), len(runs))


def _pace(run: Trace) -> float:
    return float(np.linalg.norm(np.diff(sample(run, BALL), axis=0), axis=1).sum() / run.seconds)
