"""Let parameters differ between stretches of a level, but only where left-out runs are the better for it."""

from collections.abc import Callable, Sequence

import numpy as np

from bclone.certainty.blocks import Blocks
from bclone.controllers.parameters import Params
from bclone.fitting.problem import Problem
from bclone.seeds import derive, stream
from bclone.traces.errors import unknown

_SURE = 0.95


def factors_of(problem: Problem, names: Sequence[str]) -> dict[str, list[str]]:
    """The factors that each of these parameters has."""
    space = problem.player.agent.space
    known = dict.fromkeys(entry.varies for entry in space.values() if entry.varies)
    for name in names:
        if name not in known:
            raise unknown("parameter that can vary", name, known)
    return {name: [factor for factor in space if space[factor].varies == name] for name in names}


def worthwhile_factors(
    training: Problem, unseen: Problem, names: Sequence[str], search: Callable[[Problem], Params], seed: int
) -> list[str]:
    """`training` starts at the plain fit of the runs that `unseen` does not hold."""
    space, plain = training.player.agent.space, training.player.params
    objective = unseen.objective(unseen.player.domain.yardstick(unseen.recordings), derive(seed, "stretches"))
    blocks = Blocks(objective.runs, stream(seed, "stretches"))
    kept = []
    for name, factors in factors_of(training, names).items():
        base = [name] if name in training.free else []
        # Both sides get the same further search, or the variation would be credited with it.
        rivals = [search(training.narrowed(free=free)) if free else plain for free in (base, base + factors)]
        without, varied = blocks.shares(objective.score(np.array([space.numbers(each) for each in rivals])))
        if blocks.chance_of_winning(without[None], varied)[0] <= 1 - _SURE:
            kept += factors
    return kept
