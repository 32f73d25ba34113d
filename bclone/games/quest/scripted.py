"""The scripted player, with a start for its search that is read off the recorded choices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy

from bclone.controllers.fitness import Plan
from bclone.controllers.parameters import Params
from bclone.controllers.quest import scripted
from bclone.games.quest.forecasts import choices
from bclone.games.quest.recordings import episode_of
from bclone.traces.trace import Floats, Trace

# In units of appetite. Each fit starts from the one before, and the last is nearly the agent's own hard choice.
_SOFTNESSES = (0.3, 0.1, 0.03, 0.01)
_STRAYING = 0.01


def _plan(recordings: Sequence[Trace], usual: Plan) -> Plan:
    return usual._replace(starts=[*usual.starts, *_appetites(recordings)])


def _appetites(recordings: Sequence[Trace]) -> Iterator[Params]:
    """The agent's score is flat between jumps, and a search sticks on it. A softened choice has a slope."""
    if not (made := [each for run in recordings for each in choices(episode_of(run))]):
        return
    space = scripted.SCRIPTED.space
    names = space.select("appetites")
    price, shape = names.index("distance_weight"), (len(made), max(len(found) for found, _ in made))
    kinds, ways = np.zeros(shape, int), np.zeros(shape)
    offered, needed, taken = np.zeros((3, *shape), bool)
    for row, (found, goal) in enumerate(made):
        for column, option in enumerate(found):
            at = row, column
            kinds[at], ways[at] = names.index(option.appetite), option.distance
            offered[at], needed[at], taken[at] = True, option.needed, option.first == goal
    spans = np.array([space[name].high - space[name].low for name in names])

    def neg_log_likelihood(shares: Floats, softness: float) -> float:
        values = shares * spans
        utilities = np.maximum(values[kinds], np.where(needed, 0, -1)) - values[price] * ways
        probabilities = scipy.special.softmax(np.where(offered, utilities / softness, -np.inf), axis=1)
        return float(-np.log((probabilities * taken).sum(axis=1) + _STRAYING).sum())

    bounds = np.array([(space[name].low, space[name].high) for name in names]) / spans[:, None]
    shares = np.array([space[name].default for name in names]) / spans
    for softness in _SOFTNESSES:
        shares = scipy.optimize.minimize(neg_log_likelihood, shares, (softness,), "L-BFGS-B", bounds=bounds).x
        yield dict(zip(names, (shares * spans).tolist(), strict=True))


SCRIPTED = replace(scripted.SCRIPTED, plan=_plan)
