"""Clone each person with the help of the others, and let the clones play every level."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bclone
from bclone.experiments.dodge.domain import Dodge

_LEAST_FOR_A_GROUP = 3


class Prediction(NamedTuple):
    win_rate: float
    low: float
    high: float


def clone_everyone(
    game: Dodge, runs: Mapping[str, Sequence[bclone.Trace]], **options: Any
) -> dict[str, bclone.Profile]:
    """Fit each person alone, and then again with what that showed of them all as the prior."""
    alone = _fit_each(game, runs, **options)
    if len(alone) < _LEAST_FOR_A_GROUP:
        return alone
    return _fit_each(game, runs, prior=bclone.group(alone.values()), **options)


def predict(game: Dodge, clone: bclone.Profile, plays: int, seed: int) -> dict[str, Prediction]:
    """For every level under each of its conditions."""
    outlooks = {name: bclone.outlook(clone, name, domain=game, runs=plays, seed=seed) for name in game.levels}
    return {name: Prediction(each.win_rate, *each.win_interval) for name, each in outlooks.items()}


def _fit_each(game: Dodge, runs: Mapping[str, Sequence[bclone.Trace]], **options: Any) -> dict[str, bclone.Profile]:
    clones = {}
    for person, clone in bclone.fit_many(runs, domain=game, **options):
        if isinstance(clone, bclone.InputError):
            raise bclone.InputError(f"{person} could not be cloned: {clone}")
        clones[person] = clone
    return dict(sorted(clones.items()))
