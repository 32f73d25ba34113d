"""The leans that a prescribed session asked for, and how many of them were made. Each run's notes say what it asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bclone.clinic.measures.limits_of_stability import TARGETS, Direction
from bclone.clinic.measures.prescribed import Applied
from bclone.games.balance.repetitions import Movement, count_repetitions
from bclone.traces.trace import Trace

_LEAN_NOTES = ("prescribed", "asked")
_MOST_RAMPS = 4


class Lean(NamedTuple):
    movement: Movement
    #: From where the player rests.
    mm: float

    @property
    def note(self) -> str:
        direction, tilt, seconds = self.movement
        return f"{direction} {tilt!r} {seconds!r} {self.mm:.1f}"

    @classmethod
    def from_note(cls, note: str) -> "Lean":
        direction, tilt, seconds, mm = note.split()
        if direction not in TARGETS:
            raise ValueError(direction)
        return cls(Movement(direction, float(tilt), float(seconds)), float(mm))


class Made(NamedTuple):
    """The leans of one run."""

    asked: Lean
    #: As far and as long as prescribed.
    full: int
    #: As the run asked, which was less.
    eased: int


def leans_made(run: Trace) -> Made | None:
    """None unless the run was prescribed. How it ended does not matter."""
    try:
        prescribed, asked = (Lean.from_note(run.meta[key]) for key in _LEAN_NOTES)
    except (KeyError, ValueError):
        return None
    full = count_repetitions(run, prescribed.movement)
    return Made(asked, full, max(count_repetitions(run, asked.movement) - full, 0))


@dataclass(frozen=True)
class Delivery:
    """One session: what was prescribed, beside what was done."""

    applied: Applied
    runs: Sequence[Made]
    #: As the player rated it, from 0 to 10.
    effort: int | None = None
    #: Whether it can still go on.
    under_way: bool = False

    def count(self, direction: Direction) -> tuple[int, int]:
        """The full leans and the eased ones. Those beyond the prescribed number make up for no other direction."""
        runs = [run for run in self.runs if run.asked.movement.direction == direction]
        wanted = self.applied.prescribed.repetitions
        full = min(sum(run.full for run in runs), wanted)
        return full, min(sum(run.eased for run in runs), wanted - full)

    @property
    def full(self) -> int:
        return sum(self.count(direction)[0] for direction in self.applied.prescribed.directions)

    @property
    def done(self) -> int:
        return sum(sum(self.count(direction)) for direction in self.applied.prescribed.directions)

    @property
    def complete(self) -> bool:
        return self.done == self.applied.prescribed.total

    def least_asked(self, direction: Direction) -> tuple[float, float] | None:
        """The shortest lean and the shortest hold of the runs with an eased lean that way."""
        asked = [run.asked for run in self.runs if run.eased and run.asked.movement.direction == direction]
        return (min(each.mm for each in asked), min(each.movement.hold for each in asked)) if asked else None

    def next_turn(self, until_rest: int | None) -> tuple[Direction, int]:
        """The next level's direction, and its number of ramps. The leans before a rest are shared out evenly."""
        prescribed = self.applied.prescribed
        order = list[Direction](prescribed.directions)
        last = [index for index, each in enumerate(order) if self.runs and each == self.runs[-1].asked.movement[0]]
        start = last[0] + 1 if last else 0
        left = {each: prescribed.repetitions - sum(self.count(each)) for each in order[start:] + order[:start]}
        direction = next(each for each, count in left.items() if count)
        wanted = min(left[direction], until_rest or left[direction])
        return direction, math.ceil(wanted / math.ceil(wanted / _MOST_RAMPS))

    @property
    def text(self) -> str:
        eased = self.done - self.full
        done = f"{self.done} of {self.applied.prescribed.total}"
        return f"{done}, of which {self.full} as prescribed and {eased} eased" if eased else done
