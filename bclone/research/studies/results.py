"""What a study found."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class StudyResult:
    """What a study found.

    Attributes:
        rows: One for each trial: its factors, its seed, its measures, and `failure` if it failed.
        summary: One for each condition and measure: the mean over seeds with its 95% interval, and the median.
        tests: One for each two conditions that differ in one factor, paired by seed.
        trials: As `rows`, and with each trial's fitted parameters, learning curve, seconds and library versions.
        resumed: How many trials an earlier run had finished.
    """

    rows: list[Row]
    summary: list[Row]
    tests: list[Row]
    trials: list[Row]
    resumed: int
