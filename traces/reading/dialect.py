"""Where a text file's numbers begin, and how they are written."""

import csv
import math
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bclone.traces.errors import InputError
from bclone.traces.reading.cells import decimal_mark, number

#: None stands for any run of spaces. On a tie the earlier wins, since a comma may be a decimal mark.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", None: "spaces"}
MOST_COLUMNS = 1000
_HEADER_LINES = 4
_ROWS_SNIFFED = 150
_LEAST_ROWS_WITHOUT_HEADER = 5
_META_LINE = re.compile(r"""["']?#\s*([A-Za-z][A-Za-z0-9_]*)\s*:(.*)""")


class Dialect(NamedTuple):
    separator: str | None
    #: None if the file does not show it.
    decimal: str | None
    width: int
    #: The index of the first line of numbers.
    first: int
    headers: list[list[str]]


def split(line: str, separator: str | None) -> list[str]:
    """The cells, without empty ones at the end that bare separators leave."""
    if '"' in line:
        try:
            cells = next(csv.reader([line.strip(" ")], delimiter=separator or " ", skipinitialspace=True), [])
        except csv.Error:
            cells = [line]
    else:
        cells = line.split(separator)
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith(("# ", "//", "%")) or bool(_META_LINE.match(line))


def metadata(lines: list[str]) -> dict[str, str]:
    """The `# key: value` lines, also after a spreadsheet has quoted and padded them."""
    meta = {}
    for line in lines:
        text = line.strip().rstrip(",;\t ")
        if text.startswith('"'):
            text = re.sub(r'(?:[,;\t]"")+$', "", text).removesuffix('"').replace('""', '"')
        if match := _META_LINE.fullmatch(text):
            meta[match[1].lower()] = match[2].strip()
    return meta


def separator_of(lines: list[str]) -> str | None:
    """The separator that gives the most lines of numbers, or in a table that is mostly text, the most cells."""
    filled = [line for line in lines if line.strip() and not is_comment(line)]
    sample = filled[:12] + filled[12:][-20:]
    merits = {separator: _merit(sample, separator) for separator in SEPARATORS}
    if not any(merits.values()):
        # Text holds spaces of its own, so they separate only where nothing else does.
        merits = {each: sum(line.count(each) for line in sample) if each else len(sample) // 2 for each in SEPARATORS}
    return max(merits, key=merits.__getitem__)


def sniff(lines: list[str], path: Path, wordy: bool = False) -> Dialect:
    """Find the dialect in these lines from the top of a file. The rows of a `wordy` table may be mostly text."""
    candidates = [index for index, line in enumerate(lines) if line.strip() and not is_comment(line)]
    separator = separator_of(lines)
    split_lines = ((index, split(lines[index], separator)) for index in candidates)
    rows = dict(islice((pair for pair in split_lines if _is_data(pair[1], wordy)), _ROWS_SNIFFED))
    if not rows:
        raise InputError(
            "there are no rows of numbers here, only text or NaN. A recording is a table of numbers over time.", path
        )
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    if width > MOST_COLUMNS:
        raise InputError(f"the table has {width:,} columns, and the limit is {MOST_COLUMNS:,}.", path)
    # A preamble has numbers too, but above the first line of names, and seldom as many.
    names = (i for i in candidates if i not in rows and i < max(rows) and _filled(split(lines[i], separator)) >= width)
    header = next(names, -1)
    if sum(
        len(cells) == width for index, cells in rows.items() if index < header
    ) < _LEAST_ROWS_WITHOUT_HEADER and not any(
        len(_header_cells(lines[i], separator, width)) >= width - 1 and i not in rows
        for i in range(min(rows))
        if not _META_LINE.match(lines[i])
    ):
        rows = {index: cells for index, cells in rows.items() if index > header}
    first = next((index for index, cells in rows.items() if len(cells) >= min(width, 3)), min(rows))
    above = [line for line in lines[:first] if line.strip(' ,;\t"') and not _META_LINE.match(line.strip())]
    headers = [_header_cells(line, separator, width) for line in above[: -_HEADER_LINES - 1 : -1]]
    decimal = decimal_mark(cell for cells in rows.values() for cell in cells)
    return Dialect(separator, decimal, width, first, headers)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells[: MOST_COLUMNS + 1])


def _numbers_in(cells: list[str]) -> list[float]:
    return [value for cell in cells if cell.strip() and (value := _either(cell)) is not None]


def _either(cell: str) -> float | None:
    value = number(cell, ".")
    return number(cell, ",") if value is None else value


def _is_data(cells: list[str], wordy: bool = False) -> bool:
    values = _numbers_in(cells[: MOST_COLUMNS + 1])
    return len(values) >= max(2, 0 if wordy else _filled(cells) / 2) and not all(map(math.isnan, values))


def _merit(lines: list[str], separator: str | None) -> int:
    """Lines that are data, with a half for each that holds no text at all."""
    rows = [cells for line in lines if _is_data(cells := split(line, separator))]
    return 2 * len(rows) + sum(len(_numbers_in(cells)) == _filled(cells) for cells in rows)


def _header_cells(line: str, separator: str | None, width: int) -> list[str]:
    """A header may use another separator than its rows."""
    line = line.lstrip("#%/ ")
    spaced = re.sub(r"\s+(?=[(\[])", "", line)
    options = [split(spaced if each is None else line, each) for each in (separator, *SEPARATORS)]
    options.append(re.split(r"\s{2,}", line.strip()))
    fitting = next((cells for cells in options if len(cells) == width), None)
    return [
        cell.strip()[:200] for cell in (fitting or max(options[:-2], key=len) if separator else fitting or options[0])
    ]
