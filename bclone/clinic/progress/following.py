"""A player's progress: every measure over their visits, with what may explain a change besides the player."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.progress.changes import (
    RECENT_VISITS,
    Change,
    Difference,
    allowing_for_levels,
    change_of,
    repeat_spread,
)
from bclone.clinic.progress.imported_sway import series_of
from bclone.clinic.progress.visit_measures import MEASURES, SWAY, Measure, Value, measures_of
from bclone.clinic.records.visit import Visit

_OTHER_LEVELS = "The levels differ between visits, which can itself change the traits of play."


class Course(NamedTuple):
    """One measure over the visits."""

    measure: Measure
    #: One entry for each visit.
    values: list[Value | None]
    #: As of the last visit that measured it. None if only one did.
    change: Change | None
    last_measured: datetime.date | None
    #: What else than the player may explain a change in this measure alone.
    caveats: Sequence[str] = ()

    @property
    def known(self) -> list[Value]:
        return [value for value in self.values if value]

    @property
    def carried_over(self) -> bool:
        """Whether the latest visit left this out."""
        return self.values[-1] is None

    @property
    def dropped(self) -> bool:
        return bool(self.change and self.change.drop)

    @property
    def changed(self) -> bool:
        if (change := self.change) is None:
            return False
        differs = change.since_first.exceeds_repeats or change.since_previous.exceeds_repeats
        return bool(differs or change.drop or change.trend)

    @property
    def telling(self) -> Difference:
        """The difference that a finding states. A drop outranks an earlier rise."""
        change = self.change
        assert change
        if change.drop:
            worse = self.measure.family.better * change.since_previous.amount < 0
            return change.since_previous if worse and change.since_previous.exceeds_repeats else change.drop
        return change.since_first if change.trend or change.since_first.exceeds_repeats else change.since_previous


class Progress(NamedTuple):
    #: Those that measured anything, in order.
    visits: list[Visit]
    courses: list[Course]
    warnings: list[str]

    @property
    def compared(self) -> list[Course]:
        """The measures with a change to state, unless they have not been taken for a long time."""
        return [course for course in self.courses if course.change and any(course.values[-RECENT_VISITS:])]

    @property
    def changes(self) -> list[Course]:
        """Drops come first."""
        return sorted((course for course in self.compared if course.changed), key=lambda course: not course.dropped)

    @property
    def doubts(self) -> list[str]:
        """What else than the player may explain the changes."""
        own = [caveat for course in self.changes for caveat in course.caveats]
        return list(dict.fromkeys([*caveats(self.visits), *own])) if self.changes else []

    @property
    def of_the_latest(self) -> "Progress":
        """Without what the latest visit did not measure."""
        return self._replace(courses=[course for course in self.courses if not course.carried_over])


def progress_of(visits: Sequence[Visit]) -> Progress:
    """Follows visits that are in order of time."""
    series, left_out = _studio_series(visits)
    own_caveats = {}
    for number, imported in enumerate(series_of(visits)):
        # Each device has a family of its own, since its noise is its own.
        family = SWAY._replace(name=imported.source)
        velocities = map(imported.velocity_at, visits)
        measure = Measure(f"imported_sway_{number}", f"Sway, {imported.title}", family)
        series[measure] = [None if each is None else Value(each, "mm/s") for each in velocities]
        own_caveats[measure] = imported.caveats
    places = [place for place in range(len(visits)) if any(values[place] for values in series.values())]
    known = {measure: [value for value in values if value] for measure, values in series.items() if any(values)}
    courses = []
    for measure, values in known.items():
        spread = repeat_spread(measure.family, [known[each] for each in known if each.family == measure.family])
        at_each_visit = [series[measure][place] for place in places]
        *_, last = (visit for visit, value in zip(visits, series[measure], strict=True) if value)
        change = change_of(values, measure.family, spread)
        doubts = [_OTHER_LEVELS] if any(value.level_effect for value in values) else own_caveats.get(measure, ())
        courses.append(Course(measure, at_each_visit, change, last.record.conditions.date, doubts))
    kept = [visits[place] for place in places]
    warnings = [*left_out, *caveats(kept)]
    if kept and kept[-1] is not visits[-1]:
        warnings.insert(0, "The most recent visit has measured nothing, so an earlier one counts as the latest.")
    return Progress(kept, courses, warnings)


def _studio_series(visits: Sequence[Visit]) -> tuple[dict[Measure, list[Value | None]], list[str]]:
    """Each measure at each visit, and a sentence for each reason why some visits do not count."""
    measured = [measures_of(visit) for visit in visits]
    postures = [visit.record.seated for visit, values in zip(visits, measured, strict=True) if values]
    left_out = []
    if len(set(postures)) > 1:
        measured = [
            values if visit.record.seated == postures[-1] else {}
            for visit, values in zip(visits, measured, strict=True)
        ]
        posture = "sat" if postures[-1] else "stood"
        left_out.append(f"Sitting and standing are not compared, so only visits at which the player {posture} count.")
    played = [
        visit
        for visit, values in zip(visits, measured, strict=True)
        if any(MEASURES[key].family.from_play for key in values)
    ]
    alike = [not played or _device(visit) == _device(played[-1]) for visit in visits]
    series = {
        measure: [
            values.get(key) if same or not measure.family.from_play else None
            for values, same in zip(measured, alike, strict=True)
        ]
        for key, measure in MEASURES.items()
    }
    on_other_levels = False
    for measure, values in series.items():
        known = [value for value in values if value]
        on_other_levels |= len({value.levels for value in known}) > 1
        series[measure] = [
            allowing_for_levels(value, known[-1], measure.family)
            if value and value.levels == known[-1].levels
            else None
            for value in values
        ]
    if on_other_levels:
        left_out.append(
            "Traits of play are compared only between visits with the same levels as the latest, "
            "or between visits with more than a dozen levels each."
        )
    if any(_device(visit) != _device(played[-1]) for visit in played):
        device = DEVICE_NAMES[played[-1].record.conditions.device]
        left_out.append(f"Play is compared only between visits with the latest device ({device}).")
    return series, left_out


def _device(visit: Visit) -> tuple[str, bool]:
    """The device, and whether its play is measured in mm."""
    return visit.record.conditions.device, bool(visit.record.conditions.tilt_scale_mm)


def caveats(visits: Sequence[Visit]) -> list[str]:
    """What else than the player may explain a change."""
    found = []
    supports = dict.fromkeys(visit.record.conditions.support for visit in visits)
    if len(supports) > 1:
        found.append(
            f"The support differs between visits ({', '.join(supports)}), which can itself change every value."
        )
    if len({visit.record.feet for visit in visits} - {None}) > 1:
        found.append("The place of the feet differs between visits, which can itself change reach and sway.")
    if len({visit.training_scale_mm for visit in visits if visit.difficulty} - {None}) > 1:
        found.append("Training used different tilt scales, which can itself change the difficulty that is mastered.")
    return found
