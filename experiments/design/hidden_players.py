"""Simulated players whom the level designer knows only by their clone."""

from collections.abc import Callable
from typing import NamedTuple

import bclone
from bclone.core.seeds import derive
from bclone.experiments.people import random_person, record_visit
from bclone.physics.balance.level import Level


class Hidden(NamedTuple):
    clone: bclone.Profile
    #: From a level and a number of runs to the runs of the player themselves.
    play: Callable[[Level, int], list[bclone.Trace]]


def hidden_person(seed: int, index: int, quick: bool) -> Hidden:
    person, play_seed = random_person(seed, index), derive(seed, "hidden", index)
    clone = _fit(record_visit(person, seed, index), seed, quick)
    return Hidden(
        clone, lambda level, runs: bclone.simulate(level, "human", person, runs=runs, seed=play_seed, workers=1)
    )


def _fit(runs: list[bclone.Trace], seed: int, quick: bool) -> bclone.Profile:
    settings = bclone.Settings(budget=150, certainty=False) if quick else None
    return bclone.fit(runs, settings=settings, seed=seed, workers=1)
