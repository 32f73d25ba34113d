"""How much of the shortfall does adaptive exploration win back, also for gradual and recurring changes?"""

from typing import Any

from bclone.controllers.navigator.space import ADAPTIVE
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import LATE, PAIRS, count, ideal, mean, numbers, play_pairs, shortfall
from bclone.games.navigator.domain import fly
from bclone.games.navigator.measures import adaptation
from bclone.physics.navigator.scenario import BUILT_IN, Scenario, one_change
from bclone.research.studies.comparisons import margin
from bclone.traces.trace import Floats

# All with the published detector in version 2, so that only the exploration differs.
_WAYS: dict[str, dict[str, Any]] = {
    "timed, as published": {"exploration": "timed"},
    "until-known": {},
    "until-known, with recall": {"recall": True},
    **{name: {"exploration": name} for name in ("constant", "decaying", "error-driven")},
}


def run(setup: Setup) -> Result:
    rows: list[dict[str, Any]] = []
    for name, way in _WAYS.items():
        agent = numbers({"detector": "windows", "foresight": False, "recall": False} | way, ADAPTIVE)
        short = [shortfall(setup, game) for game in play_pairs(setup, agent, (300,))]
        others = {level: _shortfall(setup, agent, BUILT_IN[level]) for level in ("recurring", "gradual")}
        rows.append({"exploration": name, "shortfall, one change": mean(short), "±95%": margin(short), **others})
    cut = 1 - rows[1]["shortfall, one change"] / rows[0]["shortfall, one change"]
    noticed = {
        f"changes of one colour noticed within {LATE} s by {name}": _one_colour(
            setup, numbers({"detector": name}, ADAPTIVE)
        )
        for name in ("windows", "cusum")
    }
    return Result(rows, {"until-known cuts the shortfall by, %": 100 * cut, **noticed})


def _shortfall(setup: Setup, agent: Floats, scenario: Scenario) -> float:
    seeds = [derive(setup.seed, scenario.name, index) for index in range(count(setup))]
    return ideal(setup, scenario) - mean(
        setup.in_threads(lambda seed: fly(agent, scenario, seed).score, seeds, "playing")
    )


def _one_colour(setup: Setup, agent: Floats) -> str:
    def noticed(task: tuple[tuple[str, str], int]) -> bool:
        scenario = one_change(*task[0], 150, 150 + LATE, colours=["red"])
        return adaptation(fly(agent, scenario, derive(setup.seed, scenario.name, task[1])), 150).detection <= LATE

    tasks = [(pair, index) for pair in PAIRS if "create" not in pair for index in range(count(setup))]
    return f"{sum(setup.in_threads(noticed, tasks, 'playing'))} of {len(tasks)}"
