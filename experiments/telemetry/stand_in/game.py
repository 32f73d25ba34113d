"""The game's loop, at 60 Hz, in tiles from the top left with y downwards.

Its ball meets air drag that grows with the square of its speed, rubs along walls, and is a square where it meets them.
"""

import math

import numba
import numpy as np
from numpy.typing import NDArray

from bclone.experiments.telemetry.stand_in.maps import GOAL, HOLE, START, TIME_LIMIT, WALL, Tiles
from bclone.experiments.telemetry.stand_in.players import FINENESS, Player, arrows

RATE = 60
RESULTS = ("timeout", "complete", "died")

_TIMEOUT, _COMPLETE, _DIED = range(3)
_PULL, _DRAG, _AIR_DRAG = 11.0, 0.7, 0.06
_HALF_BALL, _BOUNCE, _RUB = 0.27, 0.45, 0.04
_HAND_SECONDS, _WOBBLE_SECONDS = 0.07, 0.3

Path = NDArray[np.complex128]


def attempts(
    tiles: Tiles, player: Player, count: int, rng: np.random.Generator, time_limit: float = TIME_LIMIT
) -> list[tuple[str, Path]]:
    """Each attempt's result, and its frames: the ball's position and the tilt, in shape (frames, 2)."""
    row, column = np.argwhere(tiles == START)[0]
    field, start = arrows(tiles, player), complex(column + 0.5, row + 0.5)
    played = (_attempt(tiles, field, start, player, int(time_limit * RATE), rng) for _ in range(count))
    return [(RESULTS[result], frames) for result, frames in played]


@numba.njit(nogil=True)  # type: ignore[untyped-decorator]
def _attempt(
    tiles: Tiles, field: Path, ball: complex, player: Player, most_frames: int, rng: np.random.Generator
) -> tuple[int, Path]:
    frames, velocities = (
        np.zeros((most_frames, 2), np.complex128),
        np.zeros(most_frames, np.complex128),
    )
    velocity = tilt = intent = wobble = 0j
    for frame in range(len(frames)):
        frames[frame, 0], velocities[frame] = ball, velocity
        if rng.random() * player.glance * RATE < 1:
            seen = max(frame - int(player.reaction * RATE), 0)
            aim = frames[seen, 0] + velocities[seen] * (player.foresight * player.reaction + 0.12)
            row = min(max(int(aim.imag * FINENESS), 0), field.shape[0] - 1)
            column = min(max(int(aim.real * FINENESS), 0), field.shape[1] - 1)
            intent = player.firmness * (field[row, column] - 0.8 * velocities[seen])
        kick = complex(rng.standard_normal(), rng.standard_normal()) * math.sqrt(2 / (_WOBBLE_SECONDS * RATE))
        wobble += player.unsteadiness * kick - wobble / (_WOBBLE_SECONDS * RATE)
        tilt += (intent + wobble - tilt) / (_HAND_SECONDS * RATE)
        tilt /= max(abs(tilt), 1)
        frames[frame, 1] = tilt
        under = tiles[int(ball.imag), int(ball.real)]
        if under in (GOAL, HOLE):
            return (_COMPLETE if under == GOAL else _DIED), frames[: frame + 1].copy()
        velocity += (_PULL * tilt - (_DRAG + _AIR_DRAG * abs(velocity)) * velocity) / RATE
        if _touches_a_wall(tiles, ball + velocity.real / RATE):
            velocity = complex(-_BOUNCE * velocity.real, (1 - _RUB) * velocity.imag)
        else:
            ball += velocity.real / RATE
        if _touches_a_wall(tiles, ball + 1j * velocity.imag / RATE):
            velocity = complex((1 - _RUB) * velocity.real, -_BOUNCE * velocity.imag)
        else:
            ball += 1j * velocity.imag / RATE
    return _TIMEOUT, frames


@numba.njit(nogil=True)  # type: ignore[untyped-decorator]
def _touches_a_wall(tiles: Tiles, ball: complex) -> bool:
    for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
        point = ball + _HALF_BALL * corner
        if tiles[int(point.imag), int(point.real)] == WALL:
            return True
    return False
