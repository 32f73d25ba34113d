"""A player who looks ahead, reacts late and presses keys.

They see the level as a map of worry: how near each place is to an obstacle, and what trouble it leads to. Now and then
they glance at it, judge where the ship is, and choose the press that leads to the least worry.
"""

import math
from typing import Any

import numpy as np

import bclone
from bclone.experiments.dodge.game import (
    CELL,
    FRAMES_A_SECOND,
    GRACE,
    LEFT,
    ROW,
    SPEED,
    START_X,
    Floats,
    overlaps,
    slip,
)

PILOT = bclone.Agent(
    "pilot",
    "Looks ahead, reacts late and presses keys",
    bclone.Space(
        bclone.real("look_ahead", 0.2, 1.2, 0.5, "s", "Trouble this far ahead counts e times less", "personal"),
        bclone.real("margin", 40, 220, 120, "px", "The room that the player likes around the ship", "personal"),
        bclone.real("centring", 0, 1, 0.4, "worry", "Dislike of the sides of the screen", "personal"),
        bclone.real("effort", 0, 2, 0.8, "worry", "What a press must save to be made", "personal"),
        bclone.real("reach", 0.2, 1.2, 0.65, "share", "How much of a planned press is made", "personal"),
        bclone.real("glance", 0.08, 0.5, 0.29, "s", "The usual time from one decision to the next", "personal"),
        bclone.real("delay", 0.05, 0.6, 0.3, "s", "How late a push on the ship is noticed", "personal"),
        bclone.real("misjudging", 0, 35, 15, "px", "The error in judging where the ship is", "personal"),
        bclone.real("crowding", 0, 1, 0.3, "power", "How that error grows with the obstacles in view"),
        bclone.real("fear", 0, 20, 8, "worry", "Dislike of touching something"),
        bclone.real("haste", 0, 2, 1, "worry", "Dislike of leaving a move for later"),
        bclone.real("foresight", 0, 1, 0.35, "share", "How much of a drift is allowed for before it is felt"),
    ),
    random=True,
    risk={"misjudging": 5},
)

#: In rows: the longest press that is considered, and how long the player thinks of waiting instead.
_LONGEST, _WAIT = 12, 3
#: How irregular the lengths of presses are, and the times between decisions, as shares.
_PRESS_SCATTER, _GLANCE_SCATTER = 0.2, 0.4
#: The screen shows so many frames of the fall.
_VIEW = 75


@bclone.compiled
def survey(player: Any, room: Floats, drift: Floats, danger: Floats, worry: Floats, ahead: Floats) -> None:
    """Fill in each cell's own danger, and its worry, which adds that of the best way on from it.

    `ahead` starts as zeros, and is two cells wider than a row. It holds the worry to which each cell is carried.
    """
    rows, cells = room.shape
    fading, fear, haste = _fading(player), player.fear, player.haste
    per_pixel, middle = 1 / player.margin, (cells - 1) / 2
    per_cell = player.centring / middle
    for row in range(rows - 1, -1, -1):
        for cell in range(cells):
            nearness = max(1 - room[row, cell] * per_pixel, 0.0)
            danger[row, cell] = nearness**2 + fear * nearness**8 + per_cell * abs(cell - middle)
        for cell in range(cells):
            stay, move = ahead[cell + 1], haste + min(ahead[cell], ahead[cell + 2])
            worry[row, cell] = danger[row, cell] + fading * min(stay, move)
        for cell in range(cells):
            ahead[cell + 1] = worry[row, cell]
        carried = player.foresight * drift[max(row - 1, 0) * ROW] / SPEED
        if carried:
            for cell in range(cells):
                ahead[cell + 1] = _at(worry, row, cell + carried)
        ahead[0], ahead[-1] = ahead[1], ahead[-2]


@bclone.compiled
def choose(
    player: Any, danger: Floats, worry: Floats, drift: Floats, frame: int, x: float, held: int, felt: float
) -> int:
    """The best press from here, in rows, with the sign of its key.

    It takes no effort to keep a key held. A drift that is felt is expected to last.
    """
    if frame // ROW + _LONGEST >= len(worry):
        return 0  # The level is all but over.
    fading, best, least = _fading(player), 0, math.inf
    for key in (0, -1, 1):
        row, cell, weight = frame // ROW, (x - LEFT) / CELL, 1.0
        so_far = player.effort if key and key != held else 0.0
        for rows in range(1, 1 + (_LONGEST if key else _WAIT)):
            if so_far > least:
                break
            cell += key + (felt or player.foresight * drift[row * ROW]) / SPEED
            row, weight = row + 1, weight * fading
            total = so_far + weight * _at(worry, row, cell)
            if total < least and (key or rows == _WAIT):
                best, least = key * rows, total
            so_far += weight * _at(danger, row, cell)
    return best


@bclone.compiled
def fly(
    player: Any,
    danger: Floats,
    worry: Floats,
    blocks: Floats,
    drift: Floats,
    noise: float,
    rng: np.random.Generator,
    run: Floats,
) -> int:
    """Play, and give the number of frames survived. The rows of `run` get x, the key, and all unforeseen pushes."""
    x, pushed = START_X, 0.0
    key = nearest = overlapping = 0
    release = next_glance = 0.0
    delay = round(player.delay * FRAMES_A_SECOND)
    for frame in range(len(drift)):
        felt = drift[max(frame - delay, 0)]
        if frame >= release:
            key = 0
        if frame >= next_glance:
            unnoticed = pushed - run[2, frame - delay] if frame > delay else 0.0
            error = player.misjudging * (1 + _in_view(blocks, nearest, frame)) ** player.crowding
            believed = x - unnoticed + error * rng.standard_normal()
            press = choose(player, danger, worry, drift, frame, believed, key, felt)
            key = np.sign(press)
            release = frame + abs(press) * ROW * player.reach * _scatter(_PRESS_SCATTER, rng)
            next_glance = frame + player.glance * FRAMES_A_SECOND * _scatter(_GLANCE_SCATTER, rng)
        run[0, frame], run[1, frame], run[2, frame] = x, key, pushed

        while nearest < len(blocks) and blocks[nearest, 1] <= frame:
            nearest += 1
        overlapping = overlapping + 1 if overlaps(blocks, nearest, frame, x) else 0
        if overlapping > GRACE:
            return frame
        slipped = slip(key, noise, rng)
        x += SPEED * key + drift[frame] + slipped
        pushed += drift[frame] - (felt or player.foresight * drift[frame]) + slipped
    return len(drift)


@bclone.compiled
def _fading(player: Any) -> float:
    return math.exp(-ROW / (player.look_ahead * FRAMES_A_SECOND))


@bclone.compiled
def _scatter(spread: float, rng: np.random.Generator) -> float:
    """A factor around 1."""
    return math.exp(spread * rng.standard_normal())


@bclone.compiled
def _at(grid: Floats, row: int, cell: float) -> float:
    """The value between two cells. Beyond a wall it is the wall's."""
    cell = min(max(cell, 0.0), grid.shape[1] - 1.001)
    whole = int(cell)
    return grid[row, whole] + (cell - whole) * (grid[row, whole + 1] - grid[row, whole])


@bclone.compiled
def _in_view(blocks: Floats, nearest: int, frame: int) -> int:
    furthest = nearest
    while furthest < len(blocks) and blocks[furthest, 0] < frame + _VIEW:
        furthest += 1
    return furthest - nearest
