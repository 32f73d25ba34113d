"""A table with labels, as runs. Its rows may come in any order, and its time may restart or run on."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bclone.traces.reading.clock import Stretch, in_order
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.outcomes import PLAYING, outcome_of, stated_outcomes
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.trace import Floats

Marks = NDArray[np.bool_]
Vectors = NDArray[np.complex128]

_JITTER_STEPS = 3
_GAP_SECONDS, _GAP_STEPS = 0.5, 10
# Where the time goes back in more of the rows than this, they are in no order.
_MOST_RESTARTS = 0.1
# A ball that is put back moves this many times further than it rolls between two rows.
_LEAP = 4
_MEANINGS = {"won": "Won", "fell": "Fell", "timeout": "Ran out of time", "stopped": "Broken off"}


def sort_rows(table: Table, columns: Columns) -> Marks:
    """Put each run's rows together and in the order of their time. Marks the rows at which a run is known to begin."""
    keys = [_filled(table, index) for index, label in table.labels.items() if "outcome" not in label.keys]
    rows = np.arange(len(table.values))
    for key in keys:
        rows = table.drop(rows, np.isnan(key[rows]), "that name no player, level or attempt")
    if len(rows) < 2:
        raise table.error("no two rows name their player, level and attempt. Fill those columns, or remove them.")
    rows = rows[np.lexsort([key[rows] for key in keys])] if keys else rows
    changes = sum((np.diff(key[rows]) != 0 for key in keys), np.zeros(len(rows) - 1, bool))
    groups = np.split(rows, np.flatnonzero(changes) + 1)
    if columns.named("t"):
        stamps, numbered = columns.numbers("t"), table.label("attempt") is not None
        groups = [run for group in groups for run in _by_time(group, stamps[group], numbered)]
    rows, begins = np.concatenate(groups), np.zeros(len(rows), bool)
    begins[np.cumsum([0, *map(len, groups[:-1])])] = True
    table.values, table.lines = table.values[rows], table.lines[rows]
    return begins


def labelled_runs(
    table: Table, settings: ImportSettings, begins: Marks, t: Floats, rows: Rows, ball: Vectors | None
) -> list[tuple[Stretch, dict[str, str]]]:
    """Each run of a sorted table, timed from 0, with its labels. `rows` are those with all their numbers."""
    rows = table.drop(rows, ~(np.abs(t[rows]) < 1e100), "with a missing, NaN or infinite time")
    again = (np.diff(t[rows]) == 0) & ~begins[rows[1:]]
    twins = np.flatnonzero(again)
    again[twins] = np.isclose(table.values[rows[twins]], table.values[rows[twins + 1]], 0, 0, True).all(axis=1)
    rows = table.drop(rows, np.append(False, again)[: len(rows)], "that repeat the one before")
    steps = np.diff(t[rows])
    if not (steps > 0).any():
        raise table.error("no run has two rows with all their numbers, and a time that rises.")
    step, endings = float(np.median(steps[steps > 0])), _Endings(table, settings)
    edges = [*np.flatnonzero(begins), len(begins)]
    found, lone = [], []
    for first, end in pairwise(edges):
        group = rows[slice(*np.searchsorted(rows, (first, end)))]
        cuts = _further_runs(table, group, t, step, ball, endings) if len(group) > 1 else group[:0]
        for run, after in zip(np.split(group, cuts), [*group[cuts], end], strict=True):
            if len(run) < 2:
                lone += run.tolist()
                continue
            words = {
                key: label.codes.words[int(table.values[run[0], index])]
                for index, label in table.labels.items()
                for key in label.keys
                if key != "outcome" and label.codes.words[0]
            }
            # A last row may hold the outcome and nothing else.
            found.append((in_order(table, Stretch(run, t[run]), step), words | endings.of(run[0], after)))
    table.drop(np.array(lone), np.ones(len(lone), bool), "of runs that have only one")
    if not found:
        raise table.error("no run has two rows. If a column is wrongly taken as the attempt, give --columns attempt=-.")
    # Later runs come later, by the clock if that runs on.
    runs_on = len({run.t[0] for run, _ in found}) > len(found) / 2 and np.median([r.t[0] for r, _ in found]) > 1
    found.sort(key=lambda each: each[0].t[0] if runs_on else table.lines[each[0].rows[0]])
    return [(Stretch(run.rows, run.t - run.t[0]), meta) for run, meta in found]


def _filled(table: Table, index: int) -> Floats:
    """A label that stands only in a run's first row holds for the rows beneath."""
    column = table.values[:, index]
    if np.isnan(column).all():
        table.labels[index].codes.words.append("")
        column[:] = 0
    elif np.isnan(column).mean() > 0.5:
        column[:] = _carried(column)
    return column


def _carried(values: Floats) -> Floats:
    return np.asarray(values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))])


def _by_time(rows: Rows, stamps: Floats, numbered: bool) -> Iterator[Rows]:
    """Rows with the same labels are one run, unless the time restarts."""
    stamps = _carried(stamps)
    if (np.diff(stamps) < 0).sum() > 9 * (np.diff(stamps) > 0).sum():
        rows, stamps = rows[::-1], stamps[::-1]
    steps = np.diff(stamps)
    restarts = np.zeros(len(steps), bool)
    if (steps > 0).any() and (steps < 0).sum() <= max(1, _MOST_RESTARTS * len(steps)):
        slack = _JITTER_STEPS * np.median(steps[steps > 0])
        restarts = steps < -slack
        if numbered:
            # Batches of one attempt may arrive out of order. Only a second beginning is a second run.
            early = stamps <= np.nanmin(stamps) + slack
            restarts &= early[1:] & (early.cumsum()[:-1] > 0)
    cuts = np.flatnonzero(restarts) + 1
    for part, own in zip(np.split(rows, cuts), np.split(stamps, cuts), strict=True):
        yield part[own.argsort(kind="stable")]


def _further_runs(table: Table, rows: Rows, t: Floats, step: float, ball: Vectors | None, ends: "_Endings") -> Rows:
    """Where the time runs on and no column counts the attempts: the places among these rows at which one begins."""
    if table.label("attempt") is not None:
        return rows[:0]
    cuts = np.diff(t[rows]) > max(_GAP_SECONDS, _GAP_STEPS * step)
    if ball is not None:
        moves, away = np.abs(np.diff(ball[rows])), np.abs(ball[rows] - ball[rows[0]])
        if (np.diff(t[rows]) == 0).mean() > 0.3 and np.quantile(moves, 0.9) > 0.1 * away.max():
            raise table.error(
                "several runs have the same times here, and no column tells them apart. Name the one that does, "
                "as in --columns player=NAME or attempt=NAME.",
                int(table.lines[rows[moves.argmax()]]),
            )
        leaps, home = moves > _LEAP * np.quantile(moves, 0.95), away[1:] < np.minimum(0.1 * away.max(), moves / 2)
        cuts = (cuts & (leaps | home)) | (leaps & home)
    return np.flatnonzero(cuts | ends.after(rows, by_value=ball is None)) + 1


class _Endings:
    def __init__(self, table: Table, settings: ImportSettings) -> None:
        self._table, self._index = table, table.label("outcome")
        self._codes = np.full(len(table.values), np.nan)
        if self._index is None:
            return
        self._label, stated = table.labels[self._index], stated_outcomes(settings.outcomes)
        self._meanings = [stated.get(word.lower()) or outcome_of(word) for word in self._label.codes.words]
        playing = [code for code, meaning in enumerate(self._meanings) if meaning == PLAYING]
        self._codes = np.where(np.isin(table.values[:, self._index], playing), np.nan, table.values[:, self._index])

    def after(self, rows: Rows, by_value: bool) -> Marks:
        """Between which of these rows an outcome ends."""
        codes = self._codes[rows]
        if np.isnan(codes).mean() > 0.5:
            known = [code for code, meaning in enumerate(self._meanings) if meaning] if self._index is not None else []
            return np.asarray(np.isin(codes[:-1], known) & np.isnan(codes[1:]))
        # A flag such as `won` turns true in a run's last row, which is no new run.
        changes = np.abs(np.diff(codes)) > 0
        return np.asarray(changes & ~np.append(changes[1:], True) & by_value)

    def of(self, first: int, end: int) -> dict[str, str]:
        """The last entry counts."""
        if not len(filled := first + np.flatnonzero(~np.isnan(self._codes[first:end]))):
            return {}
        if meaning := self._meanings[code := int(self._codes[filled[-1]])]:
            return {"outcome": meaning}
        word, title = self._label.codes.words[code][:40], self._label.title
        answers = [Answer(label, {"outcomes": f"{word}={meaning}"}) for meaning, label in _MEANINGS.items()]
        answers.append(Answer("The column is no outcome", {"columns": "outcome=-"}))
        question = Question(f"outcome {word}", f"What does '{word}' mean?", answers)
        unknown = [each[:40] for each, known in zip(self._label.codes.words, self._meanings, strict=True) if not known]
        others = f" Nor are {', '.join(each for each in unknown[:8] if each != word)}." if len(unknown) > 1 else ""
        cause = f"'{word}' in column '{title}' (line {self._table.lines[filled[-1]]}) is no known outcome.{others}"
        if len(self._table.labels) > 1:
            raise self._table.unclear(f"{cause} What does it mean?", question)
        self._table.ask(question, f"The column '{title}' was not read as the outcome, since it holds '{word}'.")
        return {}
