"""Applying a prescription to a player's newest reach."""

from collections.abc import Iterator
from contextlib import suppress

from bclone.clinic.measures.limits_of_stability import TARGETS, Direction
from bclone.clinic.measures.prescribed import LEAST_LEAN_MM, Applied, Prescribed, Reach
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, visits_in
from bclone.traces.errors import InputError


def newest_reaches(visit: VisitFolder) -> dict[Direction, Reach]:
    """Each direction's, from this visit or the last before it that tested it in the same posture."""
    records = list(_records_so_far(visit))
    found = {direction: next(filter(None, (each.reach(direction) for each in records)), None) for direction in TARGETS}
    return {direction: reach for direction, reach in found.items() if reach}


def _records_so_far(visit: VisitFolder) -> Iterator[VisitRecord]:
    """In the same posture, with the latest first."""
    seated = visit.record.seated
    for folder in reversed(visits_in(visit.path.parent)):
        with suppress(InputError):  # The player's page names a damaged file.
            if folder.path.name <= visit.path.name and folder.record.seated == seated:
                yield folder.record


def doubts_about(applied: Applied, visit: VisitFolder) -> Iterator[str]:
    """Why its millimetres may not be the share of what the player can do today."""
    records, today = list(_records_so_far(visit)), visit.record.conditions.support
    for direction, reach in applied.outdated_by(newest_reaches(visit)).items():
        yield (
            f"The {direction} reach is now {reach.mm:.0f} mm, but this session keeps its lean of "
            f"{applied.leans_mm[direction]} mm. To follow the new reach, end it and start another."
        )
    tests = (next((each for each in records if each.reach(direction)), visit.record) for direction in applied.reaches)
    for support in sorted({each.conditions.support for each in tests} - {today}):
        if "not noted" not in (support, today):
            yield f"The support was “{support}” in the reach test, and is “{today}” today. Test the reach again."


def obstacle_to_prescribing(visit: VisitFolder) -> str | None:
    """What has to be done before anything can be prescribed in this visit."""
    if visit.record.conditions.device != "board":
        return "A prescription is in mm of lean, so it needs a visit on the balance board."
    if not newest_reaches(visit):
        return "A prescription is a share of the measured reach. Do the step Reach first."
    if visit.record.rest_mm is None:
        return "A prescribed lean counts from where the player rests today. Do the step Stand still first."
    return None


def applied_in(visit: VisitFolder, prescribed: Prescribed | None) -> Applied | None:
    if prescribed is None:
        return None
    if obstacle := obstacle_to_prescribing(visit):
        raise InputError(obstacle)
    reaches = newest_reaches(visit)
    if untested := next((each for each in prescribed.directions if each not in reaches), None):
        raise InputError(f"the {untested} reach has not been measured. Test it in the step Reach, or leave it out.")
    applied = Applied(prescribed=prescribed, reaches={each: reaches[each] for each in prescribed.directions})
    for direction, mm in applied.leans_mm.items():
        if mm < LEAST_LEAN_MM:
            raise InputError(
                f"{prescribed.reach_percent}% of the {direction} reach is only {mm} mm, which sway alone would make. "
                f"Ask for {LEAST_LEAN_MM} mm or more, or test that reach again."
            )
    return applied
