"""A level as plain JSON, with everything that a game engine needs worked out in metres."""

import math
from typing import Any

import numpy as np

from bclone.physics.balance.board import DT
from bclone.physics.balance.level import GOAL, HOLE, RAMPS, WALL, Level, runs_of
from bclone.physics.balance.ramps import SLIP_GAIN, SLIP_SHARE, fastest_slip, heading_of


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
    metres = {**sizes, "acceleration": level.physics.acceleration, **place, **boxes}
    return {"grid": list(level.rows), "metres": metres | _ramps(level) if level.has_ramps else metres}


def _ramps(level: Level) -> dict[str, Any]:
    """Their boxes, and their law in a form that holds at any step rate."""
    boxes = [
        box | {"uphill_x": heading_of(direction).real, "uphill_y": heading_of(direction).imag}
        for direction, symbol in RAMPS.items()
        for box in _boxes(level, symbol)
    ]
    lean, speed = level.physics.ramp_lean, level.physics.ramp_speed
    slipping = {
        "slip_speed": SLIP_GAIN * speed,
        "fastest_slip": fastest_slip(speed),
        "slip_seconds": -DT / math.log(1 - SLIP_SHARE),
    }
    law = {"lean": lean, "speed": speed} | {key: round(value, 9) for key, value in slipping.items()}
    return {"ramps": boxes, "ramp_law": law}


def _boxes(level: Level, symbol: int) -> list[dict[str, float]]:
    """Centres and sizes; one box for each unbroken run in a row."""
    boxes = []
    for row, first, end in runs_of(np.asarray(level.grid == symbol)):
        centre = (level.centre((first, row)) + level.centre((end - 1, row))) / 2
        box = {"x": centre.real, "y": centre.imag, "width": (end - first) * level.cell, "depth": level.cell}
        boxes.append({key: round(value, 9) for key, value in box.items()})
    return boxes
