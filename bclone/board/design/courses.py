"""New levels to evolve: one course through every room of a lattice, so that no part of the board is dead."""

from dataclasses import dataclass, replace

import numpy as np

from bclone.board.design.rooms import Part, Rooms, all_rooms, doors_along, neighbours, random_pits, sides_of
from bclone.physics.balance.level import HOLE, WALL, Level

_WIDTHS, _LEAST_ROOMS = (2, 3, 4), 6
_MOST_ADDED_DAMPING, _MOST_JOSTLING = 3.0, 5.0
# Near the built-in levels, which the clone was most likely fitted on.
_LEAST_SIDE, _USUAL_SIDE, _MOST_SIDE, _MOST_ROOMS_A_SIDE = 12, 15, 19, 6


@dataclass(frozen=True)
class Course:
    widths: tuple[int, ...]
    depths: tuple[int, ...]
    way: tuple[Part, ...]
    pits: frozenset[Part]
    #: Mostly narrow, and with pits mostly between the passages. Clones predict such a course a little better.
    framed: bool = False
    #: From −1 to 1. Above 0 the ball is jostled, and below it rolls sluggishly, where no layout alone would do.
    liveliness: float = 0.0

    @classmethod
    def random(cls, rng: np.random.Generator, framed: bool = False) -> "Course":
        while True:
            across, down = rng.integers(2, _MOST_ROOMS_A_SIDE + 1, 2).tolist()
            probabilities = (0.8, 0.2, 0) if framed else (0.4, 0.45, 0.15)
            widths, depths = (tuple(rng.choice(_WIDTHS, count, p=probabilities).tolist()) for count in (across, down))
            rooms = all_rooms(across, down)
            snake = sorted(rooms, key=lambda room: (room[0], room[1] if room[0] % 4 == 1 else -room[1]))
            course = cls(
                widths, depths, tuple(snake), random_pits(rooms, rng.random() ** (1 if framed else 2), rng), framed
            )
            course = replace(course, pits=course.pits - course._pits_in_the_frame)
            for _ in range(int(rng.choice([0, 20, 100, 100]))):
                course = course._rerouted(rng)
            if course._fits:
                return course._reversed() if rng.random() < 0.5 else course

    def level(self) -> Level:
        level = self._rooms.level("designed")
        damping = level.physics.damping + _MOST_ADDED_DAMPING * max(-self.liveliness, 0)
        disturbance = _MOST_JOSTLING * max(self.liveliness, 0)
        physics = replace(level.physics, damping=round(damping, 1), disturbance=round(disturbance, 1))
        return replace(level, physics=physics)

    def mutated(self, rng: np.random.Generator) -> "Course":
        change = rng.choice(len(_CHANGES), p=[probability for _, probability in _CHANGES])
        changed = _CHANGES[change][0](self, rng)
        return changed if changed._fits else self.mutated(rng)

    @property
    def untidiness(self) -> float:
        """How often a wall turns into a pit, for each room, and how far the size and the ball are from the usual."""
        parts = self._rooms.parts()
        pairs = ((parts[1:], parts[:-1]), (parts[:, 1:], parts[:, :-1]))
        turns = sum(int((a.astype(int) + b == WALL + HOLE).sum()) for a, b in pairs)
        return (
            turns / len(self.way)
            + 2 * len(self._pits_in_the_frame)
            + 8 * abs(self.liveliness)
            + max(self._side - _USUAL_SIDE, 0)
        )

    def likeness(self, other: "Course") -> float:
        """From 0 to 1: how much of this course runs where the other does, at the same share of its length."""
        shares, paths = np.linspace(0, 1, 40), []
        for course in (self, other):
            points = np.array(course.way) / (2 * len(course.widths), 2 * len(course.depths)) @ [1, 1j]
            paths.append(np.interp(shares, np.linspace(0, 1, len(points)), points))
        # The same course backwards looks the same.
        return max(float(np.mean(np.abs(paths[0] - path) < 0.25)) for path in (paths[1], paths[1][::-1]))

    @property
    def _rooms(self) -> Rooms:
        # Nobody should fall before they have begun, or beside the goal.
        pits = self.pits - {*sides_of(self.way[0]), *sides_of(self.way[-1])}
        return Rooms(self.widths, self.depths, doors_along(self.way), pits, self.way[0], self.way[-1])

    @property
    def _pits_in_the_frame(self) -> set[Part]:
        right, bottom = 2 * len(self.widths), 2 * len(self.depths)
        return {(x, y) for x, y in self.pits if self.framed and (x in (0, right) or y in (0, bottom))}

    @property
    def _side(self) -> int:
        return max(sum(sides) + len(sides) + 1 for sides in (self.widths, self.depths))

    @property
    def _fits(self) -> bool:
        return _LEAST_SIDE <= self._side <= _MOST_SIDE and len(self.way) >= _LEAST_ROOMS

    def _reversed(self, _: np.random.Generator | None = None) -> "Course":
        return replace(self, way=self.way[::-1])

    def _rerouted(self, rng: np.random.Generator) -> "Course":
        """A backbite move (Mansfield 1982): join one end to a room beside it, and cut the loop that this makes."""
        turned = rng.random() < 0.5
        way = self.way[::-1] if turned else self.way
        beside = list(neighbours(way[0], len(self.widths), len(self.depths)))
        at = way.index(beside[rng.integers(len(beside))])
        way = way[:at][::-1] + way[at:]
        return replace(self, way=way[::-1] if turned else way)

    def _resized(self, rng: np.random.Generator) -> "Course":
        sides = [list(self.widths), list(self.depths)]
        chosen = sides[rng.integers(2)]
        chosen[rng.integers(len(chosen))] = int(rng.choice(_WIDTHS))
        return replace(self, widths=tuple(sides[0]), depths=tuple(sides[1]))

    def _retuned(self, rng: np.random.Generator) -> "Course":
        liveliness = float(np.clip(self.liveliness + rng.normal(0, rng.choice((0.08, 0.4))), -1, 1))
        return replace(self, liveliness=liveliness if abs(liveliness) > 0.1 else 0.0)

    def _repitted(self, rng: np.random.Generator) -> "Course":
        """Dig or fill one side of a room, or all the sides of a few rooms in a row."""
        first = rng.integers(1, len(self.way) - 1)
        if rng.random() < 0.6:
            closed = [side for side in sides_of(self.way[first]) if side not in doors_along(self.way)]
            return replace(self, pits=self.pits ^ {closed[rng.integers(len(closed))]})
        sides = {side for room in self.way[first : first + rng.integers(1, 4)] for side in sides_of(room)}
        return replace(self, pits=self.pits | sides if rng.random() < 0.5 else self.pits - sides)


_CHANGES = (
    (Course._repitted, 0.55),
    (Course._resized, 0.15),
    (Course._retuned, 0.15),
    (Course._rerouted, 0.12),
    (Course._reversed, 0.03),
)
