"""Goals, each on one entity: when they hold, what stands in their way, and the inputs that reach them."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from bclone.physics.quest.maps import ENTRANCES, ITEMS, Map
from bclone.physics.quest.routes import UNREACHED, obstacles, survey
from bclone.physics.quest.world import Input, State, equipping, is_upgrade, toll

Type = Literal["PICK_UP", "EQUIP", "DROP", "OPEN", "DEFEAT", "REACH", "ARM", "UNLOCK", "FINISH"]
#: Each type of leaf, and the input that completes it.
LEAVES: dict[Type, str] = {
    "PICK_UP": "pick up",
    "EQUIP": "equip",
    "DROP": "drop",
    "OPEN": "open",
    "DEFEAT": "attack",
    "REACH": "step",
}
GEAR = ("weapon", "armour")
KINDS: dict[Type, tuple[str, ...]] = {
    **dict.fromkeys(("PICK_UP", "DROP"), ITEMS),
    **dict.fromkeys(("EQUIP", "ARM"), GEAR),
    **dict.fromkeys(("OPEN", "UNLOCK"), ENTRANCES),
    "DEFEAT": ("monster",),
    **dict.fromkeys(("REACH", "FINISH"), ("exit",)),
}


class Goal(NamedTuple):
    type: Type
    entity: int


def holds(state: State, kind: Type, entity: int) -> bool:
    if kind in ("OPEN", "UNLOCK", "DEFEAT"):
        return entity not in state.blocking
    if kind in ("PICK_UP", "DROP"):
        return (entity in state.hero.held) == (kind == "PICK_UP")
    return entity in (state.hero.weapon, state.hero.armour) if kind in ("EQUIP", "ARM") else state.outcome == "won"


def clearing(level: Map, obstacle: int) -> Goal:
    return Goal("DEFEAT" if level.entities[obstacle].kind == "monster" else "OPEN", obstacle)


def in_the_way(level: Map, state: State) -> tuple[int, ...]:
    """The obstacles between the player and the first exit."""
    return obstacles(level, state.hero.cell, state.blocking, state.cells[level.exits[0]])


def subject_of(level: Map, before: State, given: Input) -> int | None:
    """The entity that an input is aimed at."""
    if isinstance(given.what, int):
        return given.what
    return level.fixtures.get(level.ways[before.hero.cell].get(given.what or "", -1))


def achieved(level: Map, before: State, given: Input, after: State) -> Goal | None:
    """The leaf goal that this input made true."""
    entity = subject_of(level, before, given)
    kind = next((kind for kind, verb in LEAVES.items() if verb == given.verb), None)
    if (
        kind
        and entity is not None
        and entity in range(len(level.entities))
        and level.entities[entity].kind in KINDS[kind]
    ):
        return Goal(kind, entity) if holds(after, kind, entity) and not holds(before, kind, entity) else None
    return None


def inputs_for(level: Map, state: State, goal: Goal) -> list[Input]:
    """For a leaf that nothing stands in the way of. A fight gets its first blow."""
    if goal.type in ("EQUIP", "DROP"):
        return [Input(LEAVES[goal.type], goal.entity)]
    steps = [
        Input("step", way) for way in survey(level, state.hero.cell, state.blocking).steps_to(state.cells[goal.entity])
    ]
    if goal.type == "PICK_UP":
        return [*steps, Input("pick up", goal.entity)]
    return [*steps[:-1], Input(LEAVES[goal.type], steps[-1].what)]


def nearest_first(level: Map, state: State, entities: Iterable[int], obstacle_cost: int) -> list[int]:
    costs = survey(level, state.hero.cell, state.blocking, obstacle_cost).costs
    return sorted(
        entities,
        key=lambda each: (
            costs[state.cells[each]] if state.cells[each] >= 0 else UNREACHED * (each not in state.hero.held)
        ),
    )


def keys_for(level: Map, lock: int) -> Iterator[int]:
    return (
        index
        for index, each in enumerate(level.entities)
        if each.kind == "key" and each.colour == level.entities[lock].colour
    )


def upgrades_against(level: Map, state: State, monster: int) -> list[int]:
    """The gear that would help most comes first."""
    better = (index for index in range(len(level.entities)) if is_upgrade(level, state.hero, index))
    return sorted(better, key=lambda item: toll(level, state, monster, equipping(level, state.hero, item)))


def spares(level: Map, state: State) -> list[int]:
    """What can go to make room: the weakest gear that is not worn, and then the keys that open nothing more."""
    hero, entities = state.hero, level.entities
    gear = [item for item in hero.held if entities[item].kind in GEAR and item not in (hero.weapon, hero.armour)]
    wanted = {entities[index].colour for index in state.blocking}
    keys = [item for item in hero.held if entities[item].kind == "key"]
    twins = [
        key
        for place, key in enumerate(keys)
        if entities[key].colour in [entities[each].colour for each in keys[:place]]
    ]
    gear.sort(key=lambda item: entities[item].damage + entities[item].defence)
    return gear + [key for key in keys if entities[key].colour not in wanted or key in twins]
