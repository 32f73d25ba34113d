"""What the templates are filled with: a clone's draws, and each draw's routes from every cell of every level."""

import math
import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.board.embedding.forms import form_of
from bclone.controllers.balance import climbing
from bclone.controllers.balance.flexible.control import CLIMBING_NOISE, CLIMBING_SHARE
from bclone.controllers.balance.route import route_at, route_settings
from bclone.core.clones.clone import Clone, Draw
from bclone.games.balance.atlas import atlas_of
from bclone.games.balance.domain import Balance
from bclone.physics.balance.board import RATE, board_of
from bclone.physics.balance.level import RAMPS, Level, rows_of
from bclone.physics.balance.recordings import level_meta
from bclone.traces.errors import InputError
from bclone.traces.spreadsheets import guard_line
from bclone.traces.trace import FORMAT, SIMULATED, Floats

# In cells. No model notices a hole or a wall that is further away.
_FURTHEST_GAP = 3.5
# A .NET assembly holds 8 million characters of text in all, and the game needs some.
_MOST_CHARACTERS = 4_000_000
_LINE = 116


def contents_of(clone: Clone, levels: Sequence[Level], name: str) -> dict[str, Any]:
    # The logger holds each level's grid twice.
    players, tables = clone.draws, _Tables(_MOST_CHARACTERS - sum(2 * level.grid.size for level in levels))
    return {
        "player": "".join(each if each.isprintable() else " " for each in name),
        "simulated": SIMULATED,
        "parameters": {form_of(player.agent).name: list(player.agent.space) for player in players},
        "climbing": {
            "extra_lean": climbing.EXTRA_LEAN,
            "sight_cells": climbing.SIGHT_CELLS,
            "downhill": climbing.DOWNHILL,
            "share": CLIMBING_SHARE,
            "noise": CLIMBING_NOISE,
        },
        "draws": [_draw(player) for player in players],
        "levels": [_level(level, tables) | {"courses": _courses(players, level, tables)} for level in levels],
        "tables": list(tables.numbers),
    }


class _Tables:
    """Many draws take the same route, which is then written once."""

    def __init__(self, room: int) -> None:
        self._room = room
        self.numbers: dict[str, int] = {}

    def add(self, values: NDArray[Any]) -> int:
        runs = ((value, len(list(same))) for value, same in groupby(values.astype(int).tolist()))
        words = " ".join(f"{value}*{count}" if count > 1 else str(value) for value, count in runs)
        number = self.numbers.setdefault(textwrap.fill(words, _LINE, break_on_hyphens=False), len(self.numbers))
        if sum(map(len, self.numbers)) > self._room:
            raise InputError(
                f"the levels and their routes take over {_MOST_CHARACTERS:,} characters, too much for source code. "
                "Embed fewer levels, or smaller ones."
            )
        return number


def _draw(player: Draw) -> dict[str, Any]:
    numbers = player.agent.space.numbers(player.params)
    wander = float(route_settings(player.agent.space, numbers)["wander"][0])
    return {"model": form_of(player.agent).name, "wander": wander, "numbers": numbers.tolist()}


def _level(level: Level, tables: _Tables) -> dict[str, Any]:
    board, notes = board_of(level), {"format": str(FORMAT), "domain": Balance.name, **level_meta(level)}
    return {
        "name": level.name,
        "grid": rows_of(board.cells),
        "rows": board.cells.shape[0],
        "columns": board.cells.shape[1],
        "cell": board.cell,
        "left": board.left,
        "top": board.top,
        "drag": (1 - board.keep) * RATE / (board.pull * math.sin(board.max_tilt_radians)),
        "ramp_lean": board.ramp_lean,
        "ramps": tables.add(np.where(np.isin(board.ground, list(RAMPS.values())), board.ground - ord("0"), 0)),
        "time_limit": level.time_limit,
        "notes": "".join(f"# {key}: {guard_line(value)}\n" for key, value in notes.items()),
    }


def _courses(players: Sequence[Draw], level: Level, tables: _Tables) -> list[list[int]]:
    known: dict[tuple[str, bytes], list[int]] = {}
    courses = []
    for player in players:
        settings = route_settings(player.agent.space, player.agent.space.numbers(player.params))
        settings["wander"], settings["leaning_angle"] = settings["wander"] > 0, 0
        if (style := (form_of(player.agent).name, settings.tobytes())) not in known:
            known[style] = _course(player, level, tables)
        courses.append(known[style])
    return courses


def _course(player: Draw, level: Level, tables: _Tables) -> list[int]:
    atlas = atlas_of(player.agent, level, player.agent.space.numbers(player.params)[None])
    terrain, heads_for = atlas.routes.terrain, form_of(player.agent).heads_for
    fineness, cells = terrain.width // board_of(level).cells.shape[1], np.arange(len(terrain.moves))

    def squared(gaps: Floats) -> Floats:
        """Between cells' centres, which is a whole number, so that nothing is rounded."""
        return np.rint((np.minimum(gaps, _FURTHEST_GAP) * fineness + 0.5) ** 2)

    routes = [heads_for(route_at(atlas.routes, first[0])) - cells for first in (atlas.usual, atlas.other)]
    ground = terrain.moves != 0, squared(terrain.hole_gap), squared(terrain.wall_gap)
    return [fineness, *map(tables.add, (*ground, *routes))]
