"""Teacher-forced vectors: one kind for each of the three agents."""

from typing import Any

import numpy as np

from bclone.controllers.navigator import memory as mind
from bclone.controllers.navigator.choosing import weigh
from bclone.controllers.navigator.detectors import Lookout
from bclone.controllers.navigator.lines import Chart, new_chart, plan
from bclone.controllers.navigator.memory import Memory
from bclone.controllers.navigator.space import NO_AVOIDANCE, settings_of
from bclone.core.seeds import derive
from bclone.games.event_domain import Forecast
from bclone.games.navigator.flight import Flight
from bclone.games.navigator.following import ORDERS, SIGHT, WAITING, follow
from bclone.physics.compiler.compiled import Record, kernel, outlined
from bclone.physics.compiler.vectors import norm, scale
from bclone.physics.navigator.rules import SORTS, outcome_of
from bclone.physics.navigator.sky import ASSIGN, OUTCOME, PATH, ROUTE
from bclone.traces.trace import Floats

_WAIT = 4
_PATHS_A_GAME, _MARKS_A_PATH, _SHORTEST_PATH = 24, 8, 8.0


def choices(flight: Flight, samples: int, seed: int) -> Forecast:
    """Over the four outcomes and waiting, averaged over draws of the detector's noise."""
    log = _watched(flight)
    script = log[np.isin(log["what"], (ASSIGN, WAITING, OUTCOME))]
    decisions = script[(script["what"] == WAITING) | ((script["what"] == ASSIGN) & (script["planned"] == 1))]
    recorded = np.eye(5)[np.where(decisions["what"] == WAITING, _WAIT, decisions["detail"])]
    seeds = [derive(seed, "noise", draw) for draw in range(samples)]

    def predict(numbers: Floats) -> Floats:
        params, total = settings_of(numbers), np.zeros_like(recorded)
        for each in seeds:
            memory = mind.new_memory(each, len(script) * bool(params["detector"]))
            lookout, row, decision = Lookout(params, memory), 0, 0
            while row < len(script):
                row, decision = _lead(params, memory, script, row, decision, total)
                lookout.catch_up()
        return total / samples

    return Forecast(recorded, predict)


@outlined
def _lead(params: Record, memory: Memory, script: Any, first: int, decision: int, total: Floats) -> tuple[int, int]:
    """Stops early when a detector outside has news to hear."""
    entries = memory.state[0].entries
    for index in range(first, len(script)):
        row = script[index]
        if memory.state[0].entries != entries:
            return index, decision
        # An outcome is learnt before the orders of its tick.
        mind.ends_exploring(params, memory, row.tick - (row.what == OUTCOME), row.planets)
        if row.what == OUTCOME:
            mind.learn(params, memory, row)
        elif row.what == WAITING or row.planned:
            if weigh(params, memory, row.slot, row.ship, row.sort, row.tick, row.waited, row.choices, row.planets):
                for other in range(SORTS + 1):
                    total[decision, outcome_of(row.sort, other)] += memory.odds[other]
            else:
                total[decision, _WAIT] += 1
            decision += 1
        if row.what == ASSIGN:
            mind.expect(memory, row)
    return len(script), decision


def paths(flight: Flight) -> Forecast:
    """For some of the longer lines: evenly spaced points, from where the line begins."""
    log = flight.log
    orders = log[np.isin(log["what"], ORDERS)]
    drawn = np.flatnonzero((orders["what"] == PATH) & (orders["detail"] == ROUTE))
    drawn = drawn[np.abs(orders["at"][drawn + orders["points"][drawn]] - orders["at"][drawn]) > _SHORTEST_PATH]
    drawn = drawn[:: len(drawn) // _PATHS_A_GAME + 1]
    orders["planned"][drawn] = np.arange(len(drawn)) + 1
    zones = np.zeros((len(drawn), *new_chart(flight.sky).zones.shape), np.uint8)
    follow(Flight(flight.scenario, flight.world_seed), orders, flight.tick, zones, watch=True)
    starts, ends = orders["at"][drawn], orders["at"][drawn + orders["points"][drawn]]
    recorded = np.zeros((len(drawn), _MARKS_A_PATH), complex)
    for marks, row in zip(recorded, drawn, strict=True):
        _space_out(orders["at"][row], orders["at"][row + 1 : row + 1 + orders["points"][row]].copy(), marks)

    def predict(numbers: Floats) -> Floats:
        return _draw_all(settings_of(numbers), zones, new_chart(flight.sky), starts, ends).view(float)

    return Forecast(recorded.view(float), predict)


@kernel
def _draw_all(params: Record, zones: Any, chart: Chart, starts: Any, ends: Any) -> Any:
    marks = np.zeros((len(starts), _MARKS_A_PATH), np.complex128)
    for index in range(len(starts)):
        count = plan(params, zones[index], chart, starts[index], ends[index], 0)
        _space_out(starts[index], chart.points[:count], marks[index])
    return marks


@outlined
def _space_out(start: complex, points: Any, marks: Any) -> None:
    """Scaled so that a squared distance between two lines is the mean over their marks."""
    length, here = 0.0, start
    for point in points:
        length, here = length + norm(point - here), point
    here, index = start, 0
    for mark in range(len(marks)):
        left = length / (len(marks) + 1)
        while norm(points[index] - here) <= left:
            left, here, index = left - norm(points[index] - here), points[index], index + 1
        here += scale(points[index] - here, left / norm(points[index] - here))
        marks[mark] = scale(here - start, len(marks) ** -0.5)


def dodges(flight: Flight) -> Forecast:
    """Over going on, stepping back and stepping aside, whenever something lay ahead."""
    log = _watched(flight)
    sights, kinds = log[log["what"] == SIGHT], np.eye(3)

    def predict(numbers: Floats) -> Floats:
        params = settings_of(numbers)
        dodging = (sights["at"].real <= params["look_ahead"]) & (params["avoidance"] != NO_AVOIDANCE)
        return kinds[dodging * int(params["avoidance"] + 1)]

    return Forecast(kinds[sights["detail"]], predict)


def _watched(flight: Flight) -> Any:
    again = Flight(flight.scenario, flight.world_seed)
    follow(again, flight.log[np.isin(flight.log["what"], ORDERS)], flight.tick, watch=True)
    return again.log
