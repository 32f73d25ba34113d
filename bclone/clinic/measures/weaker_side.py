"""The reach test decides the weaker side. Healthy people lean further forward than back, so that is no finding."""

from collections.abc import Mapping

#: The standard deviation of the logarithm of a reach between repeats. It is a guess: no published figure was found.
REACH_REPEAT_SPREAD = 0.08
#: Sway alone moves a short reach by this much, whatever share of it that is.
LEAST_REACH_DIFFERENCE_MM = 5.0
#: The share by which the shorter side must fall short. Under that guess, equal sides do so in 1 test of 14.
ALLOWANCE = 0.185


def weaker_side(reach_mm: Mapping[str, float]) -> str | None:
    """Left or right, if both were tested and they differ by more than repeats do."""
    if "left" not in reach_mm or "right" not in reach_mm:
        return None
    side, other = sorted(("left", "right"), key=reach_mm.__getitem__)
    shortfall = reach_mm[other] - reach_mm[side]
    return side if shortfall > max(ALLOWANCE * reach_mm[other], LEAST_REACH_DIFFERENCE_MM) else None
