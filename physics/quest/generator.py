"""Random maps: first a tree of rooms with what is in and between them, and then where each thing stands."""

from copy import deepcopy
from dataclasses import dataclass
from itertools import count, product
from random import Random

from bclone.physics.quest.maps import COLOURS, RANGES, Entity, Map
from bclone.physics.quest.solver import is_winnable

_WIDTH, _HEIGHT = 24, 18
#: A room's column and row, of three each.
Slot = tuple[int, int]


@dataclass
class _Plan:
    #: The first is the start and the last holds the exit. Each but the first comes after its parent.
    rooms: list[Slot]
    parents: list[int]
    #: What stands between two rooms, if anything.
    passages: dict[tuple[int, int], Entity | None]
    contents: list[tuple[int, Entity]]

    @property
    def main_way(self) -> list[tuple[int, int]]:
        way, room = [], len(self.rooms) - 1
        while room:
            way.append((self.parents[room], room))
            room = self.parents[room]
        return way


def generate(seed: int, variant: str = "", full: bool = False) -> Map:
    """A map that can be won.

    Args:
        variant: `moved` has the same entities in other places, with the doors on other sides. `harder` has the same
            places, and more locks, doors and monsters.
        full: With the most locks and gear, which is more than the inventory holds.
    """
    for attempt in count():
        rng = Random(f"{seed}/{attempt}/{full}")
        plan = _plan(rng, full)
        if not is_winnable(level := _lay_out(plan, f"{seed}/{attempt}", 0, f"map-{seed}")):
            continue
        for retry in count(1) if variant else ():
            if variant == "moved":
                other = _lay_out(plan, f"{seed}/moved/{retry}", rng.randrange(1, 8), f"map-{seed}-moved")
            else:
                other = _lay_out(_harden(deepcopy(plan), rng, retry < 50), f"{seed}/{attempt}", 0, f"map-{seed}-harder")
            if is_winnable(other):
                return other
        return level
    raise AssertionError("unreachable")


def _plan(rng: Random, full: bool) -> _Plan:
    rooms, parents = [(rng.randrange(3), rng.randrange(3))], [0]
    for _ in range(rng.randint(6 if full else 4, 8) - 1):
        options = [(parent, slot) for parent, room in enumerate(rooms) for slot in _beside(room) if slot not in rooms]
        # Later rooms grow more, so that the exit lies far from the start.
        ((parent, slot),) = rng.choices(options, [3**parent for parent, _ in options])
        rooms.append(slot)
        parents.append(parent)
    plan = _Plan(rooms, parents, {(parents[room], room): None for room in range(1, len(rooms))}, [])
    plan.contents.append((len(rooms) - 1, Entity("exit", 0)))
    monsters, way = rng.randint(2, 5), plan.main_way
    if len(way) > 2 and rng.random() < 0.3:
        plan.passages[way.pop(0)] = Entity("teleport", 0)
    rng.shuffle(way)
    others = [each for each in plan.passages if each not in plan.main_way] + way[2:]
    rng.shuffle(others)
    locks = [way[0], *others][: 3 if full else rng.randint(1, 3)]
    for passage, colour in zip(locks, rng.sample(list(COLOURS.values()), 3), strict=False):
        _lock(plan, passage, colour, rng)
    loops = [
        (a, b)
        for a, b in product(range(len(rooms) - 1), repeat=2)
        if a < b and rooms[b] in _beside(rooms[a]) and parents[b] != a
    ]
    for passage in way[1:2]:
        plan.passages[passage], monsters = _monster(rng), monsters - 1
    for passage in [each for each in others if each not in locks] + loops[:1]:
        draw = rng.random() * (0.6 if passage in loops else 1)
        plan.passages[passage] = (
            Entity("door", 0) if draw < 0.45 else _monster(rng) if draw < 0.6 and monsters else None
        )
        monsters -= 0.45 <= draw < 0.6 and monsters > 0
    gear = [
        _gear(rng, kind)
        for kind in ("weapon", "armour", *rng.choices(("weapon", "armour"), k=2 if full else rng.randint(0, 2)))
    ]
    plan.contents += [
        (rng.randrange(len(rooms) - 1), each) for each in (*gear, *(_monster(rng) for _ in range(monsters)))
    ]
    return plan


def _harden(plan: _Plan, rng: Random, with_monster: bool) -> _Plan:
    """Every free passage gets an obstacle. One way or another, a new lock stands on the way to the exit."""
    used = {entity.colour for _, entity in plan.contents}
    colour = rng.choice([each for each in COLOURS.values() if each not in used])
    for passage, entity in plan.passages.items():
        plan.passages[passage] = entity or (_monster(rng) if with_monster and rng.random() < 0.6 else Entity("door", 0))
    standing = {passage: entity for passage in plan.main_way if (entity := plan.passages[passage])}
    _lock(
        plan,
        min(
            standing,
            key=lambda passage: (standing[passage].kind == "monster", bool(standing[passage].colour), rng.random()),
        ),
        colour,
        rng,
    )
    plan.contents += [(rng.randrange(len(plan.rooms)), _monster(rng))]
    return plan


def _lock(plan: _Plan, passage: tuple[int, int], colour: str, rng: Random) -> None:
    """Its key lies in an earlier room, which is never behind it."""
    before = plan.passages[passage]
    plan.passages[passage] = Entity("teleport" if before and before.kind == "teleport" else "door", 0, colour)
    plan.contents.append((rng.randrange(passage[1]), Entity("key", 0, colour)))


def _monster(rng: Random) -> Entity:
    return Entity("monster", 0, health=rng.randint(*RANGES["health"]), attack=rng.randint(*RANGES["attack"]))


def _gear(rng: Random, kind: str) -> Entity:
    if kind == "weapon":
        return Entity(kind, 0, damage=rng.randint(*RANGES["damage"]))
    return Entity(kind, 0, defence=rng.randint(*RANGES["defence"]))


def _beside(slot: Slot) -> list[Slot]:
    return [other for other in product(range(3), range(3)) if abs(other[0] - slot[0]) + abs(other[1] - slot[1]) == 1]


def _lay_out(plan: _Plan, seed: str, symmetry: int, name: str) -> Map:
    """Things that are added to a plan's end move nothing else."""
    rng, slots = Random(seed), [_turned(slot, symmetry) for slot in plan.rooms]
    columns = [0, 8 + rng.randint(-1, 1), 16 + rng.randint(-1, 1), _WIDTH - 1]
    rows = [0, 6 + rng.randint(-1, 0), 11 + rng.randint(0, 1), _HEIGHT - 1]
    spans = [(range(columns[x] + 1, columns[x + 1]), range(rows[y] + 1, rows[y + 1])) for x, y in slots]
    floor = {y * _WIDTH + x for across, down in spans for x in across for y in down}
    # Nothing stands beside a wall, so nothing in a room can bar a passage.
    spots = [[y * _WIDTH + x for x in across[1:-1] for y in down[1:-1]] for across, down in spans]
    for each in spots:
        rng.shuffle(each)
    start, entities = spots[0].pop(), []
    for (a, b), entity in plan.passages.items():
        (x, y), (other_x, other_y) = slots[a], slots[b]
        wall_x, wall_y = columns[max(x, other_x)], rows[max(y, other_y)]
        cell = rng.choice(spans[a][1]) * _WIDTH + wall_x if x != other_x else wall_y * _WIDTH + rng.choice(spans[a][0])
        if entity and entity.kind == "teleport":
            entities.append(entity._replace(cell=spots[a].pop(), to=spots[b].pop()))
        else:
            floor.add(cell)
            entities += [entity._replace(cell=cell)] if entity else []
    for room, entity in plan.contents:
        entities.append(entity._replace(cell=(spots[room] or next(each for each in spots if each)).pop()))
    return Map(_WIDTH, _HEIGHT, frozenset(floor), start, tuple(sorted(entities, key=lambda each: each.cell)), name=name)


def _turned(slot: Slot, symmetry: int) -> Slot:
    x, y = slot[::-1] if symmetry & 4 else slot
    return 2 - x if symmetry & 1 else x, 2 - y if symmetry & 2 else y
