"""A case: a state of the world, a goal with its entity, and the steps that reached it. A library is a list of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from bclone.controllers.quest.goals import KINDS, LEAVES, Type, in_the_way
from bclone.physics.quest.maps import ENTRANCES, RANGES, Map
from bclone.physics.quest.world import State, strength
from bclone.traces.records import Strict

Count = Annotated[int, Field(ge=0, le=1000)]
_STRICT = ConfigDict(extra="forbid")


@dataclass(frozen=True, slots=True)
class Thing:
    """An entity as it was at one moment. A held item has the place where it was found."""

    __pydantic_config__ = _STRICT

    kind: str
    x: Count
    y: Count
    colour: str = ""
    locked: bool = False
    open: bool = False
    held: bool = False
    #: Its numbers, each as a share of its range.
    strengths: tuple[Annotated[float, Field(ge=0, le=1)], ...] = ()
    #: It stood between the player and the exit.
    in_the_way: bool = False


@dataclass(frozen=True, slots=True)
class World:
    __pydantic_config__ = _STRICT

    x: Count
    y: Count
    health: Count
    damage: Count
    defence: Count
    keys: Count
    closed: Count
    monsters: Count


@dataclass(frozen=True, slots=True)
class Action:
    """`blows` limits a fight, which otherwise goes on to the end."""

    __pydantic_config__ = _STRICT

    verb: Literal["move", "open", "attack", "pick up", "equip", "drop"]
    to: tuple[Count, Count] | None = None
    direction: Literal["up", "down", "left", "right"] | None = None
    blows: Annotated[int, Field(ge=1, le=100)] | None = None

    def __str__(self) -> str:
        return f"{self.verb} {self.direction or ''}{'to {},{}'.format(*self.to) if self.to else ''}".strip()


@dataclass(frozen=True, slots=True)
class SubGoal:
    __pydantic_config__ = _STRICT

    goal: Type
    thing: Thing


@dataclass(frozen=True, slots=True)
class Case:
    __pydantic_config__ = _STRICT

    goal: Type
    thing: Thing
    start: World
    achieved: World
    steps: Annotated[tuple[Action | SubGoal, ...], Field(min_length=1, max_length=1000)]


class Library(Strict):
    """The cases that a planner has learnt.

    Attributes:
        mixed: If a demonstration did other things in mid-fight, the same cases with those kept inside the fight.
    """

    cases: tuple[Case, ...]
    mixed: tuple[Case, ...] = ()

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        """Sub-goals only ever lead downwards, so a plan cannot expand for ever."""
        for number, case in [*enumerate(self.cases), *enumerate(self.mixed)]:
            goals = [step for step in case.steps if isinstance(step, SubGoal)]
            for each in (SubGoal(case.goal, case.thing), *goals):
                if each.thing.kind not in KINDS[each.goal]:
                    raise ValueError(f"case {number}: {each.goal} cannot act on a '{each.thing.kind[:20]}'")
            if any(_RANKS.get(each.goal, 0) >= _RANKS.get(case.goal, 0) for each in goals):
                raise ValueError(f"case {number}: {case.goal} cannot have these sub-goals")
            verbs = {step.verb for step in case.steps if isinstance(step, Action)}
            if not verbs <= ({"move", LEAVES[case.goal]} if case.goal in LEAVES else set()):
                raise ValueError(f"case {number}: {case.goal} cannot have these actions")
        return self

    @cached_property
    def by_goal(self) -> dict[tuple[Type, bool], list[Case]]:
        """By the goal's type, and by whether mixed cases are wanted."""
        return {
            (goal, mixed): [case for case in (mixed and self.mixed) or self.cases if case.goal == goal]
            for goal in KINDS
            for mixed in (False, True)
        }


_RANKS = {"ARM": 1, "UNLOCK": 1, "DEFEAT": 2, "FINISH": 3}


# A fit leads thousands of candidates through the same recorded states.
@lru_cache(8192)
def thing_of(level: Map, state: State, index: int) -> Thing:
    entity, held = level.entities[index], index in state.hero.held
    values = entity._asdict() | {"health": state.healths[index]}
    strengths = tuple(
        max(values[name] - low, 0) / (high - low) for name, (low, high) in RANGES.items() if getattr(entity, name)
    )
    is_open = entity.kind in ENTRANCES and index not in state.blocking
    locked = entity.kind in ENTRANCES and bool(entity.colour) and not is_open
    x, y = level.place(state.cells[index] if state.cells[index] >= 0 else entity.cell)
    barring = index in state.blocking and index in in_the_way(level, state)
    return Thing(entity.kind, x, y, entity.colour, locked, is_open, held, strengths, barring)


@lru_cache(1024)
def world_of(level: Map, state: State) -> World:
    hero = state.hero
    keys = sum(level.entities[item].kind == "key" for item in hero.held)
    monsters = sum(level.entities[index].kind == "monster" for index in state.blocking)
    return World(
        *level.place(hero.cell), hero.health, *strength(level, hero), keys, len(state.blocking) - monsters, monsters
    )
