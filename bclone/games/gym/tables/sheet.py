"""The cells of a table, from a text file, a workbook or a DataFrame."""

import csv
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import decode, read_bytes
from bclone.traces.reader import FRAME, frame_text
from bclone.traces.reading.cells import SUMMARIES, decimal_mark, number
from bclone.traces.reading.dialect import is_comment, metadata, separator_of
from bclone.traces.reading.labels import plain
from bclone.traces.reading.workbook import is_workbook, sheets
from bclone.traces.trace import MAX_ROWS, Floats

ACTION = re.compile(r"(actions?|choice|response)(_?\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet:
    """Its columns go by their `plain` names."""

    def __init__(self, text: str, source: Path | str) -> None:
        if text.count("\n") > MAX_ROWS:
            raise InputError(f"the table has more than {MAX_ROWS:,} rows, which is the limit. Split it.", source)
        lines = [line if not (is_comment(line) or line.startswith("sep=")) else "" for line in text.split("\n")]
        self.source = source
        separator = separator_of(lines[:200]) or " "
        reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
        try:
            rows = [Row(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"this is no table: {error}.", source, reader.line_num) from None
        header, body = self._header_and_steps([row for row in rows if sum(map(bool, row.cells)) > 1])
        self.names, self.rows = list(map(plain, header.cells)), [row for row in body if row.cells != header.cells]
        if twice := next((name for name in self.names if name and self.names.count(name) > 1), None):
            raise self.error(f"two columns are named '{twice}'.", header)
        for row in self.rows:
            if any(row.cells[len(self.names) :]):
                raise self.error(
                    "this row has more cells than the header. If commas are decimal marks too, use semicolons.", row
                )
            row.cells.extend([""] * (len(self.names) - len(row.cells)))
        cells = [cell for row in self.rows[:200] for cell in row.cells]
        self._decimal = decimal_mark(cells) or ("," if separator == ";" else ".")

    def cells(self, name: str, rows: Sequence[Row] | None = None) -> list[str]:
        place = self.names.index(name)
        return [row.cells[place] for row in (self.rows if rows is None else rows)]

    def number(self, cell: str) -> float | None:
        """NaN for a missing value, and None for text."""
        return number(cell, self._decimal)

    def filled(self, name: str, rows: Sequence[Row] | None = None) -> list[str]:
        """The cells of a column, without the missing values."""
        cells = self.cells(name, rows)
        missing = {cell for cell in set(cells) if np.isnan(self.number(cell) or 0) and cell.lower() != "none"}
        return [cell for cell in cells if cell not in missing]

    def loose_numbers(self, name: str, rows: Sequence[Row] | None = None) -> Floats:
        """With NaN for whatever is no number."""
        return np.array(list(map(self.number, self.cells(name, rows))), float)

    def numbers(self, rows: Sequence[Row], names: Sequence[str], gaps: int = 0) -> Floats:
        """Shape (rows, names). So many of the last rows may have empty cells, which give NaN."""
        values = np.empty((len(rows), len(names)))
        for column, name in enumerate(names):
            for place, cell in enumerate(self.cells(name, rows)):
                value = self.number(cell)
                if value is None or abs(value) > 1e99 or (value != value and place < len(rows) - gaps):
                    found = f"'{cell[:40]}'" if cell else "empty"
                    raise self.error(f"'{name}' must be a number, and is {found}.", rows[place])
                values[place, column] = value
        return values

    def error(self, problem: str, row: Row | None = None) -> InputError:
        return InputError(problem, self.source, row.line if row else None)

    def warn(self, text: str) -> None:
        warnings.warn(f"{self.source}: {text}", InputWarning, stacklevel=2)

    def _header_and_steps(self, rows: list[Row]) -> tuple[Row, list[Row]]:
        """Leave out headings above the header, units beneath it, and a spreadsheet's total in the last row."""
        named = (at for at, row in enumerate(rows[:20]) if any(ACTION.fullmatch(plain(cell)) for cell in row.cells))
        rows = rows[next(named, 0) :]
        if len(rows) < 2:
            raise self.error("a table of episodes needs a header, and then one row a step.")
        header, *steps = rows
        if len(steps) > 1 and _is_units(steps[0]):
            del steps[0]
        if len(steps) > 1 and plain(title := steps[-1].cells[0]) in SUMMARIES and title != steps[-2].cells[0]:
            self.warn(f"Left out the row '{title}' on line {steps.pop().line}.")
        return header, steps


def is_frame(source: Any) -> bool:
    return hasattr(source, "to_csv")


def sheets_of(source: Any) -> list[Sheet] | None:
    """Of a file or a DataFrame. None for one of bclone's own traces."""
    if is_frame(source):
        return [Sheet(frame_text(source), FRAME)]
    data = read_bytes(source)
    texts = list(sheets(data, source).values()) if is_workbook(data) else [decode(data, source)]
    head = texts[0].split("\n", 50)[:50] if texts else []
    if not head or "domain" in metadata(head) or any(line.startswith("t,observation_0") for line in head):
        return None
    return [Sheet(text, source) for text in texts]


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:30] for name in names[:20]) or "none"


def _is_units(row: Row) -> bool:
    """A unit may have a digit, as `1/s` has, but a step has some plain number."""
    return not any(re.fullmatch(r"[-+.,]*\d[\d.,]*(e[-+]?\d+)?", cell.lower()) for cell in row.cells)
