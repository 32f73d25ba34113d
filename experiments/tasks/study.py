"""One simulated study: people are recorded into a table, fitted, and predicted under a harder condition."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

import bclone
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.tasks.people import Person, trials_of
from bclone.traces.errors import optional_module

_PEOPLE, _TRIALS, _TRIALS_FOR_TRUTH = 8, 12, 400


class Design(NamedTuple):
    task: Any
    people: type[Person]
    observations: Sequence[str]
    condition: str
    recorded: Sequence[float]
    unseen: float


def run_study(design: Design, setup: Setup) -> Result:
    rng = stream(setup.seed, "study")
    count, trials, plays = (1, 1, 8) if setup.quick else (_PEOPLE, _TRIALS, _TRIALS_FOR_TRUTH)
    people = {f"simulated-{number + 1}": design.people.drawn(number, rng) for number in range(count)}
    table = _table(design, people, trials, rng)
    domain = bclone.GymDomain(design.task.__name__.lower(), design.task, names=design.observations)
    options: dict[str, Any] = {"settings": bclone.Settings(budget=30, certainty=False)} if setup.quick else {}
    unseen, began = {design.condition: [design.unseen]}, time.process_time()
    study = bclone.fit_people(table, domain, unseen=unseen, runs=plays, seed=setup.seed, workers=1, **options)
    seconds = (time.process_time() - began) / count
    if study.failed:
        raise RuntimeError(f"not everyone was fitted: {study.failed}")
    setup.keep(f"tasks-{domain.name}", study.plot())

    rows: list[dict[str, Any]] = []
    for name, person in people.items():
        *recorded, new = sorted(
            (row for row in study.success if row.player == name), key=lambda row: row.conditions[design.condition]
        )
        rates = [row.observed for row in recorded]
        truth = np.mean([trial.won for trial in trials_of(person, design.task, design.unseen, plays, rng)])
        rows.append(
            {"person": name, "kind": person.kind, "truth": float(truth), "clone": new.predicted}
            | {"low": new.low, "high": new.high}
            | {"hardest recorded": rates[-1], "logistic": _extrapolated(design, rates, trials)}
        )
    summary: dict[str, Any] = {"people": f"{count}, simulated"}
    for guess in ("clone", "hardest recorded", "logistic"):
        misses = [100 * abs(row[guess] - row["truth"]) for row in rows]
        summary[f"{guess}: median miss, points"] = float(np.median(misses))
        summary[f"{guess}: mean miss, points"] = float(np.mean(misses))
    summary["intervals that hold"] = float(np.mean([row["low"] <= row["truth"] <= row["high"] for row in rows]))
    summary["their median width, points"] = float(np.median([100 * (row["high"] - row["low"]) for row in rows]))
    return Result(rows, summary | {"processor seconds for a person's fit and predictions": seconds})


def _table(design: Design, people: dict[str, Person], trials: int, rng: np.random.Generator) -> Any:
    rows = []
    for name, person in people.items():
        played = [(value, trials_of(person, design.task, value, trials, rng)) for value in design.recorded]
        # The conditions take turns.
        in_order = [(value, own[turn]) for turn in range(trials) for value, own in played]
        for number, (value, trial) in enumerate(in_order, 1):
            actions = [*np.ravel(trial.actions), np.nan]
            rows += [
                (name, number, value, int(trial.won), *seen, action)
                for seen, action in zip(trial.observations, actions, strict=True)
            ]
    columns = ["person", "trial", design.condition, "success", *design.observations, "action"]
    return optional_module("pandas", "pandas").DataFrame(rows, columns=columns)


def _extrapolated(design: Design, rates: Sequence[float], trials: int) -> float:
    """By a logistic curve through a person's rates. A weak penalty keeps it finite for someone who never lost."""
    centre, scale = np.mean(design.recorded), np.ptp(design.recorded)
    *places, unseen = (np.array([*design.recorded, design.unseen]) - centre) / scale

    def loss(line: Any) -> float:
        logits = line[0] + line[1] * np.array(places)
        return float(trials * (np.logaddexp(0, logits) - rates * logits).sum() + line @ line / 50)

    height, slope = scipy.optimize.minimize(loss, np.zeros(2)).x
    return float(scipy.special.expit(height + slope * unseen))
