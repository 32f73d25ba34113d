"""A game in progress, flown by the agents or by orders from outside."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bclone.controllers.navigator import memory as mind
from bclone.controllers.navigator.avoidance import route, steer
from bclone.controllers.navigator.choosing import weigh
from bclone.controllers.navigator.detectors import Lookout
from bclone.controllers.navigator.lines import Chart, new_chart
from bclone.controllers.navigator.memory import Memory
from bclone.controllers.navigator.space import TIMED, settings_of
from bclone.core.seeds import derive, world_seed
from bclone.physics.compiler.compiled import Record, outlined
from bclone.physics.compiler.rng import branch, uniform
from bclone.physics.compiler.vectors import norm
from bclone.physics.navigator.orders import aim
from bclone.physics.navigator.rules import PLANET, SORTS, outcome_of
from bclone.physics.navigator.scenario import Scenario
from bclone.physics.navigator.sky import (
    HOME,
    NOTHING,
    OUTCOME,
    ROUTE,
    ROW,
    Sky,
    choices_of,
    drain,
    is_free,
    log_has_room,
    new_sky,
)
from bclone.physics.navigator.world import step
from bclone.traces.trace import Floats


@dataclass
class Flight:
    """One game of the navigator, as it is played or was recorded.

    Attributes:
        scenario: With its goals listed.
        world_seed: Fixes the arrivals and the headings after a fusion, and says nothing of the player.
        hidden: For an agent's game, what went on inside it.
    """

    scenario: Scenario
    world_seed: int
    hidden: Memory | None = None
    _pieces: list[Any] = field(default_factory=lambda: [np.zeros(0, ROW)])

    def __post_init__(self) -> None:
        self.sky = new_sky(self.scenario, self.world_seed)

    @classmethod
    def dealt(cls, scenario: Scenario, seed: int) -> "Flight":
        return cls(scenario.dealt(world_seed(seed)), world_seed(seed))

    @property
    def tick(self) -> int:
        return int(self.sky.clock[0]["tick"])

    @property
    def score(self) -> int:
        return int(self.sky.clock[0]["score"])

    @property
    def log(self) -> Any:
        self.collect()
        if len(self._pieces) > 1:
            self._pieces = [np.concatenate(self._pieces)]
        return self._pieces[0]

    def collect(self) -> Any:
        """Make room in the sky's log. Gives the new rows."""
        rows = drain(self.sky)
        self._pieces += [rows] if len(rows) else []
        return rows


class Pilots:
    """The three agents at work on one flight. With `informed`, they start with the true table."""

    def __init__(self, numbers: Floats, flight: Flight, seed: int, informed: bool = False) -> None:
        self.flight, self.params, self._seed = flight, settings_of(numbers), derive(seed, "choices")
        self.memory = flight.hidden = mind.new_memory(derive(seed, "noise"), flight.scenario.ticks)
        self._chart, self._lookout = new_chart(flight.sky), Lookout(self.params, self.memory)
        if informed:
            self.memory.state["exploring"] = 0
            for outcome, points in enumerate(flight.sky.points[0, 0].tolist()):
                mind.spread(self.memory, outcome, float(points), flight.sky.planets[0])

    def fly(self, until: int | None = None) -> Any:
        """Up to that tick, or to the end. Gives the new rows of the log."""
        until, rows = min(until or self.flight.scenario.ticks, self.flight.scenario.ticks), [np.zeros(0, ROW)]
        while self.flight.tick < until:
            _fly(self.params, self.flight.sky, self.memory, self._chart, until, self._seed)
            self._lookout.catch_up()
            rows.append(self.flight.collect())
        return np.concatenate(rows)


@outlined
def _fly(params: Record, sky: Sky, memory: Memory, chart: Chart, until: int, seed: int) -> None:
    """Stops early when the log is full, or when a detector outside has news to hear."""
    clock, entries = sky.clock[0], memory.state[0].entries
    while clock.tick < until and log_has_room(sky) and (params.detector == 0 or memory.state[0].entries == entries):
        _give_orders(params, sky, memory, chart, seed)
        first = clock.rows
        step(sky)
        for index in range(first, clock.rows):
            if sky.log[index].what == OUTCOME:
                mind.learn(params, memory, sky.log[index])


@outlined
def _give_orders(params: Record, sky: Sky, memory: Memory, chart: Chart, seed: int) -> None:
    clock = sky.clock[0]
    planets = sky.planets[clock.tick]
    if mind.ends_exploring(params, memory, clock.tick, planets):
        for slot in range(clock.slots):
            ship = sky.ships[slot]
            if ship.alive and ship.target != NOTHING and (params.exploration == TIMED or not _pays(sky, memory, slot)):
                aim(sky, slot, NOTHING)
    for slot in range(clock.slots):
        ship = sky.ships[slot]
        if is_free(ship):
            waited, choices = clock.tick - ship.free_since, choices_of(sky, slot)
            if weigh(params, memory, slot, ship.id, ship.sort, clock.tick, waited, choices, planets):
                target = _pick(sky, memory, slot, uniform(branch(seed, ship.id), ship.free_since))
                _send(params, sky, memory, chart, slot, target)
                if target != HOME:
                    _send(params, sky, memory, chart, target, slot)
    for slot in range(clock.slots):
        if sky.ships[slot].alive:
            steer(params, sky, chart, slot)


@outlined
def _pays(sky: Sky, memory: Memory, slot: int) -> bool:
    """Whether the errand is still worth finishing. If so, it is expected to pay what is now known."""
    ship = sky.ships[slot]
    memory.expected[slot] = memory.table[ship.sort, PLANET if ship.target == HOME else sky.ships[ship.target].sort]
    return memory.expected[slot] >= max(memory.best[ship.sort], 1.0)


@outlined
def _pick(sky: Sky, memory: Memory, slot: int, quantile: float) -> int:
    """Luck picks a sort by its odds. The target is the nearest that is as likely and gives the same outcome."""
    ship, chosen = sky.ships[slot], PLANET
    for sort in range(SORTS + 1):
        if memory.odds[sort] > 0 and quantile >= 0:
            chosen, quantile = sort, quantile - memory.odds[sort]
    target, least = HOME, np.inf
    for other in range(sky.clock[0].slots if chosen != PLANET else 0):
        sort, gap = sky.ships[other].sort, norm(sky.ships[other].position - ship.position)
        alike = memory.odds[sort] == memory.odds[chosen] and outcome_of(ship.sort, sort) == outcome_of(
            ship.sort, chosen
        )
        if other != slot and is_free(sky.ships[other]) and alike and gap < least:
            target, least = other, gap
    return target


@outlined
def _send(params: Record, sky: Sky, memory: Memory, chart: Chart, slot: int, target: int) -> None:
    aim(sky, slot, target)
    mind.expect(memory, sky.log[sky.clock[0].rows - 1])
    route(params, sky, chart, slot, sky.ships[slot].position, ROUTE)
