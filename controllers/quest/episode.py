"""A game so far: every state, and the inputs between them."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from bclone.controllers.quest.goals import Goal, achieved
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import Input, State, reset, step, step_companion


class Leaf(NamedTuple):
    """A goal, and the turns that it took. `last` is the turn whose input completed it."""

    goal: Goal
    first: int
    last: int


@dataclass(eq=False)
class Episode:
    """One game of the quest.

    Attributes:
        ending: How it ended, if not by the rules: the player `gave up`, or was `stopped`.
        thoughts: A planner's log, by turn.
    """

    level: Map
    states: list[State] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    helps: dict[int, Input] = field(default_factory=dict)
    achievements: dict[int, Goal] = field(default_factory=dict)
    ending: str = "stopped"
    thoughts: list[tuple[int, str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.states.append(reset(self.level))

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def outcome(self) -> str:
        return self.state.outcome or self.ending

    def take(self, given: Input) -> None:
        after, goal = _turn(self.level, self.states[-1], given)
        if goal:
            self.achievements[len(self.inputs)] = goal
        self.states.append(after)
        self.inputs.append(given)

    def help(self, given: Input) -> None:
        """The companion's part of the turn that the player has just taken."""
        self.helps[len(self.inputs) - 1] = given
        self.states[-1] = step_companion(self.level, self.state, given)

    @cached_property
    def leaves(self) -> list[Leaf]:
        """Of a finished game."""
        return cut(self.achievements)


# A fit plays the same turns again and again.
@lru_cache(16384)
def _turn(level: Map, state: State, given: Input) -> tuple[State, Goal | None]:
    after = step(level, state, given)
    return after, achieved(level, state, given, after)


def cut(goals: dict[int, Goal]) -> list[Leaf]:
    return [Leaf(goals[last], first + 1, last) for first, last in zip([-1, *goals], goals, strict=False)]
