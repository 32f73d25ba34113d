"""The axes, the unit and the timing of another game's tilt."""

from collections.abc import Sequence

import numpy as np

from bclone.games.balance.flights import retimed
from bclone.games.balance.telemetry.mapping import TURNS, Turn
from bclone.physics.balance.board import DT
from bclone.physics.balance.level import Level
from bclone.physics.balance.placement import LEAST_TILT_SECONDS, flat_seconds, tilt_agreement
from bclone.physics.balance.recordings import TILT
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.units import UNITS
from bclone.traces.trace import Trace

_MOST_RUNS = 100
_LEAST_AGREEMENT = 0.25
_SLACK = 1.05
# Players meet the end of a tilt's range again and again.
_AT_THE_END = 0.003


def tilt_of(run: Trace) -> Vectors:
    return np.asarray(run["tilt_x"] + 1j * run["tilt_y"])


def with_tilt(run: Trace, tilt: Vectors | None) -> Trace:
    others = {name: column for name, column in run.columns.items() if name not in TILT}
    own = {} if tilt is None else {"tilt_x": tilt.real.clip(-1, 1), "tilt_y": tilt.imag.clip(-1, 1)}
    return Trace(run.t, others | own, meta=run.meta, source=run.source)


def tilt_turn(runs: Sequence[tuple[Trace, Level]], likely: Turn) -> Turn | None:
    """The turn after which the ball speeds up the way that the board tilts. None if it does under none."""
    runs = runs[:: 1 + len(runs) // _MOST_RUNS]
    if sum(flat_seconds(*run) for run in runs) < LEAST_TILT_SECONDS:
        return likely
    agreement = tilt_agreement(runs)
    merits = {
        turn: (turn.right * agreement[0, int(turn.swapped)] + turn.forward * agreement[1, int(not turn.swapped)]) / 2
        for turn in (likely, *TURNS)
    }
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > _LEAST_AGREEMENT else None


def full_tilt(runs: Sequence[Trace], column: str, settings: ImportSettings) -> float:
    """In the file's unit. Where nobody reached it, the most that anybody did has to serve."""
    sizes = np.concatenate([np.abs(run.stack(TILT)).max(axis=1) for run in runs])
    largest = float(np.quantile(sizes, 0.9999))
    unit = settings.unit_of("tilt")
    may_be_shares = unit is None and not any(word in column for word in ("rot", "pitch", "roll", "rad", "deg"))
    if settings.max_tilt and unit != "share" and not (may_be_shares and largest <= _SLACK):
        return settings.max_tilt / UNITS["tilt"][unit or ("deg" if largest > np.pi / 2 else "rad")]
    reached = (sizes > 0.995 * largest).mean() > _AT_THE_END
    if not largest or unit == "share" or (may_be_shares and largest <= _SLACK and not (reached and largest < 0.6)):
        return 1.0
    return float(f"{largest:.3g}")


def as_it_acted(run: Trace, lead: float, lag: float) -> Trace:
    steps = np.arange(run.t[0], run.t[-1] + DT, DT)
    return with_tilt(run, np.interp(run.t, steps, retimed(np.interp(steps, run.t, tilt_of(run)), lead, lag)))
