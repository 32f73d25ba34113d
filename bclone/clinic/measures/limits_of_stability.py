"""The five usual measures of a lean towards a target, and the lean that was held. See docs/force-plates.md."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from bclone.physics.balance.ramps import heading_of
from bclone.traces.posturography.sway import sway_path
from bclone.traces.trace import Floats, Trace

#: In the order in which they are asked for. The first four are the short form.
Direction = Literal["forward", "right", "back", "left", "forward-right", "back-right", "back-left", "forward-left"]
TARGETS: tuple[Direction, ...] = get_args(Direction)

#: A shorter hold would mostly measure how far the player happened to sway.
HELD_SECONDS = 5.0
# A lean is told from sway once it has covered both this distance and this share of the furthest reach.
_CLEAR_MM, _CLEAR_SHARE = 8.0, 0.25
# A movement has ended when so long a time adds less than this share to it. The time spans a cycle of tremor.
_STALL_SECONDS, _STALL_SHARE = 0.4, 0.05
# A movement has begun when it has this share of its mean speed.
_ONSET_SHARE = 0.25
_QUICKEST_REACTION_SECONDS = 0.1
# Whoever covers this distance so shortly before the cue is not at rest.
_STILL_SECONDS, _STILL_MM = 0.5, 20.0
_LONGEST_GAP_SECONDS = 0.25


class Target(BaseModel):
    """One lean. Distances are along the line from the place of rest to the target."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    reaction_seconds: float | None = None
    speed_mm_s: float | None = None
    first_reach_mm: float | None = None
    furthest_reach_mm: float | None = None
    directional_control_percent: float | None = None
    #: The best mean over five seconds. None if the recording ends sooner after the cue.
    held_mm: float | None = None
    #: Where the player stood before the cue, to the right of the place of rest and ahead of it.
    start_mm: tuple[float, float] | None = None
    #: Why one of the five measures is missing, as a sentence.
    problem: str | None = None


class _Movement(NamedTuple):
    """Its moments are indices of samples."""

    onset: int
    clear: int
    end: int
    speed_mm_s: float


def measure_target(log: Trace, cue_seconds: float, direction: str, rest_mm: tuple[float, float]) -> Target:
    """Measures the lean that follows a cue, which came at that time on the log's clock."""
    path, rate = sway_path(log, False, None, None)
    t = log.t[0] + np.arange(len(path)) / rate
    turned = (path - rest_mm) @ [1, 1j] / heading_of(direction)
    cue = int(np.searchsorted(t, cue_seconds - 1e-6))
    start = tuple((path[:cue].mean(axis=0) - rest_mm).tolist()) if cue >= _STILL_SECONDS * rate else None
    return _measure_lean(log, t, turned, rate, cue_seconds).model_copy(update={"start_mm": start})


def _measure_lean(log: Trace, t: Floats, turned: NDArray[np.inexact], rate: float, cue_seconds: float) -> Target:
    """`turned` is the path at the times `t`, turned so that its real part leads to the target."""
    along, cue = turned.real, int(np.searchsorted(t, cue_seconds - 1e-6))
    furthest = max(float(along[cue:].max()), 0.0)
    held, clear_mm = _held(along[cue:], rate), max(_CLEAR_MM, _CLEAR_SHARE * furthest)
    if furthest < _CLEAR_MM:
        return Target(furthest_reach_mm=furthest, held_mm=held, problem="There was no clear lean that way.")
    if along[cue] > furthest - clear_mm:
        return Target(furthest_reach_mm=furthest, held_mm=held, problem="The player already leant that way at the cue.")
    first = _first_movement(along, rate, cue, clear_mm)
    reaction = round(float(t[first.onset] - cue_seconds), 2)
    before_cue = turned[max(cue - round(_STILL_SECONDS * rate), 0) : cue + 1]
    untimed = None
    if _has_gap(log, cue_seconds - _STILL_SECONDS, t[first.clear]):
        untimed = "The recording has a gap near the cue."
    elif reaction < _QUICKEST_REACTION_SECONDS or np.abs(before_cue - turned[cue]).max() > _STILL_MM:
        untimed = "The player was already moving at the cue."
    timed = Target(reaction_seconds=None if untimed else reaction, furthest_reach_mm=furthest, held_mm=held)
    if _has_gap(log, t[first.onset], t[first.end]):
        return timed.model_copy(update={"problem": f"{untimed or ''} The lean has a gap.".strip()})
    movement = {
        "speed_mm_s": first.speed_mm_s,
        "first_reach_mm": float(along[first.end]),
        "directional_control_percent": _directional_control(np.diff(turned[first.onset : first.end + 1])),
    }
    return timed.model_copy(update={**movement, "problem": untimed})


def _held(along: Floats, rate: float) -> float | None:
    samples = round(HELD_SECONDS * rate)
    return max(float(sliding_window_view(along, samples).mean(axis=1).max()), 0.0) if len(along) >= samples else None


def _first_movement(along: Floats, rate: float, cue: int, clear_mm: float) -> _Movement:
    """Finds the first clear movement towards the target. The way back from the opposite side is no part of it."""
    start_mm = max(along[cue], 0.0)
    clear = cue + int(np.argmax(along[cue:] >= start_mm + clear_mm))
    end = clear
    while True:
        ahead = along[end : end + round(_STALL_SECONDS * rate) + 1]
        if ahead.max() - along[end] < _STALL_SHARE * (along[end] - start_mm):
            end += int(ahead.argmax())
            break
        end += 1
    distance = along[end] - start_mm
    near, far = start_mm + 0.05 * distance, start_mm + 0.95 * distance
    onset = int(np.flatnonzero(along[:clear] < near)[-1])
    last = onset + int(np.argmax(along[onset:] >= far)) - 1
    speed = (far - near) * rate / (_crossing(along, last, far) - _crossing(along, onset, near))
    while onset > 0 and (along[onset] - along[onset - 1]) * rate > _ONSET_SHARE * speed:
        onset -= 1
    return _Movement(onset, clear, end, float(speed))


def _crossing(along: Floats, before: int, level: float) -> float:
    """Where, in samples, a level is crossed between one sample and the next."""
    return float(before + (level - along[before]) / (along[before + 1] - along[before]))


def _directional_control(steps: NDArray[np.complex128]) -> float:
    towards, across = steps.real.clip(0).sum(), np.abs(steps.imag).sum()
    return 100 * max(float(1 - across / towards), 0.0)


def _has_gap(log: Trace, start: float, end: float) -> bool:
    return bool(((np.diff(log.t) > _LONGEST_GAP_SECONDS) & (log.t[1:] > start) & (log.t[:-1] < end)).any())
