"""Clone simulated players, and measure the predictions, the intervals, the designed levels and the grade."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import mean, median
from typing import Any, NamedTuple

import bclone
from bclone.core.seeds import derive
from bclone.experiments.bench.players import draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.damage import DAMAGES, OFF_THE_WALLS, damaged
from bclone.experiments.people import UNSEEN, VISIT, random_person, record_visit, win_rate

LIKE_THE_MODEL = "human"
_RUNS, _TARGET = 1000, 0.7
_ROLLS_ALONG_WALLS = 0.4


class _Prediction(NamedTuple):
    truth: float
    predicted: float
    low: float
    high: float


class _Cloned(NamedTuple):
    family: str
    runs: list[bclone.Trace]
    clone: bclone.Profile
    #: On the unseen levels that the player wins 10 to 90% of the time.
    predictions: list[_Prediction]
    #: The player's own win rate on a level that was designed for their clone.
    on_designed: float | None
    grade_on_new_runs: str
    grades_when_damaged: dict[str, str]


def measure_trust(setup: Setup, players: Sequence[tuple[str, int]]) -> Result:
    """Each player is a family and an index."""
    chosen = players[:1] if setup.quick else players
    return _summarise(setup.in_parallel(partial(_clone, quick=setup.quick), chosen, "cloning"))


def _summarise(cloned: Sequence[_Cloned]) -> Result:
    families = {each.family: [other for other in cloned if other.family == each.family] for each in cloned}
    for own in families.values():
        # From the same family, since a clone from another would be too easy to catch.
        for each, other in zip(own, own[1:] + own[:1], strict=True) if len(own) > 1 else ():
            each.grades_when_damaged["another player's clone"] = bclone.check(other.clone, each.runs).grade
    unlike = [each for each in cloned if each.family != LIKE_THE_MODEL]
    groups = families | {"all unlike the models": unlike}
    return Result(
        [{"simulated players": name, **_figures(own)} for name, own in groups.items()], _about_the_grade(unlike)
    )


def _clone(seed: int, player: tuple[str, int], quick: bool) -> _Cloned:
    family, index = player
    visit, true_rate = _hidden_player(family, seed, index)
    runs = visit(0)
    clone = bclone.fit(runs, settings=bclone.Settings(budget=100 if quick else None), seed=seed, workers=1)
    predictions = []
    for level in UNSEEN:
        if 0.1 <= (truth := true_rate(level)) <= 0.9:
            found = bclone.preview(clone, level, runs=_RUNS, seed=seed)
            predictions.append(_Prediction(truth, found.win_rate, *found.win_interval))
    on_designed = None
    if not quick and family != LIKE_THE_MODEL:
        on_designed = true_rate(bclone.design(clone, win_rate=_TARGET, count=1, seed=seed + index, workers=1)[0].level)
    at_walls = next(check.observed for check in clone.model_checks if check.name == "time_at_walls")
    damages = DAMAGES | ({"another route": OFF_THE_WALLS} if at_walls > _ROLLS_ALONG_WALLS else {})
    grades: dict[str, str] = {
        name: bclone.check(damaged(clone, change), runs, workers=1).grade for name, change in damages.items()
    }
    return _Cloned(
        family, runs, clone, predictions, on_designed, bclone.check(clone, visit(1), workers=1).grade, grades
    )


def _hidden_player(
    family: str, seed: int, index: int
) -> tuple[Callable[[int], list[bclone.Trace]], Callable[[Any], float]]:
    """The runs of their visit with a given number, and their true win rate on a level."""
    play_seed = derive(seed, f"truth of {family}", index)
    if family == LIKE_THE_MODEL:
        person = random_person(seed, index)
        return (
            lambda number: record_visit(person, seed + number, index),
            lambda level: win_rate(bclone.simulate(level, family, person, runs=_RUNS, seed=play_seed, workers=1)),
        )
    player = draw_player(family, seed, index)
    return (
        lambda number: player.visit(VISIT, derive(seed, f"visit {number} of {family}", index)),
        lambda level: player.win_rate(level, _RUNS, play_seed),
    )


def _figures(cloned: Sequence[_Cloned]) -> dict[str, Any]:
    predictions = [each for one in cloned for each in one.predictions]
    designed = [one.on_designed for one in cloned if one.on_designed is not None]
    return {
        "players": len(cloned),
        "median miss, points": _median_miss(cloned),
        "interval holds": _count([each.low <= each.truth <= each.high for each in predictions]),
        "median width, points": 100 * median(each.high - each.low for each in predictions) if predictions else None,
        # Players like the model are drawn from its whole range, so they are not even.
        "given a weaker side": None
        if cloned[0].family == LIKE_THE_MODEL
        else _count([bool(one.clone.weaker_sides) for one in cloned]),
        "designed level within 15 points": _count([abs(rate - _TARGET) <= 0.15 + 1e-9 for rate in designed]),
        "not graded good": _count([not _is_good(one) for one in cloned]),
        "not good on new runs": _count([one.grade_on_new_runs != "good" for one in cloned]),
        "damaged, not graded good": _count(
            [grade != "good" for one in cloned for grade in one.grades_when_damaged.values()]
        ),
        "parameters readable": _count(
            [bool(one.clone.reading and one.clone.reading.grade == "good") for one in cloned]
        ),
        "weight of human": mean(one.clone.models[one.clone.agent] for one in cloned),
    }


def _about_the_grade(cloned: Sequence[_Cloned]) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "median miss of the clones graded good": _median_miss([one for one in cloned if _is_good(one)]),
        "median miss of the rest": _median_miss([one for one in cloned if not _is_good(one)]),
    }
    for name in cloned[0].grades_when_damaged:
        summary[f"{name}: not graded good"] = _count([one.grades_when_damaged[name] != "good" for one in cloned])
    return summary


def _is_good(cloned: _Cloned) -> bool:
    return bool(cloned.clone.verdict and cloned.clone.verdict.grade == "good")


def _median_miss(cloned: Sequence[_Cloned]) -> float | None:
    misses = [abs(each.predicted - each.truth) for one in cloned for each in one.predictions]
    return 100 * median(misses) if misses else None


def _count(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"
