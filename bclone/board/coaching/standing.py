"""Where a clone stands on the ladder: it tries some courses, each chosen by how it did on those before."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from bclone.board.coaching.ladder import HARDEST, SLOPE, rung
from bclone.controllers.agent import Estimate
from bclone.core.clones.clone import Clone
from bclone.core.play.doubt import interval_around
from bclone.core.seeds import derive
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level import Level

USUAL_WIN_RATE = 0.7
_RUNS, _RUNS_IN_PYTHON = 160, 12
_COURSES_FOR_A_SKILL = 12
#: The first courses may be far off, so only this many of the last count.
_LAST_COUNTED = 7

#: From a difficulty and a variant to a level.
Course = Callable[[int, int], Level]


class Tried(NamedTuple):
    difficulty: int
    level: Level
    #: The player's likeliest.
    win_rate: float


def rungs_to(heading: str) -> Course:
    return lambda difficulty, variant: rung(difficulty, heading, variant)


def try_courses(
    clone: Clone, course: Course, variants: Iterable[int], win_rate: float, allowed: tuple[int, int], seed: int
) -> list[Tried]:
    """One course of each variant, at difficulties that home in on the win rate as far as is allowed."""
    tried: list[Tried] = []
    for variant in variants:
        wanted = difficulty_for(tried, win_rate) if tried else fmean(allowed)
        difficulty = min(max(round(wanted), allowed[0]), allowed[1])
        level, runs = course(difficulty, variant), _RUNS_IN_PYTHON if clone.in_python else _RUNS
        wins = run_trials(clone, level, runs, derive(seed, "course", variant)).wins
        tried.append(Tried(difficulty, level, Balance.previewer.believed(clone, level, wins)))
    return tried


def difficulty_for(tried: Sequence[Tried], win_rate: float) -> float:
    """It may lie beyond the ladder's ends."""
    counted = tried[-_LAST_COUNTED:]
    return fmean(each.difficulty + (_log_hazard(win_rate) - _log_hazard(each.win_rate)) / SLOPE for each in counted)


def skill_of(clone: Clone, seed: int = 0) -> Estimate:
    """The difficulty at which the player wins 70% of their runs, over all kinds of course."""
    tried = try_courses(clone, rungs_to("right"), range(_COURSES_FOR_A_SKILL), USUAL_WIN_RATE, (0, HARDEST), seed)
    fewest, most = interval_around(USUAL_WIN_RATE, Balance.previewer.doubt(clone, tried[-1].level, USUAL_WIN_RATE))
    difficulties = (round(difficulty_for(tried, each)) for each in (USUAL_WIN_RATE, most, fewest))
    return Estimate(*(min(max(each, 0), HARDEST) for each in difficulties))


def _log_hazard(win_rate: float) -> float:
    """Towards either end the hazard says little about how far off a difficulty is."""
    return math.log(-math.log(min(max(win_rate, 0.03), 0.98)))
