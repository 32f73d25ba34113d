"""Sets of games, and their statistics."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.navigator.space import GOAL
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Setup
from bclone.games.navigator.domain import fly
from bclone.games.navigator.measures import Adaptation, adaptation
from bclone.physics.navigator.rules import POINTS
from bclone.physics.navigator.scenario import BUILT_IN, Scenario, one_change
from bclone.traces.trace import Floats

PAIRS = tuple(permutations(POINTS, 2))
#: A detection after this many seconds is late, and stays out of the thesis's means and correlations.
LATE = 45


class Game(NamedTuple):
    pair: tuple[str, str]
    change: float
    score: int
    adaptation: Adaptation


def count(setup: Setup) -> int:
    return 2 if setup.quick else 30


def numbers(params: Mapping[str, object], agent: Agent = GOAL) -> Floats:
    return agent.space.numbers(agent.space.defaults | params)  # type: ignore[operator]


def play_pairs(setup: Setup, agent: Floats, changes: Sequence[float], seconds: float = 600) -> list[Game]:
    """Every agent meets the same arrivals."""

    def play(task: tuple[tuple[str, str], float, int]) -> Game:
        pair, change, index = task
        flight = fly(agent, one_change(*pair, change, seconds), derive(setup.seed, f"{pair} {change}", index))
        return Game(pair, change, flight.score, adaptation(flight, change))

    tasks = [(pair, change, index) for pair in PAIRS for change in changes for index in range(count(setup))]
    return setup.in_threads(play, tasks, "playing")


@cache
def baseline_scores(goal: str, games: int, seed: int) -> list[int]:
    """In 300 s with the true table."""
    return [fly(numbers({}), BUILT_IN[goal], derive(seed, goal, index), informed=True).score for index in range(games)]


def ideal(setup: Setup, scenario: Scenario) -> float:
    """The baselines, weighted by the time under each goal."""
    lengths = np.diff([*(change.at for change in scenario.goals), scenario.seconds])
    rates = [np.mean(baseline_scores(change.goal, count(setup), setup.seed)) / 300 for change in scenario.goals]
    return float(lengths @ rates)


def shortfall(setup: Setup, game: Game) -> float:
    return ideal(setup, one_change(*game.pair, game.change)) - game.score


def timely(games: Sequence[Game]) -> list[float]:
    return [game.adaptation.detection for game in games if game.adaptation.detection <= LATE]


def mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else math.nan


def arrow(pair: tuple[str, str]) -> str:
    return "→".join(pair)
