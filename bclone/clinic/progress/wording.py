"""Changes in words, the same on every page and in the lines for the notes."""

from bclone.clinic.progress.changes import Difference
from bclone.clinic.progress.following import Course, Progress

NO_CHANGE = "No change beyond what repeats differ by"


def summary(progress: Progress) -> str:
    if progress.changes:
        return "; ".join(f"{course.measure.label}: {finding(course)}" for course in progress.changes)
    return NO_CHANGE if progress.compared else "Nothing has been measured twice yet"


def with_doubts(progress: Progress) -> str:
    """The summary as sentences, with whatever else may explain it."""
    return " ".join([f"{summary(progress)}.", *progress.doubts])


def finding(course: Course) -> str:
    """The most pressing thing to say of a measure that has changed."""
    change, telling, unit = course.change, course.telling, course.known[-1].unit
    assert change
    if telling is change.drop:
        found = f"{_moved(telling, unit)} from the recent best"
    elif telling is change.since_previous:
        found = f"{_moved(telling, unit)} since the {_previous(course)}"
    elif change.trend:
        found = f"{change.trend}, by {_size(telling, unit)} since the {_first(course)}"
    else:
        found = f"{_moved(telling, unit)} since the {_first(course)}"
    return f"{found}, as of {course.last_measured or 'its last test'}" if course.carried_over else found


def signed(difference: Difference, unit: str) -> str:
    """As in "+28 mm (+62%)"."""
    amount, percent = _as_shown(difference, unit)
    found = f"{_sign(amount)}{_with_unit(abs(amount), unit)}"
    return found if percent is None else f"{found} ({_sign(percent)}{abs(percent)}%)"


def number_in(value: float, unit: str) -> str:
    """With as many decimals as the unit can back."""
    decimals = _decimals(unit)
    return f"{_rounded(value, unit):.{decimals}f}".replace("-", "−")


def _moved(difference: Difference, unit: str) -> str:
    return f"{'up' if difference.amount > 0 else 'down'} {_size(difference, unit)}"


def _size(difference: Difference, unit: str) -> str:
    amount, percent = _as_shown(difference, unit)
    found = _with_unit(abs(amount), unit)
    return found if percent is None else f"{found} ({abs(percent)}%)"


def _as_shown(difference: Difference, unit: str) -> tuple[float, int | None]:
    """The amount and the percentage from the rounded values, so that a reader's own sums agree."""
    earlier, latest = _rounded(difference.earlier, unit), _rounded(difference.latest, unit)
    return latest - earlier, round(100 * (latest / earlier - 1)) if difference.relative and earlier else None


def _sign(value: float) -> str:
    return "+" if value > 0 else "−" if value < 0 else ""


def _first(course: Course) -> str:
    return "first visit" if course.values[0] else "first visit that measured it"


def _previous(course: Course) -> str:
    *_, previous, latest = (place for place, value in enumerate(course.values) if value)
    return "previous visit" if previous == latest - 1 and not course.carried_over else "test before"


def _with_unit(amount: float, unit: str) -> str:
    if unit in ("%", "of 100"):
        return "1 point" if round(amount) == 1 else f"{amount:.0f} points"
    return f"{number_in(amount, unit)} {unit}"


def _decimals(unit: str) -> int:
    return {"mm/s": 1, "mm of sway": 1, "% of full tilt": 1, "m/s": 2, "cells/s": 2, "s": 2}.get(unit, 0)


def _rounded(value: float, unit: str) -> float:
    return round(value, _decimals(unit)) + 0.0
