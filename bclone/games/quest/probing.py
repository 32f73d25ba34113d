"""The map that will show most about a player: the one on which the planners that fit so far disagree most.

Some games leave a range of parameters that all fit. Draws from it follow the games one by one, by sequential Monte
Carlo (Chopin 2002), and then act as a committee (Seung, Opper and Sompolinsky 1992). They also rescue a stalled search.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import ne
from typing import NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal
from bclone.controllers.quest.space import SPACE
from bclone.core.seeds import stream
from bclone.games.quest.forecasts import boundaries
from bclone.games.quest.planner import games_on
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import State

_DRAWS, _MOVES, _CANDIDATES = 32, 12, 24
MOST_GAMES = 30
#: What a missed goal takes off a draw's log-probability, where some draw misses none.
_PRICE = 3.0
#: A player of whose goals the search misses a larger share is no planner.
_NEARLY = 0.2
_REALS = [name for name, entry in SPACE.items() if entry.kind == "real"]
_SHARE_OF_LEAPS = 0.6
#: From a draw to how many of one game's goals it misses.
_Misses = Callable[[Params], int]


class _Shown(NamedTuple):
    """What a game shows: the goal that was taken in each of some states, if any."""

    level: Map
    states: tuple[State, ...]
    goals: tuple[Goal | None, ...]

    @classmethod
    def by(cls, episode: Episode) -> "_Shown":
        states, taken = boundaries(episode)
        return cls(episode.level, tuple(states), tuple(next(iter(each), None) for each in taken))


class NextMap(NamedTuple):
    level: Map
    #: The share of the draws that win it.
    win_rate: float
    #: The chance that two draws take different goals somewhere on a usual map.
    doubt: float


def next_map(planner: Agent, episodes: Sequence[Episode], seed: int) -> NextMap:
    """For a planner that has its cases, and the games to fit it on, oldest first."""
    draws = _committee(planner, tuple(map(_Shown.by, episodes[-MOST_GAMES:])), seed)[0]
    rng, found = stream(seed, "maps", len(episodes)), []
    for number in rng.integers(10**9, size=_CANDIDATES).tolist():
        level = replace(generate(number, full=True), name=f"full-{number}")
        games = list(map(games_on(planner, level), draws))
        courses = Counter((*game.achievements.values(), game.outcome) for game in games)
        shares = np.array(list(courses.values())) / len(games)
        wins = float(np.mean([game.outcome == "won" for game in games]))
        found.append((-shares @ np.log(shares), NextMap(level, wins, float(1 - shares @ shares))))
    best = max(found, key=lambda each: each[0])[1]
    return best._replace(doubt=float(np.mean([each.doubt for _, each in found])))


def second_opinion(planner: Agent, episodes: Sequence[Episode], best: Params) -> Params:
    """A search may stall on a step just short of an exact fit, where the draws seldom do."""
    shown = tuple(map(_Shown.by, episodes[-MOST_GAMES:]))
    missed = sum(_misses(planner, game)(best) for game in shown)
    if not 0 < missed <= _NEARLY * sum(len(game.goals) for game in shown):
        return best
    draws, games = _committee(planner, shown, 0)
    return min([best, *draws], key=lambda draw: sum(game(draw) for game in games))


# A program that asks after each game pays only for the latest.
@lru_cache(2)
def _committee(planner: Agent, shown: tuple[_Shown, ...], seed: int) -> tuple[list[Params], list[_Misses]]:
    """The draws, and the misses of each game, the latest first."""
    rng = stream(seed, "committee", len(shown))
    if not shown:
        return [{name: _any(name, rng) for name in SPACE} for _ in range(_DRAWS)], []
    draws, earlier = _committee(planner, shown[:-1], seed)
    games = [_misses(planner, shown[-1]), *earlier]
    latest = np.array(list(map(games[0], draws)))
    misses = latest + [sum(game(draw) for game in earlier) for draw in draws]
    weights = np.exp(-_price(misses.min()) * (latest - latest.min()))
    kept = np.searchsorted(weights.cumsum() / weights.sum(), (np.arange(_DRAWS) + rng.random()) / _DRAWS)
    draws, misses = [draws[place] for place in kept], misses[kept]
    for place in np.tile(np.arange(_DRAWS), _MOVES):
        # Metropolis's rule. Its bound is drawn first, so that most proposals fail on a game or two.
        proposal, total = _proposal(draws[place], draws, rng), 0
        bound = misses[place] + rng.exponential() / _price(misses.min())
        for game in games:
            if (total := total + game(proposal)) > bound:
                break
        else:
            draws[place], misses[place] = proposal, total
    return draws, games


def _price(least_misses: int) -> float:
    """A player whom no draw matches tells the draws apart less sharply."""
    return float(_PRICE / np.sqrt(1 + least_misses))


def _misses(planner: Agent, shown: _Shown) -> _Misses:
    expect = planner.controller.forecaster(planner.memory, shown.level, shown.states)
    taken = [{goal: 1.0} if goal else {} for goal in shown.goals]
    return lambda params: sum(map(ne, expect(params), taken))


def _proposal(draw: Params, draws: Sequence[Params], rng: np.random.Generator) -> Params:
    """A leap along the difference of two draws (ter Braak 2006), or else one value drawn afresh."""
    if rng.random() < _SHARE_OF_LEAPS:
        own, a, b = (
            np.array([each[name] for name in _REALS])
            for each in (draw, *(draws[n] for n in rng.integers(_DRAWS, size=2)))
        )
        leapt = own + 10 ** rng.uniform(-1, 0) * (a - b + rng.normal(0, 0.05, len(own)))
        if all(SPACE[name].low <= value <= SPACE[name].high for name, value in zip(_REALS, leapt, strict=True)):
            return draw | dict(zip(_REALS, leapt.tolist(), strict=True))
    name = list(SPACE)[rng.integers(len(SPACE))]
    return draw | {name: _any(name, rng)}


def _any(name: str, rng: np.random.Generator) -> float | str:
    entry = SPACE[name]
    if entry.kind == "real":
        return rng.uniform(entry.low, entry.high)
    return entry.value(float(rng.integers(int(entry.low), int(entry.high) + 1)))
