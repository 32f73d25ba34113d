"""Can a map be won? Keys, gear and doors never hurt, so only the fights and the teleports need a search."""

from bclone.physics.quest.maps import ITEMS, Map
from bclone.physics.quest.routes import survey
from bclone.physics.quest.world import HELD, State, can_open, equipping, is_upgrade, reset, toll


def is_winnable(level: Map) -> bool:
    """Four keys, a weapon and an armour fit the inventory, so its size does not matter."""
    waiting, best = [reset(level)], dict[object, int]()
    while waiting:
        state = _take_all(level, waiting.pop())
        key = state.hero.cell, state.blocking, frozenset(state.hero.held)
        if best.get(key, 0) >= state.hero.health:
            continue
        best[key], hero, near = state.hero.health, state.hero, survey(level, state.hero.cell, state.blocking)
        if any(near.reaches(level.entities[index].cell) for index in level.exits):
            return True
        for index in state.blocking:
            entity = level.entities[index]
            if not near.reaches(entity.cell):
                continue
            if entity.kind == "teleport" and can_open(level, state, index):
                waiting.append(state._replace(hero=hero._replace(cell=entity.to)))
            elif entity.kind == "monster" and not all(map(near.reaches, level.ways[entity.cell].values())):
                hurt = hero._replace(health=hero.health - toll(level, state, index))
                waiting.append(state._replace(hero=hurt, blocking=state.blocking - {index}))
    return False


def _take_all(level: Map, state: State) -> State:
    """Teleports stay closed, since there may be no way back."""
    while True:
        near = survey(level, state.hero.cell, state.blocking)
        found = [index for index, cell in enumerate(state.cells) if near.reaches(cell)]
        items = [index for index in found if level.entities[index].kind in ITEMS]
        doors = {
            index
            for index in state.blocking.intersection(found)
            if level.entities[index].kind == "door" and can_open(level, state, index)
        }
        if not items and not doors:
            return state
        hero = state.hero._replace(held=(*state.hero.held, *items))
        for item in items:
            hero = equipping(level, hero, item) if is_upgrade(level, hero, item) else hero
        cells = tuple(HELD if index in items else cell for index, cell in enumerate(state.cells))
        state = state._replace(hero=hero, cells=cells, blocking=state.blocking - doors)
