"""A map, and the text that it is written in: a grid, then one line for each entity that is not as usual."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from bclone.traces.errors import InputError, check_version, unknown

FORMAT = 1
COLOURS = {"r": "red", "b": "blue", "g": "green", "y": "yellow"}
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
ITEMS, ENTRANCES = ("key", "weapon", "armour"), ("door", "teleport")
LONGEST_SIDE, MOST_ENTITIES = 64, 96
RANGES = {"damage": (2, 5), "defence": (1, 3), "health": (4, 12), "attack": (2, 4)}


class Entity(NamedTuple):
    """A door or teleport with a colour is locked. Cells count along the rows."""

    kind: str
    cell: int
    colour: str = ""
    damage: int = 0
    defence: int = 0
    health: int = 0
    attack: int = 0
    to: int = -1


_SIGNS = {
    ">": Entity("exit", 0),
    "+": Entity("door", 0),
    "T": Entity("teleport", 0),
    "w": Entity("weapon", 0, damage=3),
    "a": Entity("armour", 0, defence=1),
    "m": Entity("monster", 0, health=6, attack=2),
    **{sign: Entity("key", 0, colour) for sign, colour in COLOURS.items()},
    **{sign.upper(): Entity("door", 0, colour) for sign, colour in COLOURS.items()},
}
_SETTABLE = {
    "weapon": ("damage",),
    "armour": ("defence",),
    "monster": ("health", "attack"),
    "teleport": ("to", "colour"),
}


@dataclass(frozen=True, eq=False)
class Map:
    """An entity's id is its place in `entities`, which are in reading order."""

    width: int
    height: int
    floor: frozenset[int] = field(repr=False)
    start: int
    entities: tuple[Entity, ...] = field(repr=False)
    companion: int | None = None
    name: str = "map"

    def place(self, cell: int) -> tuple[int, int]:
        return cell % self.width, cell // self.width

    @cached_property
    def ways(self) -> dict[int, dict[str, int]]:
        """For each cell of floor, its neighbours on the floor by direction."""
        return {
            cell: {
                name: cell + down * self.width + across
                for name, (across, down) in DIRECTIONS.items()
                if 0 <= cell % self.width + across < self.width and cell + down * self.width + across in self.floor
            }
            for cell in self.floor
        }

    @cached_property
    def fixtures(self) -> dict[int, int]:
        """The ids of the entities that never move, by cell."""
        return {each.cell: index for index, each in enumerate(self.entities) if each.kind not in ITEMS}

    @cached_property
    def exits(self) -> list[int]:
        return [index for index, each in enumerate(self.entities) if each.kind == "exit"]

    @cached_property
    def text(self) -> str:
        grid = ["." if cell in self.floor else "#" for cell in range(self.width * self.height)]
        grid[self.start], notes = "@", []
        if self.companion is not None:
            grid[self.companion] = "&"
        for entity in self.entities:
            same = (
                sign for sign, usual in _SIGNS.items() if usual.kind == entity.kind and usual.colour == entity.colour
            )
            grid[entity.cell] = sign = next(same, "T")
            values = entity._asdict() | {"to": "{},{}".format(*self.place(entity.to))}
            unusual = [
                key for key in _SETTABLE.get(entity.kind, ()) if getattr(entity, key) != getattr(_SIGNS[sign], key)
            ]
            notes += [
                "{},{} ".format(*self.place(entity.cell)) + " ".join(f"{key}={values[key]}" for key in unusual)
            ] * bool(unusual)
        rows = ["".join(grid[first : first + self.width]) for first in range(0, len(grid), self.width)]
        return "\n".join([*rows, "", *notes, f"format={FORMAT}"]) + "\n"


@lru_cache(256)
def parse_map(text: str, name: str = "map") -> Map:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    notes = [(number, line) for number, line in lines if "=" in line or line[0].isdigit()]
    for _, line in notes:
        if found := re.fullmatch(r"format\s*=(.*)", line):
            check_version("map format", found[1], FORMAT, None)
    level = _parse_grid([each for each in lines if each not in notes], name)
    entities = {entity.cell: entity for entity in level.entities}
    for number, line in notes:
        try:
            entities |= {} if line.startswith("format") else _parse_note(line, level, entities)
        except InputError as error:
            raise InputError(error.problem, None, number) from None
    for entity in entities.values():
        if entity.kind == "teleport" and entity.to < 0:
            place = "{},{}".format(*level.place(entity.cell))
            raise InputError(
                f"the teleport at {place} leads nowhere. Add a line such as '{place} to=1,1' below the grid."
            )
    return replace(level, entities=tuple(entities.values()))


def _parse_grid(rows: list[tuple[int, str]], name: str) -> Map:
    width = len(rows[0][1]) if rows else 0
    if max(width, len(rows)) > LONGEST_SIDE:
        raise InputError(f"the map is {width} by {len(rows)}, and the limit is {LONGEST_SIDE} a side.")
    for number, row in rows:
        if stray := next((sign for sign in row if sign not in "#.@&" and sign not in _SIGNS), None):
            raise InputError(f"{stray!r} is no sign of a quest map. Use: # . @ & {' '.join(_SIGNS)}", None, number)
        if len(row) != width:
            raise InputError(f"this row has {len(row)} tiles, and the first has {width}.", None, number)
    grid = "".join(row for _, row in rows)
    if grid.count("@") != 1 or grid.count("&") > 1 or ">" not in grid:
        counts = ", ".join(f"{grid.count(sign)} '{sign}'" for sign in "@>&")
        raise InputError(f"a map needs one player '@', an exit '>' and at most one companion '&'. This has {counts}.")
    entities = tuple(_SIGNS[sign]._replace(cell=cell) for cell, sign in enumerate(grid) if sign in _SIGNS)
    if len(entities) > MOST_ENTITIES:
        raise InputError(f"the map has {len(entities)} entities, and the limit is {MOST_ENTITIES}.")
    floor = frozenset(cell for cell, sign in enumerate(grid) if sign != "#")
    return Map(width, len(rows), floor, grid.index("@"), entities, grid.index("&") if "&" in grid else None, name)


def _parse_note(line: str, level: Map, entities: dict[int, Entity]) -> dict[int, Entity]:
    place, *pairs = re.sub(r"\s*([,=])\s*", r"\1", line).split()
    cell = _cell(place, level)
    if cell not in entities:
        raise InputError(f"there is no entity at {place}. Columns and rows count from 0.")
    entity = entities[cell]
    for key, _, value in (pair.partition("=") for pair in pairs):
        if key not in _SETTABLE.get(entity.kind, ()):
            raise unknown(f"attribute of a {entity.kind}", key, _SETTABLE.get(entity.kind, ()))
        if key == "to":
            entity = entity._replace(to=_cell(value, level))
            if entity.to not in level.floor or entity.to in level.fixtures:
                raise InputError(f"a teleport must lead to free floor, and {value} is not.")
        elif key == "colour":
            if value not in COLOURS.values():
                raise unknown("colour", value, COLOURS.values())
            entity = entity._replace(colour=value)
        elif value in map(str, range(RANGES[key][0], RANGES[key][1] + 1)):
            entity = entity._replace(**{key: int(value)})  # type: ignore[arg-type]
        else:
            raise InputError(
                f"{key} must be a whole number from {RANGES[key][0]} to {RANGES[key][1]}, not '{value[:20]}'."
            )
    return {cell: entity}


def _cell(text: str, level: Map) -> int:
    found = re.fullmatch(r"([0-9]{1,3}),([0-9]{1,3})", text)
    if not found or int(found[1]) >= level.width or int(found[2]) >= level.height:
        raise InputError(f"'{text[:20]}' is not a column,row within this map of {level.width} by {level.height}.")
    return int(found[2]) * level.width + int(found[1])
