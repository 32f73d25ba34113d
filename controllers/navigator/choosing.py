"""The goal agent's choice of a target, as odds, so that play and forecasts of play are one piece of code."""

import math

from bclone.controllers.navigator.memory import ABSENT_PLANET_LOSS, ALL_OUTCOMES, NOISE, Memory, add_loss
from bclone.controllers.navigator.space import CONSTANT, DECAYING, ERROR_DRIVEN, UNTIL_KNOWN
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.navigator.rules import BASIC, DEPLETE, DESTROY, FUSE, LAND, PLANET, RATE, SORTS, outcome_of
from bclone.physics.navigator.sky import has_planet

# An outcome that a ship is on its way to try is left to that ship for this long.
_CLAIM_TICKS = 10 * RATE
_DECAY_TICKS = 120 * RATE
_BASIC_PLANETS = 2**BASIC - 1


@inlined
def weigh(
    params: Record, memory: Memory, slot: int, ship: int, sort: int, tick: int, waited: int, choices: int, planets: int
) -> bool:
    """False if the ship should wait. Otherwise `memory.odds` holds the chance of each sort of target."""
    if waited < params.reaction_delay * RATE:
        return False
    if params.version_2 and not memory.state[0].exploring and memory.warned[slot] != ship:
        would_land = memory.table[sort, PLANET] >= max(memory.best[sort], 1.0)
        if would_land and not has_planet(planets, sort):
            memory.warned[slot] = ship
            add_loss(params, memory, ABSENT_PLANET_LOSS, tick)
    if memory.state[0].exploring:
        picks = _explore(params, memory, sort, choices, planets, tick)
    else:
        picks = _exploit(memory, sort, choices, planets)
        if params.exploration >= CONSTANT and _most(memory, sort, planets) <= 0:
            picks = choices & ~(int(memory.table[sort, PLANET] <= 0) << PLANET)
    if not picks and waited >= params.idle_timeout * RATE:
        picks = choices
    if not picks:
        return False
    stray = _straying_probability(params, memory, tick)
    each_pick, each_choice = (1 - stray) / _count(picks), stray / _count(choices)
    for other in range(SORTS + 1):
        memory.odds[other] = each_pick * (picks >> other & 1) + each_choice * (choices >> other & 1)
    return True


@inlined
def _exploit(memory: Memory, sort: int, choices: int, planets: int) -> int:
    """The targets that pay best. A partner must want the meeting as much."""
    most, picks = _most(memory, sort, planets), 0
    if most <= 0:
        return 0
    if choices >> PLANET & 1 and memory.table[sort, PLANET] == most:
        return 1 << PLANET
    for other in range(SORTS):
        if choices >> other & 1 and memory.table[sort, other] == most:
            picks |= int(0 < memory.table[other, sort] == _most(memory, other, planets)) << other
    return picks


@inlined
def _most(memory: Memory, sort: int, planets: int) -> float:
    landing = memory.table[sort, PLANET]
    return landing if has_planet(planets, sort) and landing > memory.best[sort] else memory.best[sort]


@inlined
def _explore(params: Record, memory: Memory, sort: int, choices: int, planets: int, tick: int) -> int:
    """First an outcome that this phase has not seen, for which a ship also waits; then any stale entry."""
    wanted, urgent, stale = _wanted(memory, planets, tick), 0, 0
    for other in range(SORTS + 1):
        if choices >> other & 1:
            theirs = LAND if other == PLANET else outcome_of(other, sort)
            urgent |= ((wanted >> outcome_of(sort, other) | wanted >> theirs) & 1) << other
            stale |= int(tick - memory.seen[sort, other] > params.recency * RATE) << other
    possible = int(sort // 2 < BASIC) << FUSE | 1 << (DEPLETE if sort % 2 else DESTROY)
    if urgent or wanted & possible:
        return urgent
    if params.exploration == UNTIL_KNOWN:
        # The rest is being found out already, so it earns what it can.
        picks = _exploit(memory, sort, choices, planets)
        for other in range(SORTS + 1):
            picks &= ~(int(not memory.latest[outcome_of(sort, other)] > 0) << other)
        return picks
    return stale


@inlined
def _wanted(memory: Memory, planets: int, tick: int) -> int:
    """A bit for each outcome that is still unseen, or that leads to one."""
    unseen = ALL_OUTCOMES & ~memory.state[0].sampled
    wanted = unseen | (unseen >> DESTROY & 1) << DEPLETE | (unseen >> LAND & (planets & _BASIC_PLANETS == 0)) << FUSE
    for outcome in range(4):
        wanted &= ~(int(tick - memory.claimed[outcome] < _CLAIM_TICKS) << outcome)
    return wanted


@inlined
def _straying_probability(params: Record, memory: Memory, tick: int) -> float:
    curiosity = params.curiosity * (params.exploration >= CONSTANT)
    if params.exploration == DECAYING:
        curiosity *= 4 * math.exp(-tick / _DECAY_TICKS)
    elif params.exploration == ERROR_DRIVEN:
        curiosity *= max(memory.state[0].mean_recent_loss / NOISE - 1, 0.0) * 4
    return min(params.random_target + curiosity, 1.0)


@inlined
def _count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - 1), count + 1
    return count
