"""What can go wrong with a leaf goal, and the goals that would mend it."""

from functools import lru_cache
from typing import NamedTuple

from bclone.controllers.parameters import Params
from bclone.controllers.quest.goals import Goal, clearing, keys_for, nearest_first, spares, upgrades_against
from bclone.physics.quest.maps import Map
from bclone.physics.quest.routes import obstacles, survey
from bclone.physics.quest.world import SLOTS, State, can_open, toll


class Trouble(NamedTuple):
    cause: str
    #: The parameter that allows its repair.
    switch: str
    #: Any one would help; the best is first.
    remedies: tuple[Goal, ...]


@lru_cache(8192)
def find_trouble(level: Map, state: State, goal: Goal, margin: int, obstacle_cost: int = 10) -> Trouble | None:
    """All of a goal's actions are checked before the first, so nobody walks up to a lock to find it locked."""
    hero, cell = state.hero, state.cells[goal.entity]
    if goal.type in ("EQUIP", "DROP"):
        return (
            None
            if goal.entity in hero.held
            else Trouble("it is not held", "repair_equip", (Goal("PICK_UP", goal.entity),))
        )
    if not survey(level, hero.cell, state.blocking).reaches(cell):
        first = obstacles(level, hero.cell, state.blocking, cell, obstacle_cost)[:1]
        return Trouble("the way is blocked", "repair_path", tuple(clearing(level, each) for each in first))
    if goal.type == "OPEN" and not can_open(level, state, goal.entity):
        keys = nearest_first(level, state, keys_for(level, goal.entity), obstacle_cost)
        return Trouble("it is locked", "repair_key", tuple(Goal("PICK_UP", key) for key in keys))
    if goal.type == "DEFEAT" and hero.health - toll(level, state, goal.entity) <= margin:
        return Trouble(
            "the fight is too hard",
            "repair_fight",
            tuple(Goal("ARM", item) for item in upgrades_against(level, state, goal.entity)),
        )
    if goal.type == "PICK_UP" and len(hero.held) >= SLOTS:
        return Trouble(
            "the inventory is full", "repair_room", tuple(Goal("DROP", item) for item in spares(level, state))
        )
    return None


def trouble_with(level: Map, state: State, goal: Goal, params: Params) -> Trouble | None:
    """For a planner, which may have some repairs switched off."""
    trouble = find_trouble(level, state, goal, int(params["health_margin"]), int(params["obstacle_cost"]))
    return trouble if trouble is None or params[trouble.switch] else Trouble(trouble.cause, trouble.switch, ())


def next_need(level: Map, state: State, goal: Goal, margin: int, tried: set[Goal] | None = None) -> Goal | None:
    """For a player who needs no cases: the goal if it can be done now, else the first thing that it takes, if any."""
    goal, tried = Goal("EQUIP", goal.entity) if goal.type == "ARM" else goal, set() if tried is None else tried
    if goal in tried:
        return None
    tried.add(goal)
    if (trouble := find_trouble(level, state, goal, margin)) is None:
        return goal
    return next(filter(None, (next_need(level, state, each, margin, tried) for each in trouble.remedies)), None)
