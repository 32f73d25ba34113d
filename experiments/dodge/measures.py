"""What a watcher would notice about a run. A fit matches these, and they are the player's traits."""

import math

import bclone
from bclone.experiments.dodge.game import FRAMES_A_SECOND, START_X, Floats

STATISTICS = [
    bclone.Statistic("press_rate", "Presses", "/s", "presses less often", "presses more often", 0.05),
    bclone.Statistic("press_length", "Length of a press", "s", "presses more briefly", "holds keys longer", 0.01),
    bclone.Statistic("taps", "Presses that are taps", "share", "taps less", "taps more", 0.04),
    bclone.Statistic("off_centre", "Distance from the middle", "px", "keeps to the middle", "roams more", 5),
    bclone.Statistic("clearance", "Room beside obstacles", "px", "passes closer", "passes wider", 2, 0.03),
    bclone.Statistic("close_calls", "Close passes", "share", "has fewer close calls", "has more close calls", 0.01),
    bclone.Statistic("late_dodges", "Obstacles dodged late", "share", "dodges earlier", "dodges later", 0.01),
    bclone.Statistic("in_line", "Obstacles headed for", "share", "plans further ahead", "plans less far", 0.015),
    bclone.Statistic("bracing", "Steering against a new drift", "", "gives way to drift", "braces for drift", 0.08),
    bclone.Statistic("resisting", "Steering against a lasting drift", "", "rides drift", "resists drift", 0.08),
    bclone.Statistic("lost_calm", "Runs lost without drift", "share", "crashes less", "crashes more", 0.05),
    bclone.Statistic(
        "lost_adrift", "Runs lost with drift", "share", "loses less to drift", "loses more to drift", 0.05
    ),
]

#: In pixels: an obstacle further away counts as this far, and a pass is close below this.
_FAR, _CLOSE = 100.0, 20.0
#: In frames: the longest tap, how long a drift is new, and how long before an obstacle a dodge is late or early.
_TAP, _NEW, _LATE, _EARLY = 7, 18, 14, 40


@bclone.compiled
def measure(x: Floats, keys: Floats, won: bool, blocks: Floats, drift: Floats) -> tuple[float, ...]:
    """A value for each of `STATISTICS`. A lost run counts up to its last press, as far as a person's is known."""
    end = len(keys) if won else _last_onset(keys)
    presses = held = taps = length = 0
    aside = 0.0
    for frame in range(end):
        aside += abs(x[frame] - START_X)
        if keys[frame]:
            length += 1
        elif length:
            presses, held, taps, length = presses + 1, held + length, taps + (length <= _TAP), 0
    pressing = _ratio(presses * FRAMES_A_SECOND, end), _ratio(held / FRAMES_A_SECOND, presses), _ratio(taps, presses)
    losses = (math.nan, 1.0 - won) if _any(drift) else (1.0 - won, math.nan)
    return (*pressing, _ratio(aside, end), *_passing(x, end, blocks), *_steering(keys, end, drift), *losses)


@bclone.compiled
def _passing(x: Floats, end: int, blocks: Floats) -> tuple[float, float, float, float]:
    passed = close = late = in_line = 0
    room = 0.0
    for index in range(len(blocks)):
        first, left, right = int(blocks[index, 0]), blocks[index, 2], blocks[index, 3]
        beside = int(first + blocks[index, 1]) // 2
        if first >= _EARLY and beside < end:
            gap = max(left - x[beside], x[beside] - right)
            passed, room, close = passed + 1, room + min(gap, _FAR), close + (gap < _CLOSE)
            late += left < x[first - _LATE] < right
            in_line += left < x[first - _EARLY] < right
    return _ratio(room, passed), _ratio(close, passed), _ratio(late, passed), _ratio(in_line, passed)


@bclone.compiled
def _steering(keys: Floats, end: int, drift: Floats) -> tuple[float, float]:
    bracing = resisting = new = lasting = 0.0
    for frame in range(_NEW, end):
        if drift[frame]:
            against = -keys[frame] * math.copysign(1, drift[frame])
            if drift[frame - _NEW] == drift[frame]:
                resisting, lasting = resisting + against, lasting + 1
            else:
                bracing, new = bracing + against, new + 1
    return _ratio(bracing, new), _ratio(resisting, lasting)


@bclone.compiled
def _last_onset(keys: Floats) -> int:
    for frame in range(len(keys) - 1, 0, -1):
        if keys[frame] and not keys[frame - 1]:
            return frame
    return 0


@bclone.compiled
def _any(values: Floats) -> bool:
    for value in values:  # noqa: SIM110
        if value:
            return True
    return False


@bclone.compiled
def _ratio(total: float, count: float) -> float:
    return total / count if count else math.nan
