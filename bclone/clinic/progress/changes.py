"""Has one measure changed by more than its repeats differ? docs/trust.md gives the method."""

import math
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Literal, NamedTuple

import numpy as np

from bclone.clinic.progress.visit_measures import Family, Value

#: A drop counts from the best of this many earlier visits.
RECENT_VISITS = 5
_LEAST_VISITS_FOR_A_TREND = 4
# In standard errors. They are strict because a visit makes about twenty comparisons, and least so for a drop.
_ERRORS_FOR_A_DIFFERENCE, _ERRORS_FOR_A_TREND, _ERRORS_FOR_A_DROP = 3.0, 2.8, 2.6
# The usual spread counts as much as this many repeats of the player's own.
_USUAL_SPREAD_WEIGHT = 20
# In usual spreads. One real leap must not hide the changes after it.
_LARGEST_SCATTER = 3
_ERRORS_IN_AN_INTERVAL = 2 * 1.645


class Difference(NamedTuple):
    """From an earlier value to the latest."""

    earlier: float
    latest: float
    exceeds_repeats: bool
    #: Whether it means anything as a percentage.
    relative: bool

    @property
    def amount(self) -> float:
        return self.latest - self.earlier


class Change(NamedTuple):
    since_first: Difference
    since_previous: Difference
    #: From the recent best, if the latest value is worse by more than repeats differ.
    drop: Difference | None
    trend: Literal["rising", "falling"] | None
    #: A value between these does not differ from the first by more than repeats do.
    band: tuple[float, float]


def repeat_spread(family: Family, series: Iterable[Sequence[Value]]) -> float:
    """The standard deviation between repeats. The usual one gives way to the player's own as visits add up.

    Their own is how far each visit lies from the mean of its two neighbours (Gasser et al. 1986), so that recovery
    and decline are not taken for noise. The latest value is left out, or it would widen its own allowance.
    """
    variances = [family.spread**2] * _USUAL_SPREAD_WEIGHT
    for values in series:
        levels = np.array([_level(each, family) for each in values[:-1]])
        scatter = np.diff(levels, 2) ** 2 / 6
        unexplained = scatter - [_error_variance(each, family) for each in values[1:-2]]
        variances += unexplained.clip(0, (_LARGEST_SCATTER * family.spread) ** 2).tolist()
    return math.sqrt(mean(variances))


def change_of(values: Sequence[Value], family: Family, spread: float) -> Change | None:
    """Judges the last of the values, which are in order of time. A single one has no change."""
    if len(values) < 2:
        return None
    *earlier, latest = values

    def allowance(other: Value) -> float:
        return _ERRORS_FOR_A_DIFFERENCE * math.sqrt(
            2 * spread**2 + _error_variance(other, family) + _error_variance(latest, family)
        )

    def since(other: Value) -> Difference:
        large = abs(latest.value - other.value) >= family.least_change
        exceeds = abs(_level(latest, family) - _level(other, family)) > allowance(other)
        relative = family.relative and other.value >= family.least_change
        return Difference(other.value, latest.value, exceeds and large, relative)

    since_first, since_previous = since(earlier[0]), since(earlier[-1])
    from_best = since(max(earlier[-RECENT_VISITS:], key=lambda each: family.better * each.value))
    worse = family.better * from_best.amount <= -family.least_change
    dropped = worse and _has_dropped(values, family, spread)
    if dropped and from_best == since_previous:
        since_previous = since_previous._replace(exceeds_repeats=True)
    slope = _clear_slope(values, family, spread)
    trending = slope * since_first.amount > 0 and abs(since_first.amount) >= family.least_change
    low, high = (_value(_level(earlier[0], family) + sign * allowance(earlier[0]), family) for sign in (-1, 1))
    return Change(
        since_first,
        since_previous,
        from_best if dropped else None,
        ("rising" if slope > 0 else "falling") if trending else None,
        (min(low, earlier[0].value - family.least_change), max(high, earlier[0].value + family.least_change)),
    )


def allowing_for_levels(value: Value, latest: Value, family: Family) -> Value:
    """Probes differ from visit to visit. What that does to the reference player counts as doubt about this value."""
    if value.levels or value.reference is None or latest.reference is None:
        return value
    then, now = (_level(Value(reference, value.unit), family) for reference in (value.reference, latest.reference))
    return value._replace(level_effect=abs(now - then))


def _has_dropped(values: Sequence[Value], family: Family, spread: float) -> bool:
    """Whether the last value is a drop, or there was one lately and less than half of it has been made up since."""
    goodness = [family.better * _level(each, family) for each in values]
    for place in range(max(len(values) - RECENT_VISITS, 1), len(values)):
        first = max(place - RECENT_VISITS, 0)
        errors = math.sqrt(2 * spread**2 + sum(_error_variance(each, family) for each in values[place - 1 : place + 1]))
        sudden = goodness[place - 1] - goodness[place] > _ERRORS_FOR_A_DIFFERENCE * errors
        if sudden or _is_below_recent_course(values[first : place + 1], family, spread):
            half_way = (max(goodness[first:place]) + goodness[place]) / 2
            if max(goodness[place:]) <= max(half_way, goodness[place]):
                return True
    return False


def _is_below_recent_course(values: Sequence[Value], family: Family, spread: float) -> bool:
    """Whether the last value is clearly worse than the better end of a straight line through the others.

    The best single visit would be a poorer reference, since it is partly luck.
    """
    goodness = family.better * np.array([_level(each, family) for each in values])
    variances = np.array([spread**2 + _error_variance(each, family) for each in values])
    count = len(values) - 1
    centred = np.arange(count) - (count - 1) / 2
    to_the_last = centred * centred[-1] / (centred @ centred) if count > 1 else centred
    contrasts = [np.append(1 / count + end * to_the_last, -1) for end in (-1, 1)]
    return any(each @ goodness > _ERRORS_FOR_A_DROP * math.sqrt(each**2 @ variances) for each in contrasts)


def _clear_slope(values: Sequence[Value], family: Family, spread: float) -> float:
    """The least-squares slope over the visits, or 0 if chance could give it, or the latest visit alone does."""
    if len(values) < _LEAST_VISITS_FOR_A_TREND:
        return 0.0
    levels = np.array([_level(each, family) for each in values])
    variances = np.array([spread**2 + _error_variance(each, family) for each in values])
    centred = np.arange(len(values)) - (len(values) - 1) / 2
    slope = float(centred @ levels / (centred @ centred))
    error = math.sqrt(centred**2 @ variances) / (centred @ centred)
    # A leap is no trend, so the visits before the latest must have come part of the way.
    one_leap = (levels[-1] - levels[-2]) * slope > 0.75 * (levels[-1] - levels[0]) * slope
    return slope if abs(slope) > _ERRORS_FOR_A_TREND * error and not one_leap else 0.0


def _level(value: Value, family: Family) -> float:
    """The value on the scale of the test. One of 0 has no logarithm, so it counts as a small one."""
    return math.log(max(value.value, family.least_change / 5)) if family.relative else value.value


def _value(level: float, family: Family) -> float:
    return math.exp(min(level, 50)) if family.relative else level


def _error_variance(value: Value, family: Family) -> float:
    """The doubt of a fitted value, on the scale of the test."""
    low, high = value.interval or (0.0, 0.0)
    slope = 1 / math.exp(_level(value, family)) if family.relative else 1.0
    return float((slope * (high - low) / _ERRORS_IN_AN_INTERVAL) ** 2) + value.level_effect**2
