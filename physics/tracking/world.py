"""The cursor: acceleration = input + disturbance − velocity."""

from typing import NamedTuple

from bclone.physics.compiler.compiled import inlined
from bclone.physics.tracking.course import DT, Course


class Cursor(NamedTuple):
    position: float
    velocity: float
    step: int


@inlined
def step(course: Course, cursor: Cursor, slider: float) -> Cursor:
    """By the trapezoid rule, which reproduces the published recordings closely."""
    push = slider + course.disturbance[cursor.step + 1]
    velocity = (cursor.velocity * (1 - DT / 2) + push * DT) / (1 + DT / 2)
    return Cursor(cursor.position + (cursor.velocity + velocity) * DT / 2, velocity, cursor.step + 1)


class TrackingWorld:
    """The cursor behind the world contract. An action is the slider's position."""

    def __init__(self, course: Course) -> None:
        self._course, self._cursor = course, Cursor(0.0, 0.0, 0)

    def reset(self, seed: int) -> Cursor:
        self._cursor = Cursor(0.0, 0.0, 0)
        return self._cursor

    def step(self, action: float) -> Cursor:
        if self._cursor.step + 1 >= len(self._course.reference):
            raise IndexError("the trial is over")
        self._cursor = step(self._course, self._cursor, action)
        return self._cursor

    def snapshot(self) -> Cursor:
        return self._cursor

    def restore(self, state: Cursor) -> None:
        self._cursor = state
