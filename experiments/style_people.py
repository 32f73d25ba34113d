"""How well do five real people's traits repeat at the cursor task, and whose is each test trial? Needs --data."""

import numpy as np

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.repeatability import intraclass_correlations, nearest


def run(setup: Setup) -> Result:
    people = sorted(path for path in setup.folder("tracking").iterdir() if path.is_dir())
    train, test = ([bclone.style(person / part).traits for person in people] for part in ("train", "test"))
    trials = [(place, trial) for place, person in enumerate(people) for trial in bclone.load(person / "test")]
    matched = nearest([bclone.style(trial).traits for _, trial in trials], train)
    right = int((matched == np.array([place for place, _ in trials])).sum())
    rows = [
        {"trait": name, "intraclass correlation": each} for name, each in intraclass_correlations(train, test).items()
    ]
    days = {f"tilt-maze, day {day}": " ".join(bclone.style(setup.folder("tilt-maze") / day).portrait) for day in "ab"}
    return Result(rows, {"test trials matched to their person": f"{right} of {len(trials)}", **days})
