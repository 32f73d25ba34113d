"""The scripted player, with its likelihood, and a start for its search that is read off the recorded choices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy

from bclone.controllers.fitness import Plan
from bclone.controllers.parameters import Params
from bclone.controllers.quest import scripted
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal
from bclone.games.quest.forecasts import boundaries, choices
from bclone.games.quest.recordings import episode_of
from bclone.traces.trace import Floats, Trace

# In units of appetite. Each fit starts from the one before, and the last is nearly the agent's own hard choice.
_SOFTNESSES = (0.3, 0.1, 0.03, 0.01)
_STRAYING = 0.01
_NAMES = scripted.SCRIPTED.space.select("appetites")


class _Table(NamedTuple):
    """Of choices, each with shape (choices, options). `kinds` are places in `_NAMES`."""

    kinds: Any
    ways: Floats
    offered: Any
    needed: Any
    taken: Any

    @classmethod
    def of(cls, made: Sequence[tuple[list[scripted.Option], Goal | None]]) -> "_Table":
        shape = len(made), max([1, *(len(found) for found, _ in made)])
        table = cls(np.zeros(shape, int), np.zeros(shape), *np.zeros((3, *shape), bool))
        for row, (found, goal) in enumerate(made):
            for column, option in enumerate(found):
                at = row, column
                table.kinds[at], table.ways[at] = _NAMES.index(option.appetite), option.distance
                table.offered[at], table.needed[at], table.taken[at] = True, option.needed, option.first == goal
        return table

    def utilities(self, values: Floats) -> Floats:
        liking = np.maximum(values[self.kinds], self.needed - 1.0)
        return np.where(self.offered, liking - values[_NAMES.index("distance_weight")] * self.ways, -np.inf)


def chances(episodes: Sequence[Episode]) -> Callable[[Params], Floats]:
    """What `goal_probabilities` gives to each recorded goal, for all the recordings at once."""
    made = [
        (episode.level, state, next(iter(taken), None))
        for episode in episodes
        for state, taken in zip(*boundaries(episode), strict=True)
    ]
    upgrades = [scripted.unworn_upgrade(level, state) for level, state, _ in made]
    would_equip = np.array([each is not None for each in upgrades], bool)
    equipped = np.array([each == goal for each, (*_, goal) in zip(upgrades, made, strict=True)], bool)
    gave_up = np.array([goal is None for *_, goal in made], bool)

    @cache
    def table_at(margin: int) -> _Table:
        return _Table.of([(scripted.options(level, state, margin), goal) for level, state, goal in made])

    def of_taken(params: Params) -> Floats:
        table, stray = table_at(int(params["health_margin"])), float(params["random_goal"])
        best, count = table.utilities(np.array([params[name] for name in _NAMES])).argmax(axis=1), table.offered.sum(1)
        found = (
            stray / np.maximum(count, 1) * table.taken.sum(1) + (1 - stray) * table.taken[np.arange(len(made)), best]
        )
        return np.where(would_equip & bool(params["equip_at_once"]), equipped, np.where(count, found, gave_up))

    return of_taken


def _plan(recordings: Sequence[Trace], usual: Plan) -> Plan:
    return usual._replace(starts=[*usual.starts, *_appetites(recordings)])


def _appetites(recordings: Sequence[Trace]) -> Iterator[Params]:
    """The agent's score is flat between jumps, and a search sticks on it. A softened choice has a slope."""
    if not (made := [each for run in recordings for each in choices(episode_of(run))]):
        return
    space, names, table = scripted.SCRIPTED.space, _NAMES, _Table.of(made)
    spans = np.array([space[name].high - space[name].low for name in names])

    def neg_log_likelihood(shares: Floats, softness: float) -> float:
        probabilities = scipy.special.softmax(table.utilities(shares * spans) / softness, axis=1)
        return float(-np.log((probabilities * table.taken).sum(axis=1) + _STRAYING).sum())

    bounds = np.array([(space[name].low, space[name].high) for name in names]) / spans[:, None]
    shares = np.array([space[name].default for name in names]) / spans
    for softness in _SOFTNESSES:
        shares = scipy.optimize.minimize(neg_log_likelihood, shares, (softness,), "L-BFGS-B", bounds=bounds).x
        yield dict(zip(names, (shares * spans).tolist(), strict=True))


SCRIPTED = replace(scripted.SCRIPTED, plan=_plan)
