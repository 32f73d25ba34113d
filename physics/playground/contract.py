"""The playground as a world that can be reset, stepped and restored."""

from typing import NamedTuple

from bclone.physics.playground import world
from bclone.physics.playground.plans import WAIT
from bclone.physics.playground.yard import BEGIN, NOBODY, new_yard, note
from bclone.physics.snapshots import freeze, thaw_into


class Turn(NamedTuple):
    """The next activity of the child whose turn it is. A reply changes only minds, which then announce."""

    activity: int = WAIT
    manner: int = 0
    target: int = NOBODY
    subject: int = NOBODY
    #: Each is a child, another, and the category that she now puts her in.
    announcements: tuple[tuple[int, int, int], ...] = ()


class PlaygroundWorld:
    def __init__(self, count: int = 8, width: float = 40, height: float = 30, ticks: int = 7200) -> None:
        self._size = count, width, height, ticks
        self.reset(0)

    def reset(self, seed: int) -> tuple[bytes, ...]:
        self.yard = new_yard(*self._size, seed)
        return self.snapshot()

    def step(self, action: Turn) -> tuple[bytes, ...]:
        yard, deed = self.yard, action[:4]
        child = world.next_due(yard, self._size[-1])
        if child == NOBODY or not world.is_possible(yard, child, *deed):
            raise IndexError("the run is over" if child == NOBODY else f"child {child} cannot do this")
        world.walk(yard, child)
        for speaker, other, category in action.announcements:
            yard.categories[speaker, other] = category
        note(yard, BEGIN, child)
        world.begin(yard, yard.log[yard.clock[0]["rows"] - 1], *deed)
        return self.snapshot()

    def snapshot(self) -> tuple[bytes, ...]:
        return freeze(self.yard.clock, self.yard.children, self.yard.categories, self.yard.met)

    def restore(self, state: tuple[bytes, ...]) -> None:
        thaw_into(state, self.yard.clock, self.yard.children, self.yard.categories, self.yard.met)
        self.yard.log[self.yard.clock[0]["rows"] :] = 0
