"""A table of numbers, before anyone knows what they mean."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

Rows = NDArray[np.int64]


@dataclass
class Table:
    """
    Attributes:
        headers: The lines above the numbers that may name the columns, the nearest first, cell by cell.
        values: Shape (rows, columns). NaN where a cell is missing or is not a number.
        lines: Each row's line in the file.
        texts: For each column, the line and the content of its first cell that is text and not a number.
        changes: For each column, the lines at which its text is other than before.
        how: How the file was read, for a person.
        warnings: What was dropped or assumed.
    """

    path: Path
    headers: list[list[str]]
    values: Floats
    lines: Rows
    meta: dict[str, str] = field(default_factory=dict)
    texts: dict[int, tuple[int, str]] = field(default_factory=dict)
    changes: dict[int, list[int]] = field(default_factory=dict)
    how: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(problem, self.path, line)

    def drop(self, rows: Rows, bad: NDArray[np.bool_], why: str) -> Rows:
        """The rows without the bad ones, which are noted."""
        if not bad.any():
            return rows
        self.warnings.append(dropped(int(bad.sum()), int(self.lines[rows[bad.argmax()]]), why))
        return rows[~bad]


def dropped(count: int, line: int, why: str) -> str:
    return f"Left out {count:,} row{'s' * (count > 1)} {why} ({'the first at ' * (count > 1)}line {line})."
