"""Simulated players whom the level designer knows only by their clone."""

from collections.abc import Callable
from typing import NamedTuple

import bclone
from bclone.experiments import strangers
from bclone.experiments.people import VISIT, random_person, record_visit
from bclone.physics.balance.level import Level
from bclone.seeds import derive, stream


class Hidden(NamedTuple):
    clone: bclone.Profile
    #: From a level and a number of runs to the runs of the player themselves.
    play: Callable[[Level, int], list[bclone.Trace]]


def hidden_person(seed: int, index: int, quick: bool) -> Hidden:
    person, luck = random_person(seed, index), derive(seed, "hidden", index)
    clone = _fit(record_visit(person, seed, index), seed, quick)
    return Hidden(clone, lambda level, runs: bclone.simulate(level, "human", person, runs=runs, seed=luck, workers=1))


def hidden_stranger(seed: int, index: int, quick: bool) -> Hidden:
    """Built differently from `human`, and recorded through a poor sensor."""
    rng = stream(seed, "stranger", index)
    stranger = strangers.random_stranger(index % 2 == 0, rng)
    visit = [strangers.play(stranger, level, int(rng.integers(2**31)))[0] for level in VISIT]
    clone = _fit([strangers.through_sensor(run, rng) for run in visit], seed, quick)
    return Hidden(clone, lambda level, runs: strangers.play(stranger, level, derive(seed, "hidden", index), runs))


def _fit(runs: list[bclone.Trace], seed: int, quick: bool) -> bclone.Profile:
    settings = bclone.Settings(budget=150, certainty=False) if quick else None
    return bclone.fit(runs, settings=settings, seed=seed, workers=1)
