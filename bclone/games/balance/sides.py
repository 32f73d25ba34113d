"""A weaker side that shows in play. A cautious player hides theirs, so play never says that the sides are even."""

from collections.abc import Sequence
from statistics import mean

from bclone.core.contract.parts.measuring import Measured
from bclone.games.balance.leans import FULL_TILT, furthest, half_seconds, scale_of
from bclone.games.balance.tilt_scale import by_side
from bclone.physics.balance.level_files import MEASURING_LEVELS, is_built_in
from bclone.physics.balance.recordings import TILT, level_of
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

_WEAKER_RATIO = 0.75
# The ball is being driven forward or back while the lean that way is above this share of its usual size.
_DRIVING_SHARE = 0.6
_LEAST_HALF_SECONDS = 3


def is_measuring(trace: Trace) -> bool:
    """Whether the run is on a measuring level. A user's own level of the same name is not one."""
    try:
        level = level_of(trace)
    except InputError:
        return False
    return level.name in MEASURING_LEVELS and is_built_in(level)


def measure_sides(runs: Sequence[Trace]) -> Measured:
    """Names left or right if every won run on the measuring levels leaned clearly less that way.

    Both levels are needed, since one alone cannot tell a side from its place in the run.
    """
    usable = [
        run
        for run in runs
        if is_measuring(run) and run.meta.get("outcome", "won") == "won" and all(name in run.columns for name in TILT)
    ]
    if len({level_of(run).name for run in usable}) < len(MEASURING_LEVELS):
        return Measured()
    for side, other in (("left", "right"), ("right", "left")):
        ratios = [_ratio(run, side, other) for run in usable]
        if max(ratios) < _WEAKER_RATIO:
            less = f"about {1 - mean(ratios):.0%} less to the {side} than to the {other}"
            return Measured([f"On the measuring levels the player leaned {less}."], [side])
    return Measured()


def _ratio(run: Trace, side: str, other: str) -> float:
    """The lean to one side over that to the other, or 1 if the run cannot show that it is smaller."""
    lean, tilt = half_seconds(run)
    if len(lean) < _LEAST_HALF_SECONDS or furthest(tilt, side) > FULL_TILT:
        return 1.0
    # A straight channel asks for no lean across it, so it shows where the player rests. A bias is then no weakness.
    forward = lean[lean[:, 1] > _DRIVING_SHARE * furthest(lean, "forward"), 0]
    back = lean[-lean[:, 1] > _DRIVING_SHARE * furthest(lean, "back"), 0]
    if min(len(forward), len(back)) < _LEAST_HALF_SECONDS:
        return 1.0
    from_rest = lean - ((forward.mean() + back.mean()) / 2, 0)
    # A smaller scale on one side itself asks for less lean there.
    scale = by_side(scale_of(run) or (1.0, 1.0))
    expected = furthest(from_rest, other) * min(scale[side] / scale[other], 1.0)
    return furthest(from_rest, side) / expected if expected else 1.0
