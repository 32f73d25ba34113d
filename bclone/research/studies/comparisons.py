"""Intervals over seeds, and paired tests between conditions."""

import math
from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bclone.research.multiple_testing import holm
from bclone.research.studies.planning import FACTORS
from bclone.research.studies.results import Row

MEASURES = (
    *("error", "unseen_error", "unseen_energy", "unseen_score", "parameter_error"),
    *("start_error", "evaluations", "evaluations_to_target"),
)


def conditions_of(rows: list[Row]) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[factor] for factor in FACTORS)].append(row)
    return groups


def main_measures(rows: list[Row]) -> dict[str, str]:
    """For each teacher, the sternest that all its finished trials have. A mean distance favours a steady clone."""
    found = {}
    for teacher in dict.fromkeys(row["teacher"] for row in rows):
        own = [row for row in rows if row["teacher"] == teacher and not row["failure"]]
        # Recordings are too few for an energy distance, and the score is proper too.
        names = ("unseen_energy", "unseen_error") if all(row["simulated"] for row in own) else ("unseen_score",)
        found[teacher] = next(
            (name for name in names if own and all(row.get(name) is not None for row in own)), "error"
        )
    return found


def summarise(rows: list[Row]) -> list[Row]:
    """The interval is Student's, around the mean."""
    summary = []
    for condition, members in conditions_of(rows).items():
        labels = dict(zip(FACTORS, condition, strict=True)) | {"simulated": members[0]["simulated"]}
        for measure in (name for name in MEASURES if name in members[0] or name == "error"):
            values = [row[measure] for row in members if row.get(measure) is not None]
            mean, median = (float(each(values)) if values else None for each in (np.mean, np.median))
            low = high = None
            if measure == "evaluations_to_target" and (
                missed := sum(not row["failure"] for row in members) - len(values)
            ):
                # Leaving out the seeds that never got there would make the worst search look the fastest.
                middle = float(np.median([*values, *[math.inf] * missed]))
                mean, median = None, middle if math.isfinite(middle) else None
            if mean is not None and len(values) > 1:
                low, high = mean - margin(values), mean + margin(values)
            counts = {"seeds": len(values), "failed": sum(bool(row["failure"]) for row in members)}
            summary.append(
                labels | {"measure": measure, **counts, "mean": mean, "low": low, "high": high, "median": median}
            )
    return summary


def paired_tests(rows: list[Row]) -> list[Row]:
    """Wilcoxon's signed-rank test, since errors are far from normal; with Holm's correction over the whole study."""
    measures, tests = main_measures(rows), list[Row]()
    values = {
        key: {row["seed"]: row[measures[key[0]]] for row in members if not row["failure"]}
        for key, members in conditions_of(rows).items()
    }
    for place, factor in list(enumerate(FACTORS))[1:]:
        families = defaultdict(list)
        for key in values:
            families[key[:place] + key[place + 1 :]].append(key)
        for a, b in (pair for family in families.values() for pair in combinations(family, 2)):
            if differences := [values[a][seed] - values[b][seed] for seed in values[a] if seed in values[b]]:
                shared = dict(zip(FACTORS, a, strict=True)) | {factor: f"{a[place]} − {b[place]}"}
                p_value = float(scipy.stats.wilcoxon(differences).pvalue) if any(differences) else 1.0
                tests.append(
                    shared
                    | {
                        "measure": measures[a[0]],
                        "pairs": len(differences),
                        "median_difference": float(np.median(differences)),
                        "p": p_value,
                    }
                )
    return [test | {"p_holm": p} for test, p in zip(tests, holm([test["p"] for test in tests]), strict=True)]


def margin(values: ArrayLike) -> float:
    """Half of Student's 95% interval around the mean."""
    count = np.size(values)
    return (
        float(scipy.stats.t.ppf(0.975, count - 1) * np.asarray(values).std(ddof=1)) / math.sqrt(count)
        if count > 1
        else math.nan
    )
