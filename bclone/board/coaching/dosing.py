"""The lean and the hold of the next level: the prescribed ones, or less for a player who cannot make them today."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from bclone.board.prescription import LEAST_HOLD, LEAST_LEAN
from bclone.games.balance.ramp_stays import Stay, stays_at_ramps
from bclone.games.balance.repetitions import Movement, leans_towards
from bclone.traces.trace import Trace

_SAMPLE_SECONDS = 0.05
#: A lean is kept up if the tilt is beyond it for all but this percentage of the time.
_SWAY_PERCENT = 15
#: An eased lean is this share of what the player kept up. It falls by a twentieth at least, and by half at most.
_SHARE_OF_SHOWN, _LEAST_EASING, _MOST_EASING = 0.9, 0.95, 0.5
#: A player whose lean over the whole hold is under this share of their lean over a second lacks endurance.
_FADING, _SHORTER_HOLD = 0.8, 2 / 3
#: After so many runs without trouble, the lean and the hold grow by these shares of the prescribed ones.
_RUNS_BEFORE_MORE, _MORE_LEAN, _MORE_HOLD = 2, 0.05, 0.25


class Dosing(NamedTuple):
    movement: Movement
    #: None, or why that is less than was prescribed.
    eased: str | None


def next_movement(prescribed: Movement, runs: Sequence[Trace]) -> Dosing:
    """It goes by the latest of these prepared runs that reached a ramp in the prescribed direction."""
    tried = [(run, own) for run in runs if (own := _stays(run, prescribed.direction))]
    # Without any trouble, a smaller lean so far was that of another prescription.
    if not any(stay.laboured for _, own in tried for stay in own):
        return Dosing(prescribed, None)
    run, stays = tried[-1]
    asked = stays[-1].movement
    if troubled := [stay for stay in stays if stay.laboured]:
        asked = _eased(run, troubled[-1])
    elif len(tried) >= _RUNS_BEFORE_MORE and all(_went_well(own, asked) for _, own in tried[-_RUNS_BEFORE_MORE:]):
        asked = _raised(run, stays, prescribed)
    movement = Movement(prescribed.direction, min(asked.lean, prescribed.lean), min(asked.hold, prescribed.hold))
    # A level knows its hold to a hundredth of a second.
    movement = movement._replace(hold=prescribed.hold) if prescribed.hold - movement.hold < 0.02 else movement
    return Dosing(movement, _reason(movement, prescribed))


def _stays(run: Trace, direction: str) -> list[Stay]:
    return [stay for stay in stays_at_ramps(run) if stay.movement.direction == direction]


def _went_well(stays: Sequence[Stay], movement: Movement) -> bool:
    return any(stay.crossed for stay in stays) and all(
        not stay.laboured and stay.movement == movement for stay in stays
    )


def _eased(run: Trace, stay: Stay) -> Movement:
    direction, lean, hold = stay.movement
    briefly, throughout = (_kept_up(run, stay, seconds) for seconds in (min(hold, 1.0), hold))
    if throughout < _FADING * briefly and hold > 1:
        hold, throughout = max(round(_SHORTER_HOLD * hold, 1), LEAST_HOLD), briefly
    lean = min(max(_SHARE_OF_SHOWN * throughout, _MOST_EASING * lean), _LEAST_EASING * lean)
    return Movement(direction, max(math.floor(1000 * lean) / 1000, LEAST_LEAN), hold)


def _raised(run: Trace, stays: Sequence[Stay], prescribed: Movement) -> Movement:
    """No further than the player has just shown."""
    direction, lean, hold = stays[-1].movement
    shown = min(_kept_up(run, stay, hold) for stay in stays if stay.crossed)
    more = round(lean + _MORE_LEAN * prescribed.lean, 3)
    return Movement(
        direction, more if _SHARE_OF_SHOWN * shown >= more else lean, round(hold + _MORE_HOLD * prescribed.hold, 1)
    )


def _kept_up(run: Trace, stay: Stay, seconds: float) -> float:
    """The furthest lean that the player kept up for so long at a ramp. Without a tilt, it is taken to be the ramp's."""
    leans = leans_towards(run, stay.movement.direction)
    if not len(leans):
        return stay.movement.lean
    times = run.t[stay.rows]
    even = np.interp(np.arange(times[0], times[-1] + _SAMPLE_SECONDS, _SAMPLE_SECONDS), run.t, leans)
    size = max(round(seconds / _SAMPLE_SECONDS), 1)
    return float(scipy.ndimage.percentile_filter(even, _SWAY_PERCENT, size, mode="constant").max())


def _reason(movement: Movement, prescribed: Movement) -> str | None:
    less = []
    if movement.lean < prescribed.lean:
        less.append(f"{min(movement.lean / prescribed.lean, 0.99):.0%} of the prescribed lean")
    if movement.hold < prescribed.hold:
        less.append(f"a hold of {movement.hold:g} s in place of {prescribed.hold:g} s")
    return f"An earlier ramp was too hard, so this level asks for {' and '.join(less)}." if less else None
