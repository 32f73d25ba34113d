"""What the goal agent knows, and how it learns. It reads only the log, so it can follow another player's game."""

import math
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.navigator.space import CONSTANT, UNTIL_KNOWN
from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.compiler.rng import uniform
from bclone.physics.navigator.rules import PLANET, RATE, SORTS, outcome_of
from bclone.physics.navigator.sky import MOST_SHIPS, has_planet

#: The detector sees points through this much noise. It trades off against the threshold, so it is fixed.
NOISE = 25.0
ABSENT_PLANET_LOSS = 120.0
ALL_OUTCOMES = 0b1111
#: What a row of the diary tells.
ALARM, LEARNT, LOSS = range(3)

_LONGEST_WINDOW, _GOALS_REMEMBERED = 32, 8
_LONG_AGO = -(10**6)
_STATE = np.dtype(
    [
        (name, np.int64)
        for name in ("exploring", "since", "sampled", "losses", "draws", "goals", "entries", "seed", "planets")
    ]
    + [("mean_recent_loss", np.float64)]
)
_ENTRY = np.dtype([("tick", np.int64), ("what", np.int64), ("value", np.float64)])


class Memory(NamedTuple):
    state: Any
    #: The latest points, or NaN, and when they were seen. Shape (sorts, targets).
    table: Any
    seen: Any
    #: For each sort, the most that any partner pays.
    best: Any
    #: For each outcome, its latest points in this phase, and when a ship was last sent to try it.
    latest: Any
    claimed: Any
    #: For each slot: what its errand should pay, and the last ship in it that missed its planet.
    expected: Any
    warned: Any
    losses: Any
    #: Earlier goals: four points, then the planets.
    goals: Any
    diary: Any
    odds: Any


def new_memory(seed: int, entries: int) -> Memory:
    """Ignorant, and exploring."""
    state, shape = np.zeros(1, _STATE), (SORTS, SORTS + 1)
    state["exploring"], state["seed"] = 1, seed
    return Memory(
        state,
        table=np.full(shape, np.nan),
        seen=np.full(shape, _LONG_AGO),
        best=np.zeros(SORTS),
        latest=np.full(4, np.nan),
        claimed=np.full(4, _LONG_AGO),
        expected=np.full(MOST_SHIPS, np.nan),
        warned=np.zeros(MOST_SHIPS, np.int64),
        losses=np.zeros(_LONGEST_WINDOW),
        goals=np.zeros((_GOALS_REMEMBERED, 5)),
        diary=np.zeros(entries, _ENTRY),
        odds=np.zeros(SORTS + 1),
    )


@inlined
def expect(memory: Memory, row: Record) -> None:
    """A prediction is frozen when the errand is given."""
    if row.other_sort >= 0:
        memory.expected[row.slot], memory.claimed[row.detail] = memory.table[row.sort, row.other_sort], row.tick


@inlined
def learn(params: Record, memory: Memory, row: Record) -> None:
    """From an outcome. An accident changes the table, but the detector hears only of errands."""
    state = memory.state[0]
    if row.planned and not state.exploring and not math.isnan(memory.expected[row.slot]):
        add_loss(params, memory, abs(row.points + NOISE * _normal(state) - memory.expected[row.slot]), row.tick)
    memory.table[row.sort, row.other_sort], memory.seen[row.sort, row.other_sort] = row.points, row.tick
    memory.latest[row.detail] = row.points
    if state.exploring and state.sampled != ALL_OUTCOMES:
        state.sampled |= 1 << row.detail
        if state.sampled == ALL_OUTCOMES:
            _write(memory, row.tick, LEARNT, 0.0)
    # With no phases there is no end of one at which to share, and an agent that stops early cannot wait for it.
    if params.share_entries and (
        params.exploration >= CONSTANT or (params.exploration == UNTIL_KNOWN and state.exploring)
    ):
        spread(memory, row.detail, row.points, row.planets)
    _rank(memory, row.sort)


@outlined
def spread(memory: Memory, outcome: int, points: float, planets: int) -> None:
    """Take these points for every way to the outcome."""
    for sort in range(SORTS):
        for other in range(SORTS + 1):
            if outcome_of(sort, other) == outcome:
                memory.table[sort, other] = points if other != PLANET or has_planet(planets, sort) else np.nan
        _rank(memory, sort)


@inlined
def add_loss(params: Record, memory: Memory, loss: float, tick: int) -> None:
    """The published detector is here. Any other reads the diary, and calls `raise_alarm` itself."""
    state, short = memory.state[0], int(params.short_window)
    long = short + int(params.extra_window)
    memory.losses[state.losses % _LONGEST_WINDOW] = loss
    state.losses = state.losses + 1
    state.mean_recent_loss = state.mean_recent_loss + (loss - state.mean_recent_loss) / 4
    _write(memory, tick, LOSS, loss)
    if params.detector == 0 and state.losses >= long:
        excess = 0.0
        for age in range(long):
            excess += memory.losses[(state.losses - 1 - age) % _LONGEST_WINDOW] * ((age < short) / short - 1 / long)
        if excess > params.threshold:
            raise_alarm(params, memory, tick)


@outlined
def raise_alarm(params: Record, memory: Memory, tick: int) -> None:
    state = memory.state[0]
    if not state.exploring and params.exploration < CONSTANT:
        state.exploring, state.since, state.sampled, state.losses = 1, tick, 0, 0
        for outcome in range(4):
            memory.latest[outcome], memory.claimed[outcome] = np.nan, _LONG_AGO
        _write(memory, tick, ALARM, 0.0)


@inlined
def ends_exploring(params: Record, memory: Memory, tick: int, planets: int) -> bool:
    """Look at the planets and the clock. Gives whether a phase of exploration ends now."""
    state = memory.state[0]
    if planets != state.planets:
        _miss_planets(params, memory, state.planets & ~planets, tick)
        state.planets = planets
    if not state.exploring:
        return False
    known = params.exploration == UNTIL_KNOWN and state.sampled == ALL_OUTCOMES
    if params.recall and state.sampled and state.sampled != ALL_OUTCOMES:
        known = _recognise(memory, tick, planets)
    if known or params.exploration >= CONSTANT or tick - state.since >= params.explore_time * RATE:
        _conclude(params, memory, planets)
        return True
    return False


@outlined
def _miss_planets(params: Record, memory: Memory, gone: int, tick: int) -> None:
    for sort in range(0, SORTS, 2):
        if (
            params.foresight
            and has_planet(gone, sort)
            and memory.table[sort, PLANET] > 0
            and not memory.state[0].exploring
        ):
            add_loss(params, memory, ABSENT_PLANET_LOSS, tick)


@outlined
def _conclude(params: Record, memory: Memory, planets: int) -> None:
    state = memory.state[0]
    state.exploring = 0
    for outcome in range(4):
        lowest = _lowest(memory, outcome, 0, SORTS)
        for sort in range(SORTS):
            own = _lowest(memory, outcome, sort - sort % 2, sort - sort % 2 + 2)
            shared = own if own < math.inf else lowest if lowest < math.inf else memory.latest[outcome]
            for other in range(SORTS + 1):
                if outcome_of(sort, other) == outcome and memory.seen[sort, other] < state.since:
                    memory.table[sort, other] = shared if params.share_entries else np.nan
    for sort in range(SORTS):
        if not has_planet(planets, sort):
            memory.table[sort, PLANET] = np.nan
        _rank(memory, sort)
    if state.sampled == ALL_OUTCOMES and _matches(memory, planets)[0] == 0:
        for outcome in range(4):
            memory.goals[state.goals % _GOALS_REMEMBERED, outcome] = memory.latest[outcome]
        memory.goals[state.goals % _GOALS_REMEMBERED, 4] = planets
        state.goals += 1


@outlined
def _lowest(memory: Memory, outcome: int, first: int, end: int) -> float:
    """Of what these sorts got for the outcome in this phase."""
    lowest = math.inf
    for sort in range(first, end):
        for other in range(SORTS + 1):
            if memory.seen[sort, other] >= memory.state[0].since and outcome_of(sort, other) == outcome:
                lowest = min(lowest, memory.table[sort, other])
    return lowest


@outlined
def _matches(memory: Memory, planets: int) -> tuple[int, int]:
    """How many remembered goals agree with this phase so far, and the last that does."""
    count = found = 0
    for goal in range(min(memory.state[0].goals, _GOALS_REMEMBERED)):
        agrees = memory.goals[goal, 4] == planets
        for outcome in range(4):
            agrees &= not abs(memory.goals[goal, outcome] - memory.latest[outcome]) > 0
        if agrees:
            count, found = count + 1, goal
    return count, found


@outlined
def _recognise(memory: Memory, tick: int, planets: int) -> bool:
    count, goal = _matches(memory, planets)
    if count == 1:
        for outcome in range(4):
            memory.latest[outcome] = memory.goals[goal, outcome]
        _write(memory, tick, LEARNT, 0.0)
    return count == 1


@inlined
def _rank(memory: Memory, sort: int) -> None:
    memory.best[sort] = 0.0
    for other in range(SORTS):
        if memory.table[sort, other] > memory.best[sort]:
            memory.best[sort] = memory.table[sort, other]


@inlined
def _normal(state: Record) -> float:
    state.draws += 2
    size = math.sqrt(-2 * math.log(1 - uniform(state.seed, state.draws)))
    return size * math.cos(2 * math.pi * uniform(state.seed, state.draws + 1))


@inlined
def _write(memory: Memory, tick: int, what: int, value: float) -> None:
    state = memory.state[0]
    if state.entries < len(memory.diary):
        entry = memory.diary[state.entries]
        entry.tick, entry.what, entry.value = tick, what, value
        state.entries += 1
