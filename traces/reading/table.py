"""A table of numbers, before anyone knows what they mean."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bclone.traces.errors import InputError
from bclone.traces.reading.labels import Label
from bclone.traces.reading.layouts import PLAIN, Layout
from bclone.traces.reading.questions import Question, UnclearError
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.trace import Floats

Rows = NDArray[np.int64]


@dataclass
class Table:
    """The numbers of a file, before their meaning is known.

    Attributes:
        headers: The lines above the numbers that may name the columns, the nearest first, cell by cell.
        values: Shape (rows, columns). NaN where a cell is missing or is not a number.
        lines: Each row's line in the file.
        texts: For each column, the line and the content of its first cell that is text and not a number.
        changes: For each column, the lines at which its text is other than before.
        labels: The columns of words, whose `values` are the words' numbers.
        how: How the file was read, for a person.
        warnings: What was dropped or assumed.
        stated: The rate and the units that the layout's preamble gives.
        devices: The line above the header, where the layout names its plates there.
        trial_starts: The rows at which a further trial begins.
        place: What `lines` counts.
        read_as: See `Reading`.
        signature: See `Reading`.
    """

    path: Path
    headers: list[list[str]]
    values: Floats
    lines: Rows
    meta: dict[str, str] = field(default_factory=dict)
    texts: dict[int, tuple[int, str]] = field(default_factory=dict)
    changes: dict[int, list[int]] = field(default_factory=dict)
    labels: dict[int, Label] = field(default_factory=dict)
    how: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    layout: Layout = PLAIN
    stated: dict[str, str] = field(default_factory=dict)
    devices: list[str] = field(default_factory=list)
    trial_starts: Rows = field(default_factory=lambda: np.zeros(0, np.int64))
    place: str = "line"
    signature: str = ""
    read_as: ImportSettings = field(default_factory=ImportSettings)

    def label(self, key: str) -> int | None:
        return next((index for index, label in self.labels.items() if key in label.keys), None)

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(problem, self.path, line)

    def unclear(self, cause: str, question: Question) -> UnclearError:
        return UnclearError(cause, question, self.path, self.signature)

    def ask(self, question: Question, assumed: str, advice: str | None = None) -> None:
        """Go on with an assumption, and say so. Each plate may raise the same doubt."""
        if all(question.key != each.key for each in self.questions):
            self.questions.append(replace(question, warning=f"{assumed} {advice or question.advice}"))
            self.warnings.append(self.questions[-1].warning)

    def drop(self, rows: Rows, bad: NDArray[np.bool_], why: str) -> Rows:
        """The rows without the bad ones, which are noted."""
        if not bad.any():
            return rows
        self.warnings.append(dropped(int(bad.sum()), f"{self.place} {self.lines[rows[bad.argmax()]]}", why))
        return rows[~bad]


def dropped(count: int, where: str, why: str) -> str:
    return f"Left out {count:,} row{'s' * (count > 1)} {why} ({'the first at ' * (count > 1)}{where})."
