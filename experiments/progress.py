"""Are a steady gain, a sudden gain and a relapse of simulated patients found, and are steady ones left alone?"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bclone.clinic.progress.changes import Change
from bclone.clinic.progress.following import progress_of
from bclone.clinic.records.visit import Visit
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.patients import DAILY_SHARES, assess, draw_patients

_PATIENTS = 200
_WEAKNESS = 0.6


class _Story(NamedTuple):
    #: The weaker side's true reach at each visit, as a share of the first.
    reaches: Sequence[float]
    #: Whether the change of that reach is the right one. None where nothing at all should be found.
    is_found: Callable[[Change], bool] | None


def _is_gain(change: Change) -> bool:
    beyond_repeats = change.since_first.exceeds_repeats and change.since_first.amount > 0
    return (beyond_repeats or change.trend == "rising") and not change.drop


_STORIES = {
    "gains 50% over six visits": _Story(np.linspace(1, 1.5, 6).tolist(), _is_gain),
    "gains 50% over five, then drops by a third": _Story([1, 1.125, 1.25, 1.375, 1.5, 1], lambda each: bool(each.drop)),
    "gains 70% between two visits": _Story([1, 1.7], _is_gain),
    "steady for two visits": _Story([1] * 2, None),
    "steady for eight visits": _Story([1] * 8, None),
}


def run(setup: Setup) -> Result:
    patients, rows = draw_patients(setup.seed, 1 if setup.quick else _PATIENTS), []
    for index, even in enumerate(setup.each(patients, "following patients")):
        side = ("left", "right")[index % 2]
        for daily in DAILY_SHARES:
            for name, story in _STORIES.items():
                rng = stream(setup.seed, f"{name} {daily}", index)
                days = [even.gaining(side, _WEAKNESS * reach) for reach in story.reaches]
                changes = progress_of([Visit(assess(day, daily, rng), None) for day in days]).changes
                own = next((each.change for each in changes if each.measure.key == f"reach_{side}"), None)
                row: dict[str, Any] = {"simulated patient": index, "daily share": daily, "story": name}
                row["flagged in"] = " ".join(each.measure.key for each in changes)
                row["found"] = bool(own and story.is_found(own)) if story.is_found else bool(changes)
                rows.append(row)
    summary = {}
    for daily in DAILY_SHARES:
        for name, story in _STORIES.items():
            count = sum(row["found"] for row in rows if (row["daily share"], row["story"]) == (daily, name))
            what = "found" if story.is_found else "flagged in anything"
            summary[f"{name}, {daily:.0%} a day (simulated)"] = f"{what} for {count} of {len(patients)}"
    return Result(rows, summary)
