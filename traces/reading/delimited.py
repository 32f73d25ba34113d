"""Text with separators, as a table. Clean stretches go through numpy, and the rest cell by cell."""

import csv
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.reading.cells import SUMMARIES, number
from bclone.traces.reading.dialect import MOST_COLUMNS, SEPARATORS, Dialect, is_comment, metadata, sniff, split
from bclone.traces.reading.labels import Label, label_role, labels_in
from bclone.traces.reading.layouts import PLAIN, recognise
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table, dropped
from bclone.traces.reading.titles import CORNERS, OF_A_PLATE, role_of
from bclone.traces.spreadsheets import unguard_line
from bclone.traces.trace import Floats

_HEAD_LINES, _HEAD_CHARACTERS = 600, 1 << 18
_WORDY_LINES = 8
_PIECE = 1 << 19
_NOTES = re.compile(r'(?:"?#[^\n]{0,5000000}+\n){1,100}+')
_IDLE_ROWS = re.compile(r"(?:^[\d:+-]{1,30}+(?:[.,]\d++)?+[,;\t ]{2,}+\n){3,}+", re.MULTILINE)
_COMMA = Question(
    "decimal",
    "What does the comma in a number such as 1,234 mean?",
    [Answer("It marks decimals", {"decimal": ","}), Answer("It groups thousands", {"decimal": "."})],
)
_DECIMAL_COMMAS = "If commas are decimal marks too, save it with semicolons."


def parse_delimited(text: str, path: Path, settings: ImportSettings) -> Table:
    head = _head(text)
    layout, header, stated = recognise(head)
    above = head[: header or 0]
    dialect = _dialect(text, [""] * len(above) + head[len(above) :], path)
    # A column that is empty in most rows is still there, if the header names it.
    named_too = [] if layout.titles else dialect.headers[:1]
    width = max([dialect.width, *(len(cells) for cells in named_too if len(cells) <= MOST_COLUMNS)])
    meta = {key: unguard_line(value) for key, value in metadata(head[: dialect.first]).items()}
    table = Table(path, dialect.headers, np.empty((0, width)), np.empty(0, np.int64), meta)
    table.layout, table.stated, table.signature = layout, stated, f"{layout.name}: {dialect.headers[:1]}"
    if layout is PLAIN and "format" not in meta:
        table.labels = _labels(table, settings)
    if layout.devices:
        naming = (line for line in reversed(above) if re.search(layout.devices, line[:500], re.IGNORECASE))
        table.devices = split(next(naming, ""), dialect.separator)
    mark = settings.decimal or dialect.decimal
    if mark is None:
        if dialect.separator != ";":
            raise table.unclear("numbers such as 1,234 could have a decimal comma or a thousands comma.", _COMMA)
        mark = ","
    table.how = {
        "separator": SEPARATORS[dialect.separator],
        "decimal mark": mark,
        "first row": f"line {dialect.first + 1}",
    }
    body = _Body(table, dialect._replace(decimal=mark), width)
    start = sum(len(line) + 1 for line in head[: dialect.first])
    further = layout.until and re.compile(rf'\n"?(?:{layout.until})[ ,;\t|"]*\n', re.IGNORECASE).search(text, start)
    stop = further.start() if further else len(text)
    pieces = [body.parse(lines, line) for lines, line in _pieces(text, start, stop, dialect.first + 1, path)]
    if pieces:
        table.values, table.lines = np.vstack([v for v, _ in pieces]), np.concatenate([n for _, n in pieces])
    body.finish()
    named = max(map(len, dialect.headers), default=width)
    if (
        dialect.separator == ","
        and 2 <= named < width - 1
        and not (np.nan_to_num(table.values[:100], posinf=0, neginf=0) % 1).any()
    ):
        problem = f"the header has {named} cells, and the rows {width}. {_DECIMAL_COMMAS}"
        raise table.error(problem, dialect.first + 1)
    return table


def _labels(table: Table, settings: ImportSettings) -> dict[int, Label]:
    """A board's or a plate's log has none. In a plain table without players, `level` may be any quantity."""
    width = table.values.shape[1]
    header = max(table.headers, key=lambda cells: len({role_of(c) or label_role(c) for c in cells}), default=[])
    # R writes row names with no header cell above them.
    titles = ([""] * (len(header) == width - 1) + header + [""] * width)[:width]
    roles = {role_of(name.partition("=")[0]) for name in (*titles, *(settings.columns or "").split(","))}
    if roles & {*CORNERS, *OF_A_PLATE[1:]} and "tilt_x" not in roles and not (settings.by or settings.levels):
        return {}
    labels = labels_in(titles, settings, table.path)
    players = settings.by or any("player" in label.keys for label in labels.values())
    return labels if players or len(roles & set("xyz")) >= 2 else {}


def _is_wordy(head: list[str]) -> bool:
    """Whether a header names the time and several labels."""
    lines = (re.split(r"[,;\t|]", line[:5000]) for line in head[:_WORDY_LINES])
    return any(sum(map(bool, map(label_role, cells))) >= 2 and "t" in map(role_of, cells) for cells in lines)


def _head(text: str, start: int = 0) -> list[str]:
    """Whole lines. A trace carries its level in a comment, which may be of any length."""
    notes = _NOTES.match(text, start)
    end = (notes.end() if notes else start) + _HEAD_CHARACTERS
    lines = text[start:end].split("\n")
    return (lines[:-1] if len(text) > end else lines)[:_HEAD_LINES]


def _dialect(text: str, head: list[str], path: Path) -> Dialect:
    """While nobody is on a plate, its rows may hold only the time, and so show nothing of the table."""
    if idle := _IDLE_ROWS.search(text, 0, sum(map(len, _head(text))) + _HEAD_LINES):
        first = text.count("\n", 0, idle.start())
        whole = _IDLE_ROWS.match(text, idle.start()) or idle
        with suppress(InputError):
            if (dialect := sniff(head[:first] + _head(text, whole.end()), path)).first <= first:
                return dialect
    return sniff(head, path, _is_wordy(head))


def _pieces(text: str, start: int, stop: int, line: int, path: Path) -> Iterator[tuple[list[str], int]]:
    """Whole lines, a piece at a time, with the number of each piece's first line."""
    while start < stop:
        end = text.find("\n", start + _PIECE, stop)
        end = stop if end < 0 else end
        if end - start > 2 * _PIECE:
            raise InputError("a line near here is far too long for a row of a table.", path, line)
        lines = text[start:end].split("\n")
        yield (lines if lines[-1] else lines[:-1]), line
        start, line = end + 1, line + len(lines)


def _words(cells: list[str]) -> tuple[str, ...]:
    return tuple("".join(cell.lower().split()) for cell in cells)


class _Body:
    def __init__(self, table: Table, dialect: Dialect, width: int) -> None:
        self._table, self._dialect, self._width = table, dialect, width
        self._skipped: Counter[str] = Counter()
        self._first_skipped: dict[str, int] = {}
        self._headers = set(map(_words, dialect.headers))
        self._last_texts: dict[int, str] = {}

    def parse(self, lines: list[str], first_line: int) -> tuple[Floats, Rows]:
        values = self._by_column(lines) if self._table.labels else self._with_numpy(lines)
        if values is not None:
            return values, np.arange(first_line, first_line + len(lines))
        rows = {at: row for at, line in enumerate(lines, first_line) if (row := self._row(line, at))}
        return np.array(list(rows.values()), float).reshape(-1, self._width), np.array(list(rows), np.int64)

    def finish(self) -> None:
        self._table.warnings += [
            dropped(n, f"line {self._first_skipped[why]}", why) for why, n in self._skipped.items()
        ]

    def _by_column(self, lines: list[str]) -> Floats | None:
        try:
            rows = list(csv.reader(lines, delimiter=self._dialect.separator or " ", skipinitialspace=True))
        except csv.Error:
            return None
        if len(rows) != len(lines) or not all(self._dialect.width <= n <= self._width for n in set(map(len, rows))):
            return None
        values = np.full((len(rows), self._width), np.nan)
        for index, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if index not in self._table.labels:
                if (numbers := self._numbers(cells, index)) is None:
                    return None
                values[:, index] = numbers
        for index, label in self._table.labels.items():
            values[:, index] = [label.codes[row[index] if index < len(row) else ""] for row in rows]
        return values

    def _numbers(self, cells: tuple[str, ...], index: int) -> Floats | None:
        """None if there is text where none was before, which may be a header or a note."""
        if self._dialect.decimal == ".":
            with suppress(ValueError):
                return np.array(cells, float)
        known = {cell: number(cell, str(self._dialect.decimal)) for cell in set(cells)}
        if index not in self._table.texts and None in known.values():
            return None
        return np.array([known[cell] for cell in cells], float)

    def _with_numpy(self, lines: list[str]) -> Floats | None:
        if self._dialect.decimal == ",":
            if self._dialect.separator == "," or any("." in line for line in lines):
                return None
            lines = [line.replace(",", ".") for line in lines]
        separator, values = self._dialect.separator, self._loaded(lines)
        if values is None and separator:  # Exports leave cells empty, and spreadsheets pad the rows.
            empty, filled = separator * 2, f"{separator}nan{separator}"
            values = self._loaded(
                [f"{line}{separator}".replace(empty, filled).replace(empty, filled)[:-1] for line in lines]
            )
            if values is not None and np.isnan(values[:, self._width :]).all():
                values = values[:, : self._width]
        return values if values is not None and values.shape == (len(lines), self._width) else None

    def _loaded(self, lines: list[str]) -> Floats | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                return np.loadtxt(lines, delimiter=self._dialect.separator, comments=None, ndmin=2)
        except ValueError:
            return None

    def _row(self, line: str, at: int) -> list[float] | None:
        separator, decimal = self._dialect.separator, str(self._dialect.decimal)
        cells = split(line, separator)
        if not cells or is_comment(line):
            return None
        values = [number(cell, decimal) for cell in cells[:MOST_COLUMNS]]
        if all(value is None or math.isnan(value) for value in values) and None in values:
            self._text_row(cells, at)
            return None
        if cells[0].strip().lower().rstrip(":") in SUMMARIES and 0 not in self._table.labels:
            self._skip("of a summary", at)
            return None
        if any(value is not None and not math.isnan(value) for value in values[self._width :]):
            problem = f"this row has {len(cells)} cells, and the table has {self._width}. "
            raise self._table.error(problem + _DECIMAL_COMMAS, at)
        # With cells gone and no separators left in their place, the rest may have shifted.
        if len(cells) < self._dialect.width and (separator is None or line.count(separator) < self._dialect.width - 1):
            self._skip("with too few cells", at)
            return None
        for column, label in self._table.labels.items():
            values[column : column + 1] = [label.codes[cell] for cell in cells[column : column + 1]]
        for column, value in enumerate(values[: self._width]):
            if value is None:
                self._table.texts.setdefault(column, (at, cells[column].strip()[:40]))
                if self._last_texts.get(column) != cells[column]:
                    self._last_texts[column] = cells[column]
                    self._table.changes.setdefault(column, []).append(at)
        return ([math.nan if value is None else value for value in values] + [math.nan] * self._width)[: self._width]

    def _text_row(self, cells: list[str], at: int) -> None:
        words = _words(cells)
        if words in self._headers:
            return
        if any(len(set(words) & set(header)) >= max(2, len(header) / 2) for header in self._headers):
            raise self._table.error(
                "a header with other columns, or in another order, begins here. Split the file.", at
            )
        self._skip("of text", at)

    def _skip(self, why: str, line: int) -> None:
        self._skipped[why] += 1
        self._first_skipped.setdefault(why, line)
