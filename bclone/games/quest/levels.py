"""Maps by name or from a file."""

import re
from dataclasses import replace
from pathlib import Path

from bclone.core.seeds import world_seed
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map, parse_map
from bclone.traces.errors import InputError, unknown
from bclone.traces.files import read_text

#: These two stand for a new map in each run.
RANDOM, FULL = "random", "full"
_CELLAR = """
#############
#.....#..w..#
#.@...+.....#
#...r.#...m.#
###R#####.###
#.....#.....#
#.>.a.m.....#
#############
"""
LEVELS = (RANDOM, FULL, "cellar", "map-1", "map-1-moved", "map-1-harder", "map-1-companion")


def load_map(level: Map | str | Path | None) -> Map | str:
    if isinstance(level, Map) or level in (None, RANDOM, FULL):
        return level if isinstance(level, Map) else str(level or RANDOM)
    if level == "cellar":
        return parse_map(_CELLAR, "cellar")
    if found := re.fullmatch(r"map-([0-9]{1,10})(?:-(moved|harder|companion))?", str(level)):
        return (
            with_companion(generate(int(found[1])))
            if found[2] == "companion"
            else generate(int(found[1]), found[2] or "")
        )
    path = Path(str(level))
    if not (path.suffix or path.exists()):
        raise unknown("level", str(level), LEVELS)
    try:
        return parse_map(read_text(path, 20_000), path.stem)
    except InputError as error:
        raise InputError(error.problem, path, error.line) from None


def dealt(level: Map | str, seed: int) -> Map:
    if isinstance(level, Map):
        return level
    number = world_seed(seed) % 10**6
    return replace(generate(number, full=True), name=f"full-{number}") if level == FULL else generate(number)


def with_companion(level: Map) -> Map:
    """On a free tile two steps from the player."""
    taken = {level.start, *(entity.cell for entity in level.entities)}
    cell = next(
        far for near in level.ways[level.start].values() for far in level.ways[near].values() if far not in taken
    )
    return replace(level, companion=cell, name=f"{level.name}-companion")
