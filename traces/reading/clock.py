"""A table's time: its unit, its order, and where one recording ends and the next begins."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.traces.reading.bursts import burst_step, evened
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.units import UNITS, unit_question
from bclone.traces.trace import Floats

# Rows of a game or a board come from 5,000 times a second to just over once. A step of 1 is a frame number.
_SHORTEST_STEP, _LONGEST_STEP = 1.99e-4, 0.9
_FEW_ROWS, _LONGEST_STEP_BY_HAND = 30, 2.0
_DAY_SECONDS = 86_400
_GAP_SECONDS, _GAP_STEPS = 0.5, 10
_JITTER_STEPS = 3
_MOST_RECORDINGS = 5000
_RATE = Question(
    "rate",
    "How many rows were recorded each second?",
    [Answer(f"{rate} a second", {"rate": rate}) for rate in (100, 50, 200, 500, 1000)],
    number="rate",
)


class Stretch(NamedTuple):
    """One recording: its rows of the table, and their times in seconds, rising."""

    rows: Rows
    t: Floats


def seconds(table: Table, columns: Columns, settings: ImportSettings, trust: bool) -> Floats:
    """The time of every row. With `trust`, a time without a unit is in seconds, however odd its steps."""
    if settings.rate:
        table.how["t"] = f"{settings.rate:g} rows a second, as given"
        return np.arange(len(table.values)) / settings.rate
    if not columns.named("t"):
        return _by_the_stated_rate(table, columns)
    stamps, label = columns.numbers("t"), columns.unit("t", "t")
    if (midnights := np.abs(np.diff(stamps, prepend=np.nan) + _DAY_SECONDS) < 2).any():
        stamps = stamps + _DAY_SECONDS * midnights.cumsum()
    known = stamps[np.abs(stamps) < 1e100]
    steps = np.abs(np.diff(known[:100_000]))
    if not steps.any():
        return stamps
    # A coarse clock repeats its stamps, and the rows come faster than it ticks.
    step = float(np.median(steps[steps > 0]) * np.mean(steps > 0))
    if step * UNITS["t"][label or "s"] < _SHORTEST_STEP:
        step = burst_step(known[:100_000]) or step
    longest = _LONGEST_STEP if len(known) > _FEW_ROWS else _LONGEST_STEP_BY_HAND
    unit = label or "s"
    # A maker's plate may be faster than any game, but not slower.
    shortest = 0 if "t" in table.layout.units else _SHORTEST_STEP
    if not (settings.unit_of("t") or trust or shortest <= step * UNITS["t"][unit] <= longest):
        unit = _guess_unit(table, float(known[0]), step)
        said = f"is labelled {label}" if label else "has no unit"
        table.warnings.append(
            f"The time {said}, and its steps of {step:g} only make sense in {unit}. If not, give --units t=UNIT."
        )
    table.how["t"] += f", in {unit}"
    rate, stated = 1 / (step * UNITS["t"][unit]), float(table.stated.get("rate", 0))
    if stated and not 0.9 < rate / stated < 1.1:
        table.warnings.append(
            f"The header says {stated:g} samples a second, and the time column, which was used, has {rate:.4g}. "
            f"If the header is right, give --rate {stated:g}."
        )
    # A calendar's time means nothing to a run, and wastes the digits that it needs.
    start = known[0] if abs(known[0]) * UNITS["t"][unit] > 20_000 and not trust else 0.0
    return stamps if unit == "s" and not start else (stamps - start) * UNITS["t"][unit]


def _by_the_stated_rate(table: Table, columns: Columns) -> Floats:
    if not 1 / _LONGEST_STEP < (rate := float(table.stated.get("rate", 0))) < 1e6:
        raise table.unclear('no column is named as the time. If one is the time, name it as in --columns "t=1".', _RATE)
    table.how["t"] = f"{rate:g} rows a second, as the file says"
    by_name = {column.name.replace("_", ""): table.values[:, column.index] for column in columns.all}
    if table.layout.frames and all(name in by_name for name in table.layout.frames):
        frame, within = (by_name[name] for name in table.layout.frames)
        samples = frame * (np.nanmax(within, initial=0) + 1) + within
        return (samples - np.nanmin(samples, initial=np.inf)) / rate
    return np.arange(len(table.values)) / rate


def without_bursts(table: Table, t: Floats) -> Floats:
    if (even := evened(t)) is None:
        return t
    table.warnings.append(
        f"The time stamps come in bursts, so the rows were spread evenly, {1 / mean_step(even):.4g} a second."
    )
    return even


def mean_step(t: Floats) -> float:
    """In seconds, leaving out gaps and restarts."""
    steps = np.diff(t)
    steps = steps[(steps >= 0) & (steps <= _LONGEST_STEP_BY_HAND)]
    return float(steps.mean()) if steps.any() else _LONGEST_STEP


def _guess_unit(table: Table, first: float, step: float) -> str:
    fitting = [unit for unit in ("s", "ms", "us", "ns", "days") if 0.002 <= step * UNITS["t"][unit] <= 0.5]
    # As a calendar's time, the first stamp lies between the years 2000 and 2100.
    dated = [unit for unit in UNITS["t"] if 9e8 < first * UNITS["t"][unit] < 6.4e9 and unit != "min"]
    stated = [unit for unit in UNITS["t"] if 0.9 < step * UNITS["t"][unit] * float(table.stated.get("rate", 0)) < 1.1]
    choices = stated or dated or [unit for unit in fitting if unit in ("s", "ms")]
    if not choices:
        cause = f"the time moves by {step:g} a row, so it cannot be in seconds."
        raise table.unclear(cause, unit_question("t", fitting) if fitting and step != 1 else _RATE)
    return choices[0]


def stretches(table: Table, columns: Columns, t: Floats, rows: Rows, split_gaps: bool) -> list[Stretch]:
    """The rows as recordings: a new one where the time restarts, the trial changes, or a long gap ends."""
    rows = table.drop(rows, ~(np.abs(t[rows]) < 1e100), "with a missing, NaN or infinite time")
    if len(rows) < 2:
        raise table.error(f"a run needs at least two rows with no missing or NaN value, and this has {len(rows)}.")
    steps = np.diff(t[rows])
    if not steps.any():
        raise table.unclear("the time never changes.", _RATE)
    if (steps <= 0).all():
        table.warnings.append("The rows run from last to first, and were turned round.")
        rows, steps = rows[::-1], -steps[::-1]
    step = float(np.median(steps[steps > 0]))
    restarts = steps < -_JITTER_STEPS * step
    # A short trial can restart by less than that, but goes back to where the file began.
    restarts |= (steps < -step / 2) & (t[rows[1:]] <= t[rows[0]]) & (np.arange(len(steps)) > 0)
    if restarts.sum() > max(1, len(rows) // 10):
        line = int(table.lines[rows[restarts.argmax() + 1]])
        raise table.error("the time jumps back here, and in many other rows. Sort the rows by time.", line)
    if columns.named("trial"):
        restarts |= _trial_changes(table, columns, rows)
    if repeats := np.count_nonzero(steps == 0):
        table.warnings.append(f"Spread out time stamps that repeat the one before: {repeats:,} of {len(rows):,}.")
    found = []
    for part in np.split(rows, np.flatnonzero(restarts) + 1):
        found += _cut_at_gaps(table, in_order(table, Stretch(part, t[part]), step), step, split_gaps)
    if len(found) > _MOST_RECORDINGS:
        raise table.error(f"the time breaks into {len(found):,} pieces. Check the time column.")
    whole = [stretch for stretch in found if len(stretch.rows) > 1]
    if not whole:
        raise table.error("a run needs at least two rows in a row, and the time breaks after each.")
    if lone := [stretch.rows[0] for stretch in found if len(stretch.rows) == 1]:
        table.drop(np.array(lone), np.ones(len(lone), bool), "with a time far from all the others")
    return whole


def trial_starts(table: Table, columns: Columns, t: Floats) -> Rows:
    """The rows at which the trial changes or the time goes well back, and so another person may begin."""
    begins = np.diff(t) < -_GAP_SECONDS
    if columns.named("trial") and len(begins):
        begins |= _trial_changes(table, columns, np.arange(len(t)))
    return np.flatnonzero(begins)[:_MOST_RECORDINGS] + 1


def _trial_changes(table: Table, columns: Columns, rows: Rows) -> NDArray[np.bool_]:
    trial = columns["trial"].index
    labels = np.searchsorted(table.changes.get(trial, []), table.lines[rows], side="right")
    changes = (np.diff(np.nan_to_num(table.values[rows, trial].clip(-1e100, 1e100))) != 0) | (np.diff(labels) != 0)
    return changes & (changes.mean() < 0.2)


def in_order(table: Table, stretch: Stretch, step: float) -> Stretch:
    rows, t = stretch
    if (late := np.diff(t) < 0).any():
        table.warnings.append(
            f"Sorted rows that were slightly out of order (the first at line {table.lines[rows[late.argmax() + 1]]})."
        )
        order = t.argsort(kind="stable")
        rows, t = rows[order], t[order]
    if np.diff(t).all():
        return Stretch(rows, t)
    # Readings that arrived in a burst share a stamp. They were taken one after another.
    stamps, firsts, counts = np.unique(t, return_index=True, return_counts=True)
    room = np.minimum(np.diff(stamps, append=stamps[-1] + step), counts * step)
    return Stretch(rows, t + (np.arange(len(t)) - firsts.repeat(counts)) * (room / counts).repeat(counts))


def _cut_at_gaps(table: Table, stretch: Stretch, step: float, split: bool) -> list[Stretch]:
    rows, t = stretch
    ends = np.flatnonzero(np.diff(t) > max(_GAP_SECONDS, _GAP_STEPS * step)) + 1
    if not len(ends):
        return [stretch]
    more = f", and {len(ends) - 1} more" if len(ends) > 1 else ""
    gap = (
        f"There is a gap of {t[ends[0]] - t[ends[0] - 1]:.3g} s before {table.place} {table.lines[rows[ends[0]]]}{more}"
    )
    table.warnings.append(
        f"{gap}; {'a new recording begins after it' if split else 'it is bridged by a straight line'}."
    )
    return list(map(Stretch, np.split(rows, ends), np.split(t, ends))) if split else [stretch]
