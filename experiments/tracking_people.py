"""Are five real people cloned at the cursor task, and told apart? Fits train/, judges on test/. Needs --data."""

from itertools import combinations
from statistics import mean
from typing import Any

import bclone
from bclone.core.clones.resolving import find_clone
from bclone.core.play.simulation import replay_all
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup

_PLAYS = 10


def run(setup: Setup) -> Result:
    folders = sorted(path for path in setup.folder("tracking").iterdir() if path.is_dir())[: 2 if setup.quick else None]
    training = {folder.name: [folder / "train"] for folder in folders}
    training["everyone"] = [folder / "train" for folder in folders]
    settings = bclone.Settings(budget=200, certainty=False) if setup.quick else None
    clones = {
        name: bclone.fit(training[name], settings=settings, seed=setup.seed)
        for name in setup.each(list(training), "fitting")
    }
    rows = [_judge(folder.name, bclone.load(folder / "test"), clones, setup.seed) for folder in folders]
    summary = {
        "clone to person over person to repeat": mean(row["clone to person"] / row["person to repeat"] for row in rows),
        "clone to clone over person to repeat": mean(row["clone to clone"] / row["person to repeat"] for row in rows),
        "personal fit beats the pooled one": sum(row["score"] < row["pooled fit's score"] for row in rows),
        "trials matched to their person": sum(row["matched"] for row in rows),
        "trials": 4 * len(rows),
        "people who pass every check": sum(not row["failed checks"] for row in rows),
    }
    return Result(rows, summary)


def _judge(person: str, trials: list[bclone.Trace], clones: dict[str, bclone.Profile], seed: int) -> dict[str, Any]:
    own = find_clone(clones[person])
    game = own.domain
    scores = [
        {name: bclone.evaluate(clone, trial, seed=seed).score for name, clone in clones.items()} for trial in trials
    ]
    plays = [replay_all(own, [trial] * _PLAYS, derive(seed, "plays", index)) for index, trial in enumerate(trials)]
    repeats = [(a, b) for a, b in combinations(trials, 2) if game.task(a) == game.task(b)]
    checked = bclone.check(clones[person], trials, seed=seed)
    stillness = next(check for check in checked.model_checks if check.name == "stillness")
    return {
        "person": person,
        "grade": checked.grade,
        "failed checks": "; ".join(
            f"{check.name} {check.observed:.3g} (clone {check.low:.3g} to {check.high:.3g})"
            for check in checked.model_checks
            if not check.passed
        ),
        "hand still": stillness.observed,
        "clone's hand still": stillness.replicated,
        "clone to person": mean(
            bclone.compare(t, play) for t, each in zip(trials, plays, strict=True) for play in each
        ),
        "person to repeat": mean(bclone.compare(a, b) for a, b in repeats),
        "clone to clone": mean(bclone.compare(a, b) for each in plays for a, b in combinations(each, 2)),
        "score": mean(each[person] for each in scores),
        "pooled fit's score": mean(each["everyone"] for each in scores),
        "matched": sum(min(set(each) - {"everyone"}, key=each.__getitem__) == person for each in scores),
    }
