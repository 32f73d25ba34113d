"""How much sooner does a slow simulated player adapt, if it heeds the advisor?"""

from functools import partial

from bclone.controllers.navigator.memory import raise_alarm
from bclone.controllers.navigator.space import GOAL
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import PAIRS, count, mean, numbers
from bclone.games.navigator.advisor import Advisor
from bclone.games.navigator.flight import Flight, Pilots
from bclone.games.navigator.measures import adaptation
from bclone.physics.navigator.rules import RATE
from bclone.physics.navigator.scenario import one_change
from bclone.research.studies.comparisons import margin

_CHANGE = 150


def run(setup: Setup) -> Result:
    tasks = [(pair, derive(setup.seed, str(pair), index)) for pair in PAIRS for index in range(count(setup) // 2)]
    alone, advised = (setup.in_threads(partial(_adapting, heeds), tasks, "playing") for heeds in (False, True))
    rows = [
        {"simulated player": name, "seconds until all outcomes are known again": mean(each), "±95%": margin(each)}
        for name, each in (("slow", alone), ("slow, advised", advised))
    ]
    return Result(rows, {"cut, %": 100 * (1 - mean(advised) / mean(alone))})


def _adapting(heeds: bool, task: tuple[tuple[str, str], int]) -> float:
    """At most the rest of the game. The player looks at the advice once a second."""
    flight = Flight.dealt(one_change(*task[0], _CHANGE, 2 * _CHANGE), task[1])
    pilots, advisor = Pilots(numbers(GOAL.presets["slow"]), flight, task[1]), Advisor()
    while flight.tick < flight.scenario.ticks:
        rows = pilots.fly(flight.tick + RATE if heeds else None)
        if heeds and advisor.watch(rows, flight.sky.planets[flight.tick], flight.tick):
            raise_alarm(pilots.params, pilots.memory, flight.tick)
    found = adaptation(flight, _CHANGE)
    return min(found.detection + found.learning, _CHANGE)
