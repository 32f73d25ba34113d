"""Rows of the thesis's table: run a study file, and set its figures beside the published ones."""

from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

from bclone.experiments.catalogue import Result, Setup

THRESHOLD = 0.04
SEARCHES = {"published": "the published search", "ours": "our search"}

#: For one search: from a learner and a measure, by default the error, to the median over seeds.
Medians = Callable[..., float]


def rerun(
    setup: Setup, name: str, published: Mapping[str, float | None], conclusions: Mapping[str, Callable[[Medians], bool]]
) -> Result:
    trials = setup.study(Path(__file__).with_name(f"{name}.toml")).rows

    def medians(search: str) -> Medians:
        def of(learner: str, measure: str = "error") -> float:
            values = [row[measure] for row in trials if (row["learner"], row["optimizer"]) == (learner, search)]
            return float(median(float("inf") if value is None else value for value in values))

        return of

    rows = [
        {
            "simulated teacher": next(row["teacher"] for row in trials if row["learner"] == learner),
            "free": learner,
            "the thesis": "no improvement" if figure is None else figure,
            "at the start": medians("ours")(learner, "start_error"),
            **{label: medians(search)(learner) for search, label in SEARCHES.items()},
        }
        for learner, figure in published.items()
    ]
    verdicts = {
        f"{text}, with {label}": "holds" if holds(medians(search)) else "does not hold"
        for text, holds in conclusions.items()
        for search, label in SEARCHES.items()
    }
    return Result(rows, verdicts)


def visibly_higher(error: float, other: float) -> bool:
    """Twice as high, and by more than a millimetre."""
    return error > max(2 * other, other + 0.001)
