"""Names of periods and of files, in order of time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from bclone.traces.errors import InputError

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR = r"((?:19|20)\d\d)"
#: How a date may look, and what its fields may then mean. A hyphen stands for any separator.
_DATES = {
    rf"{_YEAR}-(\d\d?)-(\d\d?)": ["%Y %m %d"],
    rf"(\d\d?)-(\d\d?)-{_YEAR}": ["%d %m %Y", "%m %d %Y"],
    rf"{_YEAR}-?{_MONTH}-?(\d\d?)": ["%Y %b %d"],
    rf"(\d\d?)-?{_MONTH}-?{_YEAR}": ["%d %b %Y"],
    rf"{_MONTH}-?(\d\d?)-{_YEAR}": ["%b %d %Y"],
    rf"{_YEAR}(0\d|1[012])(\d\d)": ["%Y %m %d"],
    rf"(\d\d)(\d\d){_YEAR}": ["%d %m %Y", "%m %d %Y"],
    r"(\d\d?)-(\d\d?)-(\d\d)(?!-\d)": ["%d %m %y", "%m %d %y", "%y %m %d"],
    r"^(\d\d)-(\d\d)$": ["%d %m", "%m %d"],
}
_HALF_A_YEAR = timedelta(days=183)
_NUMBER = r"(?:(?<!\w)-)?\d+(?:\.\d+)?"


def in_order(labels: Sequence[str]) -> list[str]:
    """Sort dates, numbers and numbered names. Any other labels stay as they are."""
    labels = list(labels)
    if len({re.sub(_NUMBER, "0", label) for label in labels}) == 1:
        labels.sort(key=lambda label: [float(number) for number in re.findall(_NUMBER, label)])
    return [labels[index] for index in date_order(labels)]


def date_order(names: Sequence[str]) -> list[int]:
    """Give the names' indices by the dates in them, or as they are unless all hold one. Ask if the order is unclear."""
    plain = [re.sub(r"[-_./, ]+", "-", name.lower()) for name in names]
    for pattern, meanings in _DATES.items():
        fields = [" ".join(found.groups()) for name in plain if (found := re.search(rf"(?<!\d){pattern}(?!\d)", name))]
        if not names or len(fields) < len(names):
            continue
        orders = []
        for meaning in meanings:
            with suppress(ValueError):
                orders += _orders(fields, meaning)
        if other := next((order for order in orders if order != orders[0]), None):
            first, second = next((names[a], names[b]) for a, b in zip(orders[0], other, strict=True) if a != b)
            raise InputError(
                f"which came first, '{first}' or '{second}'? Their dates can be read in more than one way. "
                "Write them as year-month-day, such as 2026-09-28."
            )
        if orders:
            return orders[0]
    return list(range(len(names)))


def _orders(fields: list[str], meaning: str) -> list[list[int]]:
    """One order, or two if a year that is not given may have turned."""
    dated = "%y" in meaning.lower()
    if not dated:
        fields = [f"{each} 2000" for each in fields]
        meaning += " %Y"
    dates = [datetime.strptime(each, meaning) for each in fields]
    order = sorted(range(len(dates)), key=dates.__getitem__)
    return [order] if dated or max(dates) - min(dates) < _HALF_A_YEAR else [order, order[::-1]]
