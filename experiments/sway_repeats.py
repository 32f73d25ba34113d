"""Taking real people's repeats of quiet standing as visits, who is called changed, and is foam told from the floor?"""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.progress.following import Course, progress_of
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.experiments.catalogue import Result, Setup

_CONDITIONS = {
    ("Open", "Firm"): "eyes open",
    ("Closed", "Firm"): "eyes closed",
    ("Open", "Foam"): "eyes open on foam",
    ("Closed", "Foam"): "eyes closed on foam",
}
_REPEATS = 3


def run(setup: Setup) -> Result:
    people: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with (setup.folder("boards/bds") / "all-trials.csv").open(encoding="utf-8", newline="") as file:
        for trial in csv.DictReader(file):
            people[trial["Subject"]][_CONDITIONS[trial["Vision"], trial["Surface"]]].append(
                10 * float(trial["COPvelo"])
            )
    rows: list[dict[str, Any]] = [{"person": person} | _judge(velocities) for person, velocities in people.items()]
    counted = {question: [row[question] for row in rows if row[question] is not None] for question in list(rows[0])[1:]}
    return Result(rows, {question: f"{sum(answers)} of {len(answers)}" for question, answers in counted.items()})


def _judge(velocities: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    """An answer is None where the person lacks the trials for it."""
    whole = {condition: each for condition, each in velocities.items() if len(each) >= _REPEATS}
    visits = [{condition: each[repeat] for condition, each in whole.items()} for repeat in range(_REPEATS)]
    second, third = _changes(visits[:2]), _changes(visits)
    answers: dict[str, Any] = {
        "changed in any condition at the second visit": bool(second) if whole else None,
        "changed in any condition at the third visit": bool(third) if whole else None,
        "changed at either": bool(second or third) if whole else None,
    }
    for eyes in ("eyes open", "eyes closed"):
        floor, foam = velocities.get(eyes), velocities.get(f"{eyes} on foam")
        # The stand on foam is passed off as one more on the floor.
        noticed = _changes([{eyes: floor[0]}, {eyes: foam[0]}]) if floor and foam else None
        answers[f"foam after the floor is called worse, {eyes}"] = (
            None if noticed is None else any(each.dropped for each in noticed)
        )
    return answers


def _changes(visits: Sequence[Mapping[str, float]]) -> list[Course]:
    records = [
        VisitRecord.model_validate(
            {
                "conditions": Conditions(device="board"),
                "stands": {condition: {"mean_velocity_mm_s": velocity} for condition, velocity in stands.items()},
            }
        )
        for stands in visits
    ]
    return progress_of([Visit(record, None) for record in records]).changes
