"""The episodes of a table, with their labels, conditions and outcomes."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bclone.games.gym.tables.autoreset import flags, reset_rows
from bclone.games.gym.tables.columns import Columns, Wanted
from bclone.games.gym.tables.outcomes import outcomes_of
from bclone.games.gym.tables.sheet import Row, Sheet, listed, sheets_of
from bclone.traces.trace import Floats


class RawEpisode(NamedTuple):
    """As a table gives it. There is one action fewer than observations."""

    observations: Floats
    actions: Floats | None
    rewards: Floats | None
    seed: int | None
    #: For the trace's metadata.
    labels: dict[str, str]
    conditions: dict[str, str] | None = None
    source: Path | str | None = None
    line: int | None = None


def read_table(source: Any, wanted: Wanted) -> list[RawEpisode] | None:
    """From a file or a DataFrame. None for one of bclone's own traces."""
    if (sheets := sheets_of(source)) is None:
        return None
    return [episode for sheet in sheets for episode in _Reader(sheet, wanted).episodes()]


class _Reader:
    def __init__(self, sheet: Sheet, wanted: Wanted) -> None:
        self._sheet, self._wanted, self._columns = sheet, wanted, Columns(sheet, wanted)
        self._last_seen = reset_rows(sheet, self._columns)
        ignored = {row.line for row in self._last_seen.values()}
        sheet.rows = [row for row in sheet.rows if row.line not in ignored]
        self._numbered = "episode" in self._columns.labels

    def episodes(self) -> Iterator[RawEpisode]:
        sheet, columns = self._sheet, self._columns
        labels = {key: self._labels(key, name) for key, name in columns.labels.items()}
        dividers = self._dividers(list(labels.values()))
        self._warn_of([name for name in dividers if name in columns.spare], labels.get("player"))
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row, *cells in zip(sheet.rows, *labels.values(), *map(sheet.cells, dividers), strict=True):
            groups.setdefault(tuple(cells), []).append(row)
        keyed = [(key, rows) for key, group in groups.items() for rows in self._split(group)]
        keyed.sort(key=lambda each: min(row.line for row in each[1]))
        self._check_clock([rows for _, rows in keyed])
        outcomes = outcomes_of(sheet, columns.outcome, [rows for _, rows in keyed])
        for (key, rows), outcome in zip(keyed, outcomes, strict=True):
            meta = dict(zip(labels, key, strict=False)) | ({"outcome": outcome} if outcome else {})
            yield self._episode(rows, meta)

    def _labels(self, key: str, name: str) -> list[str]:
        """For each row. A slip in typing one must not split an episode, or make a second player."""
        cells = self._sheet.cells(name)
        if "" in cells:
            raise self._sheet.error(f"'{name}' is empty. Fill it in on every row.", self._sheet.rows[cells.index("")])
        firsts: dict[str, str] = {}
        whole = {cell: re.sub(r"^(\d+)[.,]0+$", r"\1", cell) for cell in dict.fromkeys(cells)}
        spelling = {cell: firsts.setdefault(_folded(text), text) for cell, text in whole.items()}
        slips = [f"'{cell}' as '{own}'" for cell, own in spelling.items() if whole[cell] != own]
        if key == "player" and slips:
            self._sheet.warn(f"Read {listed(slips)}. If they are different people, give them different names.")
        return [spelling[cell] for cell in cells]

    def _dividers(self, labels: list[list[str]]) -> list[str]:
        """Further columns that change only between episodes, whose numbers may start again with each such change."""
        sheet, columns = self._sheet, self._columns
        breaks = self._ends(sheet.rows)
        for cells in labels:
            breaks |= _changes(cells)
        if columns.order:
            breaks |= np.diff(sheet.loose_numbers(columns.order)) < 0
        changes = {name: _changes(sheet.cells(name)) for name in (*columns.conditions.values(), *columns.spare)}
        return [name for name, own in changes.items() if own.any() and breaks[own].all() and columns.lasts(name)]

    def _warn_of(self, unused: list[str], players: list[str] | None) -> None:
        """Such a column may hold a condition or a person. One that only describes the people, as age does, is fine."""
        if players:
            people = len(set(players))
            unused = [name for name in unused if len(set(zip(players, self._sheet.cells(name), strict=True))) > people]
        if unused:
            self._sheet.warn(
                f"The episodes differ in {listed(unused)}, which nothing here uses. If that tells people apart, name "
                "it in 'import --by' or in by=. A condition needs the name of one of the environment's keyword "
                f"arguments, which are: {listed(self._wanted.keywords)}."
            )

    def _ends(self, rows: list[Row]) -> np.ndarray:
        """For each row but the last: a flag or a new seed ends an episode, as no action ends an unnumbered one."""
        idle = np.isnan(self._sheet.loose_numbers(self._columns.actions[0], rows))
        flagged = flags(self._sheet, self._columns, rows)
        closing = idle & (np.append(False, flagged[:-1]) | (not self._numbered))
        ends = closing[:-1] | (flagged[:-1] & ~idle[1:])
        if "seed" in self._sheet.names:
            ends |= np.abs(np.diff(self._sheet.loose_numbers("seed", rows))) > 0
        return ends

    def _split(self, rows: list[Row]) -> list[list[Row]]:
        """Rows with the same labels are put in order, and hold several episodes if their steps start again."""
        order = self._columns.order
        steps: Floats = self._sheet.numbers(rows, [order])[:, 0] if order else np.arange(len(rows), dtype=float)
        # A clock may show one time twice, and start again at a slightly different one.
        clock = order == self._columns.time and order != "t"
        if len(set(steps.tolist())) == len(rows) and (self._numbered or not clock):
            rows, steps = [rows[place] for place in steps.argsort()], steps[steps.argsort()]
        moves = np.diff(steps)
        repeats = ((moves == 0) & (not clock)) | ((moves < 0) & (steps[1:] > steps[0]) & self._numbered)
        if repeats.any():
            problem = f"this episode has the same {order} twice. Number the episodes in a column named 'episode'."
            raise self._sheet.error(problem, rows[repeats.argmax() + 1])
        cuts = [0, *(np.flatnonzero(self._ends(rows) | (moves < 0)) + 1).tolist(), len(rows)]
        return [rows[first:last] for first, last in pairwise(cuts)]

    def _check_clock(self, episodes: list[list[Row]]) -> None:
        """A row must be one step of the game. The table's clock may count seconds, milliseconds or steps."""
        if not (name := self._columns.time) or "dt" in self._columns.conditions:
            return
        gaps = np.concatenate([np.diff(self._sheet.loose_numbers(name, rows)) for rows in episodes[:20]])
        if not (len(gaps) and (gaps >= 0).all()):
            return
        gap, dt = gaps.mean(), self._wanted.dt
        if gap and not np.isclose(gap, [dt, 1000 * dt, 1], rtol=0.15).any():
            self._sheet.warn(
                f"'{name}' advances by {gap:.3g} a row, and a step of the game lasts {dt:.3g} s. Each row counts as "
                "one step, so give the environment the right dt, or resample the table."
            )

    def _condition(self, name: str, rows: list[Row]) -> str:
        values = list(dict.fromkeys(map(self._value, dict.fromkeys(self._sheet.filled(name, rows)))))
        if not values:
            raise self._sheet.error(f"the condition '{name}' is empty in the episode that starts here.", rows[0])
        if len(values) > 1:
            raise self._sheet.error(
                f"the condition '{name}' changes within the episode that starts here, from {values[0][:30]} to "
                f"{values[1][:30]}. Give each episode its own number, or rename the column if it is no condition.",
                rows[0],
            )
        return values[0]

    def _value(self, cell: str) -> str:
        """One spelling for each, so that 4, 4.0 and 4,0 are the same condition."""
        if (value := self._sheet.number(cell)) is None or math.isnan(value):
            return cell.lower() if cell.lower() in ("true", "false") else cell
        return repr(value).removesuffix(".0")

    def _episode(self, rows: list[Row], labels: dict[str, str]) -> RawEpisode:
        sheet, columns = self._sheet, self._columns
        seen, taken = sheet.numbers(rows, columns.observations), sheet.numbers(rows, columns.actions, gaps=1)
        following = [f"next_{name}" for name in columns.observations]
        if np.isnan(taken[-1]).any():
            taken = taken[:-1]
        elif set(following) <= set(sheet.names):
            seen = np.vstack([seen, sheet.numbers(rows[-1:], following)])
        else:
            # The last action led somewhere too. Where the table does not say where, the observation stays.
            last = self._last_seen.get(rows[-1].line, rows[-1])
            seen = np.vstack([seen, sheet.numbers([last], columns.observations)])
        if not len(taken):
            raise sheet.error("this episode has no action.", rows[0])
        rewards = sheet.numbers(rows[: len(taken)], [columns.reward])[:, 0] if columns.reward else None
        seed = sheet.numbers(rows[:1], ["seed"], gaps=1).item() if "seed" in sheet.names else math.nan
        if not (math.isnan(seed) or (0 <= seed < 2**53 and seed.is_integer())):
            raise sheet.error(f"a seed is a whole number from 0 up, not {seed:g}.", rows[0])
        conditions = {key: self._condition(name, rows) for key, name in columns.conditions.items()}
        known = None if math.isnan(seed) else int(seed)
        return RawEpisode(seen, taken, rewards, known, labels, conditions, sheet.source, rows[0].line)


def _changes(cells: list[str]) -> np.ndarray:
    return np.array([first != second for first, second in pairwise(cells)], bool)


def _folded(cell: str) -> str:
    return "".join(filter(str.isprintable, unicodedata.normalize("NFKC", cell))).casefold().rstrip(".")
