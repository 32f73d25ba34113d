"""The scripted player: again and again, it takes the goal within reach that it likes best."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params, Space, boolean, integer, real
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal, holds, inputs_for, spares
from bclone.controllers.quest.repairs import next_need
from bclone.controllers.quest.strategy import Odds, Strategy
from bclone.physics.quest.maps import ITEMS, Map
from bclone.physics.quest.routes import survey
from bclone.physics.quest.world import SLOTS, Input, State, can_open, equipping, is_legal, is_upgrade, toll

_APPETITES = {
    "key": "keys",
    "weapon": "weapons",
    "armour": "armour",
    "monster": "monsters",
    "door": "doors",
    "teleport": "doors",
    "exit": "exit",
}


class Option(NamedTuple):
    """A goal within reach. It begins with the leaf `first`, which may be to make room or to put on gear."""

    first: Goal
    appetite: str
    distance: int
    #: The way to the exit needs it now.
    needed: bool


@lru_cache(16384)
def options(level: Map, state: State, margin: int) -> list[Option]:
    hero, near = state.hero, survey(level, state.hero.cell, state.blocking)
    armed, unworn = hero, list[Goal]()
    for item in sorted(hero.held, key=lambda item: -level.entities[item].damage - level.entities[item].defence):
        if is_upgrade(level, armed, item):
            armed, unworn = equipping(level, armed, item), [*unworn, Goal("EQUIP", item)]
    ready = state._replace(hero=armed)
    exits = (next_need(level, ready, Goal("REACH", index), margin) for index in level.exits)
    need, room = next(filter(None, exits), None), spares(level, ready)
    found = []
    for index, entity in enumerate(level.entities):
        if not near.reaches(state.cells[index]):
            continue
        if entity.kind in ITEMS:
            goal = Goal("PICK_UP", index)
            possible = (index not in state.dropped or goal == need) and (len(hero.held) < SLOTS or bool(room))
            first = Goal("DROP", room[0]) if len(hero.held) >= SLOTS and room else goal
        elif entity.kind == "monster":
            goal = Goal("DEFEAT", index)
            possible, first = (
                index in state.blocking and hero.health - toll(level, ready, index) > margin,
                [*unworn, goal][0],
            )
        else:
            goal = first = Goal("REACH" if entity.kind == "exit" else "OPEN", index)
            possible = entity.kind == "exit" or (index in state.blocking and can_open(level, state, index))
        if possible:
            needed = need in (goal, first) and entity.kind != "exit"
            found.append(Option(first, _APPETITES[entity.kind], near.costs[state.cells[index]], needed))
    return found


def unworn_upgrade(level: Map, state: State) -> Goal | None:
    return next((Goal("EQUIP", item) for item in state.hero.held if is_upgrade(level, state.hero, item)), None)


def goal_probabilities(level: Map, state: State, params: Params) -> dict[Goal, float]:
    """Of each leaf being its next. A dislike does not count against a goal that the way to the exit needs."""
    if params["equip_at_once"] and (upgrade := unworn_upgrade(level, state)):
        return {upgrade: 1.0}
    found = options(level, state, int(params["health_margin"]))
    weight, stray, result = float(params["distance_weight"]), float(params["random_goal"]), dict[Goal, float]()
    utilities = [max(float(params[name]), 0 if needed else -1) - weight * way for _, name, way, needed in found]
    best = utilities.index(max(utilities)) if found else 0
    for place, (first, *_) in enumerate(found):
        result[first] = result.get(first, 0) + stray / len(found) + (1 - stray) * (place == best)
    return result


class Scripted:
    def __init__(self, level: Map, params: Params, seed: int) -> None:
        self._level, self._params, self._seed = level, params, seed
        self._goal: Goal | None = None
        self._inputs: list[Input] = []
        self._goals = 0

    def decide(self, state: State) -> Input | None:
        """None if it gives up."""
        if not self._goal or holds(state, *self._goal) or not is_legal(self._level, state, self._inputs[0]):
            if not (odds := goal_probabilities(self._level, state, self._params)):
                return None
            # One draw for each goal, so that candidates share their random numbers.
            self._goals += 1
            self._goal = Random(f"{self._seed}/{self._goals}").choices(list(odds), list(odds.values()))[0]
            self._inputs = inputs_for(self._level, state, self._goal)
        return self._inputs.pop(0) if len(self._inputs) > 1 else self._inputs[0]


def _forecaster(_memory: None, level: Map, states: Sequence[State]) -> Callable[[Params], Odds]:
    return lambda params: [goal_probabilities(level, state, params) for state in states]


def _decider(_memory: None, episode: Episode, params: Params, seed: int, _explain: bool) -> Scripted:
    return Scripted(episode.level, params, seed)


def _style(*appetites: float, **others: float) -> Params:
    return {**dict(zip(dict.fromkeys(_APPETITES.values()), appetites, strict=True)), **others}


SCRIPTED = Agent(
    "scripted",
    "Takes the goal with the most appetite, less a price for the way. It can be random, and is seeded.",
    Space(
        *(
            real(
                name,
                -1,
                1,
                float(default),
                "",
                f"Its appetite for {'the ' * (name == 'exit')}{name}",
                "appetites",
                jumps=True,
            )
            for name, default in _style(0.5, 0.4, 0.4, -0.2, 0.3, 0.2).items()
        ),
        real("distance_weight", 0, 0.2, 0.02, "a step", "What a longer way takes off", "appetites", jumps=True),
        replace(
            integer("health_margin", 0, 20, 0, "health", "It avoids a fight that would leave this or less", "care"),
            jumps=True,
        ),
        real("random_goal", 0, 0.3, 0, "chance", "How often it takes any goal within reach", "care"),
        boolean("equip_at_once", True, "It wears better gear at once, and not only for a fight", "care"),
    ),
    random=True,
    presets={
        "rusher": _style(-1, -1, -1, -1, -1, 1, distance_weight=0.005),
        "collector": _style(1, 1, 1, -1, 0.5, -0.5, distance_weight=0.005),
        "fighter": _style(-0.3, 1, 0.9, 0.6, 0.1, -1, distance_weight=0.005),
        "weak": _style(-0.5, -1, -1, 1, 0.3, -0.5, health_margin=20),
    },
    advice={"appetites": "record maps on which it has more to choose from; only differences in appetite show"},
    controller=Strategy(_decider, _forecaster),
)
