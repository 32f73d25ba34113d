"""A clone follows its player through later runs, a stretch of play at a time."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bclone.core.clones.clone import Clone, Component
from bclone.core.play.posterior_predictive import PosteriorPredictive
from bclone.core.seeds import derive
from bclone.core.threads import ThreadPool
from bclone.inference.estimators.calibration import Effort, calibrate
from bclone.inference.estimators.outcomes import corrected, hazard_on, uncorrected, with_outcomes
from bclone.traces.trace import Trace

_STRETCH_SECONDS = 300
#: In runs, for the player as they usually are now, and for their very next run. Three of them are calibrated to.
_HALF_LIFE, _HALF_LIFE_IN_A_VISIT = 10, 3
_EFFORT = Effort(draws=80, rounds=2, inflation=1.0, in_python=(48, 2))
#: A lasting change must be this many standard deviations, or chance would undo what a longer fit has found.
_CLEAR_CHANGE = 2.0


def follow(
    clone: Clone, runs: Sequence[Trace], seed: int, workers: int | None = None, in_a_visit: bool = False
) -> Clone:
    """The clone as the player is after these prepared runs, which come oldest first.

    Args:
        in_a_visit: Whether the player plays on at once, and so is still as tired or as warmed up.
    """
    if not runs:
        return clone
    clone, half_life = uncorrected(clone), _HALF_LIFE_IN_A_VISIT if in_a_visit else _HALF_LIFE
    with ThreadPool(1 if clone.in_python else workers) as threads:
        for number, stretch in enumerate(stretches_of(runs)):
            own_seed, moved = derive(seed, "stretch", number), clone
            if recent := [run for run in stretch if clone.domain.shows_steering(run)][-3 * half_life :]:
                weights = 0.5 ** (np.arange(len(recent))[::-1] / half_life)
                predictive = PosteriorPredictive(clone.domain, recent, weights, threads)
                moved = _calibrated(clone, predictive, own_seed, however_slight=in_a_visit)
            clone = with_outcomes(moved, stretch, own_seed, _unseen_change(clone, moved, recent, own_seed))
    return corrected(clone, runs, seed)


def stretches_of(runs: Sequence[Trace]) -> list[Sequence[Trace]]:
    """Even parts of about five minutes."""
    ends = np.cumsum([run.seconds for run in runs])
    count = max(round(ends[-1] / _STRETCH_SECONDS), 1)
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1])
    return [[runs[place] for place in part] for part in np.split(np.arange(len(runs)), cuts) if len(part)]


def _calibrated(clone: Clone, recent: PosteriorPredictive, seed: int, however_slight: bool) -> Clone:
    playing, moved = {draw.agent for draw in clone.draws}, {}
    for part in (each for each in clone.components if each.agent in playing and each.agent.changing):
        after = calibrate(part, part.agent.changing, [recent], seed, _EFFORT).component
        if however_slight or _clearly_changed(part, after):
            moved[part] = after
    if not moved:
        return clone
    return replace(
        clone, components=tuple(moved.get(each, each) for each in clone.components), calibrated=True
    ).thinned()


def _clearly_changed(before: Component, after: Component) -> bool:
    columns = [list(after.agent.space).index(name) for name in after.agent.changing]
    change = after.draws.mean(axis=0) - before.draws.mean(axis=0)
    return bool((abs(change) > _CLEAR_CHANGE * after.draws.std(axis=0))[columns].any())


def _unseen_change(before: Clone, after: Clone, runs: Sequence[Trace], seed: int) -> float:
    """How much further the logarithm of the player's hazard is expected to have moved than the clone's has."""
    share = float(np.mean([draw.agent.understatement for draw in after.draws]))
    # A clone without outcomes is no earlier state of this player.
    if after is before or not (share and before.outcomes):
        return 0.0
    return share * math.log(hazard_on(after, runs, seed) / hazard_on(before, runs, seed))
