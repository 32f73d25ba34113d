"""Where recorded runs spent their time and were lost, in the form that a preview gives it for simulated ones."""

from collections.abc import Sequence

import numpy as np

from bclone.core.contract.parts.outcomes import broken_off
from bclone.games.balance.losses import Loss, losses_of
from bclone.physics.balance.board import DT, FELL, TIMED_OUT, WON
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import BALL, won
from bclone.traces.trace import Floats, Trace

_HEAT_SIDE = 96


def blank_heat(level: Level) -> Floats:
    """In the shape of the level's grid, but finer."""
    return np.zeros(np.multiply(level.grid.shape, max(_HEAT_SIDE // max(level.grid.shape), 1)))


def heat_of(runs: Sequence[Trace], level: Level) -> Floats:
    """Seconds that a run spends in each part of the board."""
    right, far = level.half_size
    x, y = (np.concatenate([np.interp(_steps(run), run.t, run[axis]) for run in runs]) for axis in BALL)
    places, edges = (-y.clip(-far, far), x.clip(-right, right)), ((-far, far), (-right, right))
    return np.histogram2d(*places, blank_heat(level).shape, edges)[0] * DT / len(runs)


def losses_in(runs: Sequence[Trace], level: Level) -> list[Loss]:
    """Runs that were broken off are neither won nor lost."""
    ended = [run for run in runs if not broken_off(run)]
    ends = np.array([complex(run["x"][-1], run["y"][-1]) for run in ended], complex)
    return losses_of(level, np.array([_outcome(run, level) for run in ended], np.int64), ends)


def shades_of(heat: Floats) -> Floats:
    """From 0 to 1. The start, where every run lingers, must not outshine the rest."""
    return np.sqrt((heat / np.percentile(heat[heat > 0], 95)).clip(0, 1)) if heat.any() else heat


def _steps(run: Trace) -> Floats:
    return np.arange(float(run.t[0]), float(run.t[-1]), DT)


def _outcome(run: Trace, level: Level) -> int:
    """Other games have their own words for a loss, or none."""
    if won(run):
        return WON
    return TIMED_OUT if run.meta.get("outcome") == "timeout" or run.seconds > level.time_limit - 0.1 else FELL
