"""Let parameters differ between stretches of a level, but only where left-out runs are the better for it."""

from collections.abc import Callable, Mapping

import numpy as np

from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream
from bclone.inference.estimators.blocks import Blocks
from bclone.inference.search.problem import Problem

_SURE = 0.95


def worthwhile_factors(
    training: Problem,
    unseen: Problem,
    candidates: Mapping[str, list[str]],
    search: Callable[[Problem], Params],
    seed: int,
) -> list[str]:
    """`training` starts at the plain fit of the runs that `unseen` does not hold."""
    space, plain = training.draw.agent.space, training.draw.params
    objective = unseen.objective(unseen.draw.domain.yardstick(unseen.recordings), derive(seed, "stretches"))
    blocks = Blocks(objective.runs, stream(seed, "stretches"))
    kept = []
    for name, factors in candidates.items():
        base = [name] if name in training.free else []
        # Both sides get the same further search, or the variation would be credited with it.
        fits = [search(training.narrowed(free=free)) if free else plain for free in (base, base + factors)]
        without, varied = blocks.shares(objective.score(np.array([space.numbers(each) for each in fits])))
        if blocks.share_of_wins(without[None], varied)[0] <= 1 - _SURE:
            kept += factors
    return kept
