"""Text with separators, as a table. Clean stretches go through numpy, and the rest cell by cell."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.reading.cells import number
from bclone.traces.reading.dialect import MOST_COLUMNS, SEPARATORS, Dialect, is_comment, metadata, sniff, split
from bclone.traces.reading.table import Rows, Table, dropped
from bclone.traces.spreadsheets import unguard_line
from bclone.traces.trace import Floats

_HEAD_LINES, _HEAD_CHARACTERS = 600, 1 << 18
_PIECE = 1 << 19
_DECIMAL_COMMAS = "If commas are decimal marks too, save it with semicolons."
_SUMMARIES = frozenset(("mean", "average", "total", "sum", "min", "max", "sd", "std", "median", "count"))


def parse_delimited(text: str, path: Path, decimal: str | None) -> Table:
    head = text[:_HEAD_CHARACTERS].split("\n")
    head = head[:-1][:_HEAD_LINES] if len(text) > _HEAD_CHARACTERS else head[:_HEAD_LINES]
    dialect = sniff(head, path)
    # A column that is empty in most rows is still there, if the header names it.
    width = max([dialect.width, *(len(cells) for cells in dialect.headers[:1] if len(cells) <= MOST_COLUMNS)])
    meta = {key: unguard_line(value) for key, value in metadata(head[: dialect.first]).items()}
    table = Table(path, dialect.headers, np.empty((0, width)), np.empty(0, np.int64), meta)
    mark = decimal or dialect.decimal
    if mark is None:
        if dialect.separator != ";":
            raise table.error("numbers such as 1,234 could have a decimal comma or a thousands comma. Give --decimal.")
        mark = ","
    table.how = {
        "separator": SEPARATORS[dialect.separator],
        "decimal mark": mark,
        "first row": f"line {dialect.first + 1}",
    }
    body = _Body(table, dialect._replace(decimal=mark), width)
    start = sum(len(line) + 1 for line in head[: dialect.first])
    pieces = [body.parse(lines, line) for lines, line in _pieces(text, start, dialect.first + 1, path)]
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


def _pieces(text: str, start: int, line: int, path: Path) -> Iterator[tuple[list[str], int]]:
    """Whole lines, a piece at a time, with the number of each piece's first line."""
    while start < len(text):
        end = text.find("\n", start + _PIECE)
        end = len(text) if end < 0 else end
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
        values = self._with_numpy(lines)
        if values is not None:
            return values, np.arange(first_line, first_line + len(lines))
        rows = {at: row for at, line in enumerate(lines, first_line) if (row := self._row(line, at))}
        return np.array(list(rows.values()), float).reshape(-1, self._width), np.array(list(rows), np.int64)

    def finish(self) -> None:
        self._table.warnings += [dropped(n, self._first_skipped[why], why) for why, n in self._skipped.items()]

    def _with_numpy(self, lines: list[str]) -> Floats | None:
        if self._dialect.decimal == ",":
            if self._dialect.separator == "," or any("." in line for line in lines):
                return None
            lines = [line.replace(",", ".") for line in lines]
        try:
            with warnings.catch_warnings(action="ignore"):
                values = np.loadtxt(lines, delimiter=self._dialect.separator, comments=None, ndmin=2)
        except ValueError:
            return None
        return values if values.shape == (len(lines), self._width) else None

    def _row(self, line: str, at: int) -> list[float] | None:
        separator, decimal = self._dialect.separator, str(self._dialect.decimal)
        cells = split(line, separator)
        if not cells or is_comment(line):
            return None
        values = [number(cell, decimal) for cell in cells[:MOST_COLUMNS]]
        if all(value is None or math.isnan(value) for value in values) and None in values:
            self._text_row(cells, at)
            return None
        if cells[0].strip().lower().rstrip(":") in _SUMMARIES:
            self._skip("of a summary", at)
            return None
        if any(value is not None and not math.isnan(value) for value in values[self._width :]):
            problem = f"this row has {len(cells)} cells, and the table has {self._width}. "
            raise self._table.error(problem + _DECIMAL_COMMAS, at)
        # With cells gone and no separators left in their place, the rest may have shifted.
        if len(cells) < self._dialect.width and (separator is None or line.count(separator) < self._dialect.width - 1):
            self._skip("with too few cells", at)
            return None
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
