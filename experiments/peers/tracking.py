"""The same comparison for five real people at the cursor task, by the energy score on test trials. Needs --data."""

from functools import partial
from statistics import mean
from typing import Any

import bclone
from bclone.core.play.evaluation import energy_score
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.peers.contest import Contest, Play, medians
from bclone.experiments.peers.games import CursorGame
from bclone.games.tracking.domain import Tracking

_PLAYS = 16


def run(setup: Setup) -> Result:
    folders = sorted(path for path in setup.folder("tracking").iterdir() if path.is_dir())[: 1 if setup.quick else None]
    people = [(bclone.load(folder / "train"), bclone.load(folder / "test")) for folder in folders]
    return medians(
        [row for rows in setup.in_parallel(partial(_compare, quick=setup.quick), people, "comparing") for row in rows]
    )


def _compare(seed: int, person: tuple[list[bclone.Trace], list[bclone.Trace]], quick: bool) -> list[dict[str, Any]]:
    training, tests = person

    def judge(play: Play) -> float:
        return mean(energy_score(Tracking(), trial, play(trial, _PLAYS)) for trial in tests)

    counts = (1,) if quick else (1, 3, len(training))
    contest = Contest(CursorGame(), "tracker", "all", training, judge, default_fit=True)
    return [{"teacher": "real people", **row} for row in contest.rows(counts, seed, quick)]
