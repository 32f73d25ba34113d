"""The rules: turn-based, fully visible and deterministic. States are immutable."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from bclone.physics.quest.maps import ENTRANCES, ITEMS, Map

RULES = 1
HEALTH, SLOTS, TURNS = 30, 6, 1000
HELD = -1


class Input(NamedTuple):
    """`step`, `open` and `attack` take a direction; `pick up`, `equip` and `drop` an item's id; `wait` nothing."""

    verb: str
    what: str | int | None = None


WAIT = Input("wait")


class Hero(NamedTuple):
    cell: int
    health: int = HEALTH
    held: tuple[int, ...] = ()
    weapon: int | None = None
    armour: int | None = None


class State(NamedTuple):
    hero: Hero
    companion: Hero | None
    #: For each entity its cell, or HELD; and its health.
    cells: tuple[int, ...]
    healths: tuple[int, ...]
    #: The ids of what is closed or alive.
    blocking: frozenset[int]
    dropped: frozenset[int] = frozenset()
    turn: int = 0
    #: `won`, `died` or `timeout`, at the end.
    outcome: str = ""


def reset(level: Map) -> State:
    cells, healths = (tuple(getattr(each, name) for each in level.entities) for name in ("cell", "health"))
    blocking = frozenset(index for index, each in enumerate(level.entities) if each.kind in (*ENTRANCES, "monster"))
    return State(
        Hero(level.start), None if level.companion is None else Hero(level.companion), cells, healths, blocking
    )


def step(level: Map, state: State, given: Input) -> State:
    """An illegal input wastes the turn."""
    after = act(level, state, given)
    late = state.turn + 1 >= TURNS and not after.outcome
    return after._replace(turn=state.turn + 1, outcome="timeout" if late else after.outcome)


def as_companion(state: State) -> State:
    """The same state with the two changing places, so that rules and plans serve either."""
    assert state.companion
    return state._replace(hero=state.companion, companion=state.hero)


def step_companion(level: Map, state: State, given: Input) -> State:
    """After the player's input. The two may share a tile, so it is never in the way. It can neither win nor die."""
    after = act(level, as_companion(state), given)
    return state if after.outcome else after._replace(hero=state.hero, companion=after.hero)


def act(level: Map, state: State, given: Input) -> State:
    """Gives `state` itself if the input is illegal."""
    hero, (verb, what) = state.hero, given
    if isinstance(what, int):
        return _handle(level, state, verb, what) if 0 <= what < len(level.entities) else state
    if (cell := level.ways[hero.cell].get(what or "")) is None:
        return state
    index = level.fixtures.get(cell, -1)
    entity = level.entities[index] if index >= 0 else None
    if index not in state.blocking:
        if verb != "step":
            return state
        won = bool(entity and entity.kind == "exit")
        return state._replace(
            hero=hero._replace(cell=entity.to if entity and entity.to >= 0 else cell), outcome="won" if won else ""
        )
    if verb == "open" and level.entities[index].kind in ENTRANCES and can_open(level, state, index):
        return state._replace(blocking=state.blocking - {index})
    return _strike(level, state, index) if verb == "attack" and level.entities[index].kind == "monster" else state


@lru_cache(16384)
def is_legal(level: Map, state: State, given: Input) -> bool:
    return act(level, state, given) is not state


def _strike(level: Map, state: State, monster: int) -> State:
    damage, defence = strength(level, state.hero)
    left = max(state.healths[monster] - damage, 0)
    state = state._replace(healths=_with(state.healths, monster, left))
    if not left:
        return state._replace(blocking=state.blocking - {monster})
    health = max(state.hero.health - max(1, level.entities[monster].attack - defence), 0)
    return state._replace(hero=state.hero._replace(health=health), outcome="" if health else "died")


def _handle(level: Map, state: State, verb: str, item: int) -> State:
    hero, kind = state.hero, level.entities[item].kind
    if verb == "pick up" and kind in ITEMS and state.cells[item] == hero.cell and len(hero.held) < SLOTS:
        return state._replace(hero=hero._replace(held=(*hero.held, item)), cells=_with(state.cells, item, HELD))
    if item not in hero.held:
        return state
    if verb == "equip" and kind != "key" and item not in (hero.weapon, hero.armour):
        return state._replace(hero=equipping(level, hero, item))
    if verb == "drop":
        weapon, armour = (None if each == item else each for each in (hero.weapon, hero.armour))
        hero = Hero(hero.cell, hero.health, tuple(each for each in hero.held if each != item), weapon, armour)
        return state._replace(hero=hero, cells=_with(state.cells, item, hero.cell), dropped=state.dropped | {item})
    return state


def equipping(level: Map, hero: Hero, item: int) -> Hero:
    return hero._replace(weapon=item) if level.entities[item].kind == "weapon" else hero._replace(armour=item)


def strength(level: Map, hero: Hero) -> tuple[int, int]:
    """Damage and defence."""
    damage = 1 if hero.weapon is None else level.entities[hero.weapon].damage
    return damage, 0 if hero.armour is None else level.entities[hero.armour].defence


def is_upgrade(level: Map, hero: Hero, item: int) -> bool:
    (damage, defence), entity = strength(level, hero), level.entities[item]
    return entity.damage > damage or entity.defence > defence


def can_open(level: Map, state: State, entrance: int) -> bool:
    colour = level.entities[entrance].colour
    return not colour or any(level.entities[item].colour == colour for item in state.hero.held)


def toll(level: Map, state: State, monster: int, hero: Hero | None = None) -> int:
    """The health that a fight to the end would cost."""
    damage, defence = strength(level, hero or state.hero)
    return (math.ceil(state.healths[monster] / damage) - 1) * max(1, level.entities[monster].attack - defence)


def attributes(level: Map, state: State, index: int) -> dict[str, Any]:
    """Those of an entity that play can change."""
    kind, hero = level.entities[index].kind, state.hero
    if kind in ITEMS:
        return {"held": index in hero.held, "equipped": index in (hero.weapon, hero.armour)}
    if kind in ENTRANCES:
        return {"open": index not in state.blocking}
    return {"health": state.healths[index]} if kind == "monster" else {"entered": hero.cell == state.cells[index]}


def _with(values: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    return (*values[:index], value, *values[index + 1 :])


class QuestWorld:
    """A map behind the world contract."""

    def __init__(self, level: Map) -> None:
        self._level, self._state = level, reset(level)

    def reset(self, seed: int) -> State:
        self._state = reset(self._level)
        return self._state

    def step(self, action: Input) -> State:
        self._state = step(self._level, self._state, action)
        return self._state

    def snapshot(self) -> State:
        return self._state

    def restore(self, state: State) -> None:
        self._state = state
