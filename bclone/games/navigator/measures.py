"""What a flight comes to: its free-running vectors, and the thesis's measures."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.navigator.memory import ALARM, LEARNT
from bclone.controllers.navigator.space import GOAL
from bclone.controllers.parameters import Params
from bclone.games.navigator.flight import Flight
from bclone.physics.navigator.rules import OUTCOMES, RATE
from bclone.physics.navigator.sky import ASSIGN, EXIT, NOTHING, OUTCOME, PATH, ROUTE
from bclone.traces.trace import Floats

BIN_SECONDS = 15
_MOST_CLEARANCE = 8.0


def summary(flight: Flight) -> Floats:
    """Shape (bins, features): those sent to each outcome, each outcome, exits, delay, detour and clearance."""
    log, bins = flight.log, math.ceil(flight.tick / (BIN_SECONDS * RATE))

    def total(rows: Any, values: Any = None) -> Floats:
        return np.bincount(np.minimum(rows["tick"] // (BIN_SECONDS * RATE), bins - 1), values, bins).astype(float)

    def mean(rows: Any, values: Floats) -> Floats:
        return total(rows, values) / np.maximum(total(rows), 1)

    sent, outcomes = log[(log["what"] == ASSIGN) & (log["other"] != NOTHING)], log[log["what"] == OUTCOME]
    counts = [total(rows[rows["detail"] == outcome]) for rows in (sent, outcomes) for outcome in range(len(OUTCOMES))]
    lines, detours, clearances = drawn_lines(flight)
    means = mean(sent, sent["waited"] / RATE), 1 + mean(lines, detours - 1), mean(lines, clearances)
    return np.column_stack([*counts, total(log[log["what"] == EXIT]), *means])


def drawn_lines(flight: Flight) -> tuple[Any, Floats, Floats]:
    """Each line's row, its length over that of a straight one, and how near it comes to a planet on its way."""
    log, radius = flight.log, flight.sky.field.planet_radius
    rows = np.flatnonzero((log["what"] == PATH) & (log["detail"] == ROUTE))
    if not len(rows):
        return log[rows], np.zeros(0), np.zeros(0)
    counts, at = log["points"][rows], log["at"]
    firsts = np.cumsum(counts) - counts
    legs = np.arange(counts.sum()) + np.repeat(rows - firsts, counts)
    starts, ways, ends = at[legs, None], (at[legs + 1] - at[legs])[:, None], at[rows + counts]
    along = (((flight.sky.sites - starts) * ways.conj()).real / (np.abs(ways) ** 2 + 1e-12)).clip(0, 1)
    gaps = np.minimum.reduceat(np.abs(starts + along * ways - flight.sky.sites) - radius, firsts)
    gaps[np.abs(ends[:, None] - flight.sky.sites) <= radius] = _MOST_CLEARANCE
    detours = np.add.reduceat(np.abs(ways[:, 0]), firsts) / np.maximum(np.abs(ends - at[rows]), 1)
    return log[rows], detours.clip(1, 5), gaps.min(axis=1).clip(0, _MOST_CLEARANCE)


def timing_guesses(flights: Sequence[Flight]) -> list[Params]:
    """Exploration ends when ships are first called off their errands, and no target comes before the delay."""
    orders = [flight.log[flight.log["what"] == ASSIGN] for flight in flights]
    called_off = [tick for rows in orders for tick in rows["tick"][rows["other"] == NOTHING][:1]]
    waits = np.concatenate([rows["waited"][rows["planned"] == 1] for rows in orders])
    seen = {"explore_time": called_off and min(called_off), "reaction_delay": len(waits) and np.percentile(waits, 5)}
    timing: Params = {
        name: float(np.clip((ticks - 0.5) / RATE, GOAL.space[name].low, GOAL.space[name].high))
        for name, ticks in seen.items()
        if ticks
    }
    return [
        timing | {"short_window": short, "extra_window": extra, "threshold": threshold, "share_entries": shares}
        for short, extra, threshold, shares in product((3, 8), (4, 15), (10, 25, 55, 95), (True, False))
    ]


class Adaptation(NamedTuple):
    """How a player followed a change of goal.

    Attributes:
        detection: Seconds from the change to the next alarm, or infinity.
        learning: Seconds from that alarm until all four outcomes were seen, or infinity.
    """

    detection: float
    learning: float
    false_before: int
    false_after: int


def times_of(flight: Flight, what: int) -> Floats:
    """The seconds of one kind of entry in the agent's diary."""
    assert flight.hidden is not None
    diary = flight.hidden.diary[: flight.hidden.state[0]["entries"]]
    return diary["tick"][diary["what"] == what] / RATE


def adaptation(flight: Flight, change: float) -> Adaptation:
    alarms, learnt = times_of(flight, ALARM), times_of(flight, LEARNT)
    after = alarms[alarms >= change]
    if not len(after):
        return Adaptation(math.inf, math.inf, len(alarms), 0)
    learning = float(learnt[learnt >= after[0]].min(initial=math.inf) - after[0])
    return Adaptation(float(after[0] - change), learning, len(alarms) - len(after), len(after) - 1)
