"""Telling an empty plate without a force. Its centre of pressure is parked at one value, or is noise."""

import numpy as np
from numpy.typing import NDArray

from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.table import Rows, Table
from bclone.traces.trace import Floats

Mask = NDArray[np.bool_]

_STILL_SECONDS, _STILL_ROWS, _JITTER_MM = 1.0, 10, 0.02
_LEAP_MM, _LEAP_MOVES = 2.0, 10
_WINDOW_SECONDS, _WINDOW_ROWS = 0.3, 9
# Noise turns back at every row or, if it was filtered, swerves within a stride as nobody can.
_STRIDE_SECONDS, _SWERVE_MM, _SURE_SWERVE_MM = 0.06, 12.0, 30.0
_FASTEST_STAND_MM_S = 300.0
_ROUGH_MM, _SURELY_ROUGH_MM = 3.0, 15.0
_ANSWERS = [Answer("Nobody stood on the plate", {"empty": "drop"}), Answer("Measure them too", {"empty": "keep"})]
SURELY_SOMEBODY = Question("empty", "Are you sure that somebody stood there?", _ANSWERS[1:], lasting=False)


def looks_like_a_person(cop: Floats, step: float) -> bool:
    if len(cop) < 3 or not np.abs(cop).max() < 1e100:
        return False
    return bool((_parked(cop, step)[0] | _noisy(cop, step)[0]).mean() < 0.5 and cop.std(axis=0).max() > _JITTER_MM)


def without_the_empty(table: Table, cop: Floats, rows: Rows, step: float, choice: str | None) -> Rows:
    """`step` is the seconds from row to row, and `choice` what the user said of doubtful rows."""
    if choice == "keep" or len(rows) < 3:
        return rows
    parked, doubtful = _parked(_without_jitter(cop[rows], step), step)
    empty = parked | (doubtful & (choice == "drop"))
    noisy, rough = _noisy(cop[rows[~empty]], step)
    empty[~empty] = noisy
    if empty.all():
        shown = "stays at one value" if parked.all() else "is parked or is noise"
        cause = f"nobody seems to have stood on the plate: the centre of pressure {shown} throughout."
        raise table.unclear(cause, SURELY_SOMEBODY)
    found = rows[empty]
    rows = table.drop(rows, parked, "in which the centre of pressure is parked at one value, as on an empty plate")
    rows = table.drop(rows, np.isin(rows, found), "that look like the noise of an empty plate")
    stride = max(round(_STRIDE_SECONDS / step), 1)
    speeds = np.linalg.norm(np.diff(cop[rows[::stride]], axis=0), axis=1) / (stride * step)
    if len(speeds) and (fast := _share(speeds > _FASTEST_STAND_MM_S, round(2 / (stride * step)) | 1) > 0.5).any():
        table.warnings.append(
            f"For {fast.sum() * stride * step:.2g} s the path is too fast for standing. It was measured, because "
            "without a force it cannot be told from an empty plate."
        )
    if choice:
        return rows
    text = "Some rows look like an empty plate, and no force shows whether it was. What were they?"
    if doubtful.any():
        table.ask(
            Question("empty", text, _ANSWERS, 1, lasting=False),
            f"The centre of pressure does not move in {doubtful.sum():,} rows. They were measured, because without "
            "a force it cannot be told whether the plate was empty.",
            "To leave them out, give --empty drop.",
        )
    elif empty.any():
        table.ask(
            Question("empty", text, _ANSWERS, 0, lasting=False),
            "Without a force, stepping on and off beside those rows cannot be told from sway.",
            "To measure those rows too, give --empty keep.",
        )
    elif rough:
        table.warnings.append("The whole path is noisy, and without a force it cannot be told from an empty plate.")
    else:
        table.warnings.append(
            "No force shows that somebody stood there. An empty plate can then be told only by gaps, a parked value "
            "or noise."
        )
    return rows


def _without_jitter(cop: Floats, step: float) -> Floats:
    """Filtering or converting a parked value leaves it varying in its last digits."""
    size = max(round(_STILL_SECONDS / step), _STILL_ROWS)
    blocks = cop[: len(cop) // size * size].reshape(-1, size, 2)
    if not len(still := blocks[np.ptp(blocks, axis=1).max(axis=1) < _JITTER_MM]):
        return cop
    place = np.median(still[0], axis=0)
    return np.where((np.abs(cop - place).max(axis=1) < _JITTER_MM)[:, None], place, cop)


def _parked(cop: Floats, step: float) -> tuple[Mask, Mask]:
    """The rows that are parked, and those that may be."""
    moves = np.linalg.norm(np.diff(cop, axis=0), axis=1)
    firsts = np.flatnonzero(np.append(True, moves > 0))
    if len(firsts) == 1:
        return np.ones(len(cop), bool), np.zeros(len(cop), bool)
    lengths, entries = np.diff(firsts, append=len(cop)), moves[firsts[1:] - 1]
    leaps = entries > max(_LEAP_MOVES * np.percentile(entries, 75), _LEAP_MM)
    leapt = np.append(False, leaps) | np.append(leaps, False)
    # A coarse or slow sensor repeats its values too, but all along.
    repeats = lengths >= _STILL_ROWS * np.percentile(lengths, 75, method="lower")
    still = repeats & (leapt | (lengths * step >= _STILL_SECONDS))
    # A re-zeroed log passes through 0,0 too, but does not leap there.
    places = cop[firsts] @ [1, 1j]
    values = np.unique(places[still | (leapt & (places == 0))])
    found = np.isin(places, values).repeat(lengths)
    if not found.any() and (resting := (lengths * step >= _STILL_SECONDS).repeat(lengths)).mean() > 0.9:
        return found, resting
    # A plate has one resting value, or holds its last. A path that mostly rests at several is something else.
    sure = len(values) == 1 or found.mean() < 0.5
    return found & sure, found & (not sure)


def _noisy(cop: Floats, step: float) -> tuple[Mask, bool]:
    """The rows that are noise, and whether even the quietest are rough."""
    window, stride = max(round(_WINDOW_SECONDS / step), _WINDOW_ROWS) | 1, max(round(_STRIDE_SECONDS / step), 1)
    if len(cop) < window + 2 * stride + 2:
        return np.zeros(len(cop), bool), False
    moves = np.linalg.norm(np.diff(cop, axis=0, prepend=cop[:1]), axis=1)
    bends = np.pad(np.linalg.norm(np.diff(cop, 2, axis=0), axis=1), 1, "edge")
    swerves = np.linalg.norm(cop[2 * stride :] - 2 * cop[stride:-stride] + cop[: -2 * stride], axis=1)
    swerves = np.pad(swerves, stride, "edge") / max(stride * step / _STRIDE_SECONDS, 1) ** 2
    blocks = bends[: len(bends) // window * window].reshape(-1, window)
    quietest = float(np.percentile(np.median(blocks, axis=1), 5))
    limit = float(np.clip(_LEAP_MOVES * quietest, _ROUGH_MM, _SURELY_ROUGH_MM))
    core = (_share(bends > limit, window) > 0.5) & (_share(bends > moves, window) > 0.5)
    for first, end in _spans(_share(core, 2 * window + 1) > 0):
        core[first:end] &= not _is_tremor(cop[first:end])
    wild = _share(swerves > _SURE_SWERVE_MM, 4 * window + 1) > 0.5
    for first, end in _spans(_share(swerves > _SWERVE_MM, window) > 0.5):
        core[first:end] |= wild[first:end].any()
    near = _share(core, 2 * window + 1) > 0
    if not near.any():
        return near, quietest > _ROUGH_MM
    if near.all() or np.median(bends[~near]) > max(limit / 2, np.median(moves[~near])):
        return np.ones(len(cop), bool), True
    # Give back the rows at each edge up to the first leap.
    leaps = moves > max(3 * np.percentile(moves[~near], 95), _LEAP_MM)
    for first, end in _spans(near):
        inside = first + np.flatnonzero(leaps[first : end + 1])
        if len(inside):
            near[first : inside[0] if first else 0] = False
            near[inside[-1] if end < len(near) else end : end] = False
    return near, False


def _is_tremor(cop: Floats) -> bool:
    """Each sample of an oscillation follows from its two neighbours, and one of noise does not."""
    bends = np.diff(cop, 2, axis=0)
    middle, sides = bends[1:-1].ravel(), (bends[2:] + bends[:-2]).ravel()
    unexplained = sides - middle * (middle @ sides) / (middle @ middle)
    return len(bends) > _WINDOW_ROWS and bool(unexplained @ unexplained < 0.1 * (middle @ middle))


def _spans(marked: Mask) -> Rows:
    """The first row of each marked stretch, and the one after its last."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def _share(marked: Mask, window: int) -> Floats:
    """Of the rows around each."""
    sums, rows = np.append(0, marked.cumsum()), np.arange(len(marked))
    low, high = (rows - window // 2).clip(0), (rows + window // 2 + 1).clip(max=len(marked))
    return (sums[high] - sums[low]) / (high - low)
