"""A level of the navigator: how long it lasts, which goal holds when, and the field."""

from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from bclone.physics.compiler.rng import uniform
from bclone.physics.navigator.rules import BASIC, COLOURS, POINTS, RATE
from bclone.traces.errors import unknown
from bclone.traces.records import Strict, read_toml

Goal = Literal["avoid", "match", "destroy", "create"]
Colour = Literal["red", "blue", "yellow", "purple", "orange", "green"]
Place = tuple[Annotated[float, Field(ge=0, le=256)], Annotated[float, Field(ge=0, le=256)]]


class Change(Strict):
    """From `at` seconds on, these colours play for `goal`. Its points take over gradually during `fade`."""

    at: float = Field(default=0, ge=0, le=3600)
    goal: Goal
    fade: float = Field(default=0, ge=0, le=3600)
    colours: tuple[Colour, ...] = ()


class Layout(Strict):
    """The thesis gives only the grid's size and the time between ships. The rest is our reconstruction."""

    width: int = Field(default=64, ge=16, le=256)
    height: int = Field(default=32, ge=16, le=256)
    speed: float = Field(default=2.5, ge=0.5, le=10)
    ship_radius: float = Field(default=0.75, ge=0.5, le=2)
    planet_radius: float = Field(default=2, ge=0.5, le=6)
    planets: tuple[Place, Place, Place] = ((16, 10), (32, 23), (48, 10))
    seconds_between_ships: float = Field(default=2, ge=0.5, le=60)
    #: Two ships that have collided pass through each other for this long.
    calm_seconds: float = Field(default=1, ge=0.1, le=10)

    @model_validator(mode="after")
    def _planets_inside(self) -> Self:
        if any(x >= self.width or y >= self.height for x, y in self.planets):
            raise ValueError(f"the planets must lie within the field of {self.width} by {self.height}")
        return self


class Scenario(Strict):
    """Either lists its `goals`, or draws another at random every `shuffle` seconds."""

    name: str = Field(max_length=200)
    seconds: float = Field(default=600, ge=1, le=3600)
    goals: tuple[Change, ...] = Field(default=(), max_length=1000)
    shuffle: float | None = Field(default=None, ge=5)
    field: Layout = Layout()

    @model_validator(mode="after")
    def _has_a_goal(self) -> Self:
        if bool(self.goals) == bool(self.shuffle):
            raise ValueError("give either [[goals]] or shuffle")
        if self.goals and (self.goals[0].at or self.goals[0].colours):
            raise ValueError("the first goal must hold for every colour from 0 seconds on")
        if [each.at for each in self.goals] != sorted(each.at for each in self.goals):
            raise ValueError("the goals must be in the order of their times")
        if self.goals and self.goals[-1].at >= self.seconds:
            raise ValueError(f"the goal at {self.goals[-1].at:g} s would come after the end, at {self.seconds:g} s")
        return self

    @property
    def ticks(self) -> int:
        return round(self.seconds * RATE)

    def dealt(self, seed: int) -> "Scenario":
        """With its goals listed."""
        if not self.shuffle:
            return self
        goals: list[Change] = []
        for index, at in enumerate(np.arange(0, self.seconds, self.shuffle).tolist()):
            others = [goal for goal in POINTS if not goals or goal != goals[-1].goal]
            goals.append(Change.model_validate({"at": at, "goal": others[int(uniform(seed, index) * len(others))]}))
        return self.model_copy(update={"goals": tuple(goals), "shuffle": None})


def one_change(before: str, after: str, at: float = 300, seconds: float = 600, **how: object) -> Scenario:
    goals = [{"goal": before}, {"goal": after, "at": at, **how}]
    return Scenario.model_validate({"name": f"{before}-{after}", "seconds": seconds, "goals": goals})


def _built_in() -> dict[str, Scenario]:
    recurring = [{"at": 120 * turn, "goal": ("match", "destroy")[turn % 2]} for turn in range(5)]
    tables = [
        {"name": "tour", "shuffle": 120},
        *({"name": goal, "seconds": 300, "goals": [{"goal": goal}]} for goal in POINTS),
        *(one_change(*pair) for pair in permutations(POINTS, 2)),
        one_change("avoid", "destroy", 240, fade=120).model_copy(update={"name": "gradual"}),
        {"name": "recurring", "goals": recurring},
        one_change("avoid", "destroy", colours=["red"]).model_copy(update={"name": "one-colour"}),
    ]
    return {scenario.name: scenario for scenario in map(Scenario.model_validate, tables)}


BUILT_IN = _built_in()


def load_scenario(level: Scenario | str | Path | None) -> Scenario:
    if isinstance(level, Scenario):
        return level
    if level is None or level in BUILT_IN:
        return BUILT_IN[str(level or "tour")]
    if Path(level).suffix or Path(level).exists():
        return read_toml(Scenario, Path(level), "navigator level", name=Path(level).stem)
    raise unknown("level", str(level), BUILT_IN)


@lru_cache(32)
def timetable(scenario: Scenario) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
    """At each tick the points, shape (ticks, colours, outcomes), and one bit for each colour that has a planet."""
    seconds = np.arange(scenario.ticks + 1) / RATE
    points = np.zeros((len(seconds), len(COLOURS), 4))
    present = np.zeros((len(seconds), len(COLOURS)), bool)
    for change in scenario.goals:
        fade = change.fade * (change is not scenario.goals[0])
        share = ((seconds - change.at) / fade).clip(0, 1) if fade else 1.0 * (seconds >= change.at)
        for colour in map(COLOURS.index, change.colours or COLOURS):
            points[:, colour] += share[:, None] * (POINTS[change.goal] - points[:, colour])
            present[share >= 0.5, colour] = (change.goal == "create") == (colour >= BASIC)
    return points.round().astype(np.int16), present @ (1 << np.arange(len(COLOURS)))
