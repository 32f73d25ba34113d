"""Three types of simulated player. Each follows a field of arrows to the goal, from what they saw a moment ago."""

from itertools import product
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.experiments.telemetry.stand_in.maps import GOAL, HOLE, WALL, Tiles

#: Arrows along a tile's side.
FINENESS = 4


class Player(NamedTuple):
    """Lengths are in tiles, and times in seconds."""

    pace: float
    #: Tilt for each tile a second that the ball is off the wanted velocity.
    firmness: float
    reaction: float
    #: The share of the reaction time that the player makes up for, by aiming ahead.
    foresight: float
    #: How much a detour around a hole is worth, and how far the player slows beside one.
    caution: float
    unsteadiness: float
    #: The player decides anew this often, and holds the tilt meanwhile.
    glance: float


TYPES = {
    "careful": Player(1.7, 0.45, 0.18, 0.8, 1.0, 0.10, 0.05),
    "racer": Player(3.6, 0.40, 0.16, 1.0, 0.35, 0.13, 0.05),
    "novice": Player(2.1, 0.36, 0.24, 0.6, 0.6, 0.17, 0.15),
}


def random_players(count: int, rng: np.random.Generator) -> list[tuple[str, Player]]:
    """The types in turn, each person some way from theirs."""
    names = [list(TYPES)[number % len(TYPES)] for number in range(count)]
    return [(name, Player(*TYPES[name] * rng.lognormal(0, 0.12, len(Player._fields)))) for name in names]


def arrows(tiles: Tiles, player: Player) -> NDArray[np.complex128]:
    """The velocity that the player wants in each part of the map."""
    fine = tiles.repeat(FINENESS, axis=0).repeat(FINENESS, axis=1)
    to_hole, to_wall = (
        scipy.ndimage.distance_transform_edt(np.pad(fine != kind, 1))[1:-1, 1:-1] / FINENESS for kind in (HOLE, WALL)
    )
    toll = 1 + 12 * player.caution * np.exp(-2.5 * to_hole) + 6 * np.exp(-5 * to_wall)
    toll[np.isin(fine, (WALL, HOLE))] = 500
    cost = _cost_to_goal(toll, fine == GOAL)
    downhill = np.zeros(fine.shape, complex)
    for down, right in product((-1, 0, 1), repeat=2):
        step = complex(right, down) / max(abs(right) + abs(down), 1)
        downhill += step * np.clip((cost - np.roll(cost, (-down, -right), (0, 1))) / toll, 0, 1.5)
    slowing = 1 - 0.45 * min(player.caution, 1.2) * np.exp(-(to_hole**2))
    return np.asarray(player.pace * slowing * downhill / np.maximum(np.abs(downhill), 1e-9), complex)


def _cost_to_goal(toll: NDArray[np.float64], goal: NDArray[np.bool_]) -> NDArray[np.float64]:
    number = np.arange(toll.size).reshape(toll.shape)
    # A diagonal step costs as much as the dearest part that it brushes, so nobody squeezes between two corners.
    dearest = np.max([toll[1:, 1:], toll[:-1, :-1], toll[1:, :-1], toll[:-1, 1:]], axis=0) * 2**0.5
    steps = (
        (number[:, 1:], number[:, :-1], (toll[:, 1:] + toll[:, :-1]) / 2),
        (number[1:], number[:-1], (toll[1:] + toll[:-1]) / 2),
        (number[1:, 1:], number[:-1, :-1], dearest),
        (number[1:, :-1], number[:-1, 1:], dearest),
    )
    first, second, costs = (np.concatenate([step[part].ravel() for step in steps]) for part in range(3))
    graph = scipy.sparse.csr_array(
        (costs.astype(float), (first.astype(int), second.astype(int))), (toll.size, toll.size)
    )
    return scipy.sparse.csgraph.dijkstra(graph, False, np.flatnonzero(goal), min_only=True).reshape(toll.shape)
