"""A level as plain JSON, with everything that a game engine needs worked out in metres."""

from typing import Any

import numpy as np

from bclone.physics.balance.level import GOAL, HOLE, WALL, Level, runs_of


def engine_table(level: Level) -> dict[str, Any]:
    """`metres` follows from the rest, and is passed over when the file is read."""
    start, (right, far) = level.centre(level.start), level.half_size
    boxes = {name: _boxes(level, symbol) for name, symbol in (("walls", WALL), ("holes", HOLE), ("goals", GOAL))}
    sizes = {
        "width": 2 * right,
        "depth": 2 * far,
        "cell": level.cell,
        "ball_radius": level.physics.ball_radius * level.cell,
    }
    place = {"start": {"x": round(start.real, 9), "y": round(start.imag, 9)}}
    return {"grid": list(level.rows), "metres": {**sizes, "acceleration": level.physics.acceleration, **place, **boxes}}


def _boxes(level: Level, symbol: int) -> list[dict[str, float]]:
    """Centres and sizes; one box for each unbroken run in a row."""
    boxes = []
    for row, first, end in runs_of(np.asarray(level.grid == symbol)):
        centre = (level.centre((first, row)) + level.centre((end - 1, row))) / 2
        box = {"x": centre.real, "y": centre.imag, "width": (end - first) * level.cell, "depth": level.cell}
        boxes.append({key: round(value, 9) for key, value in box.items()})
    return boxes
