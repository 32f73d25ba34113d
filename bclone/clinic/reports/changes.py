"""Has the player changed? The latest visit is compared with the first few, which show the day-to-day variation."""

import math
from collections.abc import Sequence
from statistics import mean, variance
from typing import Literal, NamedTuple

import scipy

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.visit_measures import HELD, MEASURES, REACH_IN_PLAY, Family, Measure, Value, measures_of

LEAST_BASELINE, MOST_BASELINE = 3, 4

# The chance of calling an unchanged player changed: in anything, and at most in one measure.
_FALSE_ALARMS, _MOST_FOR_A_MEASURE = 0.05, 0.015
_ERRORS_IN_AN_INTERVAL = 2 * 1.645
# A test that gives 0 has measured something, and 0 has no logarithm.
_LEAST_TESTED = 1.0
# A few visits can agree closely by luck, and nobody repeats better than this: a share, and mm or % of tilt.
_LEAST_RELATIVE_SPREAD, _LEAST_SPREAD = 0.02, 1.0

# "No change" would mislead where even a doubling, or a shift across a third of the reach, could hide.
_WIDEST_RELATIVE_MARGIN, _WIDEST_MARGIN = math.log(2), 30.0


class Trend(NamedTuple):
    measure: Measure
    #: One entry for each compared visit.
    values: list[Value | None]
    finding: Literal[
        "higher", "lower", "no clear change", "too uncertain", "at full tilt", "too few visits", "not measured"
    ]
    baseline: float | None = None
    #: A latest value within these is no change.
    band: tuple[float, float] | None = None

    @property
    def changed(self) -> bool:
        return self.finding in ("higher", "lower")

    @property
    def latest(self) -> Value:
        """The value that the finding is about."""
        return next(value for value in reversed(self.values) if value)

    @property
    def carried_over(self) -> bool:
        """The latest visit did not measure this, so the finding is that of the last visit that did."""
        return self.values[-1] is None


class Progress(NamedTuple):
    #: Those on the latest visit's device, in order.
    visits: list[Visit]
    trends: list[Trend]
    warnings: list[str]

    @property
    def changes(self) -> list[Trend]:
        return [trend for trend in self.trends if trend.changed]

    @property
    def judged(self) -> bool:
        return any(trend.changed or trend.finding == "no clear change" for trend in self.trends)

    @property
    def unmeasured(self) -> list[str]:
        """The measures with a finding that the latest visit left out. A whole family goes by its name."""
        left_out = [each for each in self.trends if each.carried_over and each.finding != "not measured"]
        present = {each.measure.family for each in self.trends if not each.carried_over}
        measures = [each.measure for each in left_out]
        return list(dict.fromkeys(m.label.lower() if m.family in present else m.family.name for m in measures))

    @property
    def summary(self) -> str:
        found = "; ".join(f"{trend.measure.label}: {trend.finding}" for trend in self.changes)
        found = found or ("No clear change" if self.judged else "Too few visits to tell")
        return f"{found}. Not measured at the latest visit: {'; '.join(self.unmeasured)}" if self.unmeasured else found


class _Point(NamedTuple):
    """On the scale of the test, which is the logarithm for a relative measure."""

    level: float
    error_variance: float


def progress_of(visits: Sequence[Visit]) -> Progress:
    """`visits` are in order of time. Those that measured nothing do not count, and neither does imported sway."""
    visits = [visit for visit in visits if visit.record.conditions.device != "files"]
    measured = [(visit, values) for visit in visits if (values := measures_of(visit))]
    alike = [pair for pair in measured if _kind(pair[0]) == _kind(measured[-1][0])]
    days: dict[object, tuple[Visit, dict[str, Value]]] = {}
    for index, (visit, values) in enumerate(alike):
        day = visit.record.conditions.date or index
        days[day] = visit, (days[day][1] if day in days else {}) | values
    kept = list(days.values())
    series = {measure: [values.get(key) for _, values in kept] for key, measure in MEASURES.items()}
    series = {measure: values for measure, values in series.items() if any(values)}
    if any(measure.family == HELD for measure in series):
        series = {measure: values for measure, values in series.items() if measure.family != REACH_IN_PLAY}
    earlier = {measure: [value for value in values if value][:-1][:MOST_BASELINE] for measure, values in series.items()}
    baselines = {
        measure: [point for value in values if (point := _point(value, measure.family))]
        for measure, values in earlier.items()
    }
    trends = [_trend(measure, values, baselines) for measure, values in series.items()]
    compared = [visit for visit, _ in kept]
    warnings = _left_out(compared, len(measured) - len(alike)) + caveats(compared)
    if len(kept) < len(alike):
        warnings.append("Visits on the same day count as one, with the later values.")
    if measured and measured[-1][0] is not visits[-1]:
        warnings.insert(
            0, "The most recent visit has no measurement or usable clone, so an earlier one counts as the latest."
        )
    return Progress(compared, trends, warnings)


def _kind(visit: Visit) -> tuple[str, bool]:
    """The device, and whether the values are in mm."""
    return visit.record.conditions.device, bool(visit.record.conditions.tilt_scale_mm or visit.record.assessed)


def _point(value: Value, family: Family) -> _Point | None:
    if family.relative and value.interval is None:
        return _Point(math.log(max(value.value, _LEAST_TESTED)), 0.0)
    if family.relative and value.value <= 0:
        return None
    low, high = value.interval or (0.0, 0.0)
    error = (high - low) / _ERRORS_IN_AN_INTERVAL
    return (
        _Point(math.log(value.value), (error / value.value) ** 2) if family.relative else _Point(value.value, error**2)
    )


def _trend(measure: Measure, values: list[Value | None], baselines: dict[Measure, list[_Point]]) -> Trend:
    *earlier, last = (value for value in values if value)
    family, baseline, latest = measure.family, baselines[measure], _point(last, measure.family)
    if latest is None or len(baseline) < LEAST_BASELINE:
        return Trend(measure, values, "too few visits" if latest and values[-1] else "not measured")
    daily, freedom = _daily_variance([b for m, b in baselines.items() if m.family == family and len(b) > 1], family)
    weights = sum(each.family.weight for each, points in baselines.items() if len(points) >= LEAST_BASELINE)
    false_alarms = min(_FALSE_ALARMS * family.weight / weights, _MOST_FOR_A_MEASURE)
    centre, count = mean(point.level for point in baseline), len(baseline)
    doubt = daily + latest.error_variance + (daily + mean(point.error_variance for point in baseline)) / count
    margin = float(scipy.special.stdtrit(freedom, 1 - false_alarms / 2)) * math.sqrt(doubt)
    levels = (centre - margin, centre, centre + margin)
    low, middle, high = (math.exp(min(level, 50)) if family.relative else level for level in levels)
    # A lower bound can show neither a fall to it nor a rise from it.
    hides_a_rise = 2 * sum(value.at_least for value in earlier[:MOST_BASELINE]) >= count
    if (last.at_least and latest.level <= centre + margin) or (hides_a_rise and latest.level >= centre - margin):
        return Trend(measure, values, "at full tilt", middle)
    if abs(latest.level - centre) <= margin > (_WIDEST_RELATIVE_MARGIN if family.relative else _WIDEST_MARGIN):
        return Trend(measure, values, "too uncertain", middle)
    if abs(latest.level - centre) <= margin:
        return Trend(measure, values, "no clear change", middle, (low, high))
    return Trend(measure, values, "higher" if latest.level > centre else "lower", middle, (low, high))


def _daily_variance(baselines: list[list[_Point]], family: Family) -> tuple[float, int]:
    """The family's spread between visits, less what the fits' own errors explain; and its degrees of freedom."""
    freedom = sum(len(points) - 1 for points in baselines)
    excess = sum(
        (len(points) - 1) * max(variance(p.level for p in points) - mean(p.error_variance for p in points), 0.0)
        for points in baselines
    )
    return max(excess / freedom, (_LEAST_RELATIVE_SPREAD if family.relative else _LEAST_SPREAD) ** 2), freedom


def _left_out(visits: Sequence[Visit], count: int) -> list[str]:
    if not count:
        return []
    return [
        f"{count} visit{'s are' if count > 1 else ' is'} left out: only those with the latest visit's "
        f"device ({DEVICE_NAMES[visits[-1].record.conditions.device]}) are compared."
    ]


def caveats(visits: Sequence[Visit]) -> list[str]:
    """What else than the player may explain a change."""
    conditions = [visit.record.conditions for visit in visits]
    found = []
    if len({each.tilt_scale_mm for each in conditions} - {None}) > 1:
        found.append("The tilt scale differs between visits. Values in mm allow for that, but the game felt different.")
    if len({visit.training_scale_mm for visit in visits if visit.difficulty} - {None}) > 1:
        found.append("Training used different tilt scales, which can itself change the difficulty that is mastered.")
    if len(supports := dict.fromkeys(each.support for each in conditions)) > 1:
        found.append(
            f"The support differs between visits ({', '.join(supports)}), which can itself change every value."
        )
    return found
