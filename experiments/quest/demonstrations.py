"""Scripted demonstrations, and planners that follow them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

from scipy import stats

from bclone.controllers.parameters import Params
from bclone.controllers.quest.cases import Library
from bclone.controllers.quest.episode import Episode
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Setup
from bclone.games.quest.planner import PLANNER
from bclone.games.quest.playing import STYLES, Party, demonstrate
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map


def numbers(seed: int, purpose: str) -> Iterator[int]:
    """Of maps."""
    return (derive(seed, purpose, index) % 10**9 for index in count())


def size(setup: Setup) -> int:
    return 6 if setup.quick else 100


def style_for(index: int) -> str:
    return STYLES[index % len(STYLES)]


def won_games(style: str, seed: int, purpose: str, wanted: int) -> list[tuple[int, Episode]]:
    """A demonstration is a game that was won. Each comes with its map's number."""
    games = ((number, demonstrate(style, generate(number))) for number in numbers(seed, purpose))
    return list(islice((each for each in games if each[1].outcome == "won"), wanted))


def planned(library: Library, level: Map, params: Params | None = None) -> Episode:
    return Party(
        level, replace(PLANNER, memory=library), PLANNER.space.defaults | (params or {}), explain=True
    ).play_out()


def wins(episodes: list[Episode]) -> list[bool]:
    return [each.outcome == "won" for each in episodes]


def rate(flags: list[bool]) -> str:
    """With Wilson's 95% interval."""
    low, high = stats.binomtest(sum(flags), len(flags)).proportion_ci(method="wilson")
    return f"{sum(flags) / len(flags):.0%} ({100 * low:.0f} to {100 * high:.0f})"


def mcnemar(first: list[bool], second: list[bool]) -> float:
    """The exact test."""
    differing = [a for a, b in zip(first, second, strict=True) if a != b]
    return float(stats.binomtest(sum(differing), len(differing)).pvalue) if differing else 1.0
