"""How much was played."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
import scipy

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.delivery import Delivery
from bclone.clinic.measures.weight import Weight, weight_on_halves
from bclone.games.balance.directions import SIDES
from bclone.games.balance.stalls import stalled_seconds
from bclone.physics.balance.recordings import TILT, has_tilt, won
from bclone.traces.distances import SAMPLE_SECONDS, sample
from bclone.traces.trace import Floats, Trace

#: A lean is past this share of a full tilt for this long. It ends once it is back under half of that share.
LEAN_TILT, LEAN_SECONDS = 0.2, 0.3


#: Why a game stopped: the player stepped off, the page was hidden, the device went silent, or someone asked for it.
PauseCause = Literal["step-off", "hidden", "no-signal", "by-hand"]
Event = PauseCause | Literal["rest"]


class Dose(NamedTuple):
    #: Without the idle seconds.
    minutes: float
    runs: int
    wins: int
    leans: dict[str, int]
    #: In which the ball stalled, because the player was stuck or idle.
    idle_seconds: float = 0.0
    step_offs: int = 0
    #: How often the page was hidden or the device went silent.
    interruptions: int = 0
    #: That the session offered.
    rests: int = 0
    #: From 0 to 10 as the player rated it, for each session in which it was noted.
    efforts: Sequence[int] = ()
    #: One for each prescribed session.
    deliveries: Sequence[Delivery] = ()
    #: On the board's left half and on its right.
    weight: Mapping[str, Weight] = {}
    #: For each run, how far the game's centre lay from the place of rest.
    centre_moved_mm: Sequence[float] = ()


def dose_of(
    runs: Sequence[Trace],
    events: Sequence[Event] = (),
    efforts: Sequence[int] = (),
    deliveries: Sequence[Delivery] = (),
) -> Dose:
    tilts = [sample(run, TILT) for run in runs if has_tilt(run)]
    leans = {side: sum(_leans(sign * tilt[:, axis]) for tilt in tilts) for side, (axis, sign) in SIDES.items()}
    active = active_seconds(runs)
    return Dose(
        minutes=active / 60,
        runs=len(runs),
        wins=sum(map(won, runs)),
        leans=leans if tilts else {},
        idle_seconds=sum(run.seconds for run in runs) - active,
        step_offs=events.count("step-off"),
        interruptions=events.count("hidden") + events.count("no-signal"),
        rests=events.count("rest"),
        efforts=efforts,
        deliveries=deliveries,
        weight=weight_on_halves(runs),
        centre_moved_mm=[math.hypot(*(Conditions.from_meta(run.meta).centre_moved_mm or ())) for run in runs],
    )


def active_seconds(runs: Sequence[Trace]) -> float:
    """The time that counts as training: all but the stalls."""
    return sum(run.seconds - stalled_seconds(run) for run in runs)


def _leans(tilt: Floats) -> int:
    stretches, _ = scipy.ndimage.label(tilt > LEAN_TILT / 2)
    return int((np.bincount(stretches[tilt > LEAN_TILT]) >= round(LEAN_SECONDS / SAMPLE_SECONDS)).sum())
