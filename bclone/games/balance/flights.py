"""Stretches of recordings on one level, and how far a physics misplaces the ball in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, RATE, Ball, Board, board_of
from bclone.physics.balance.filters import leaky_sums
from bclone.physics.balance.level import Level
from bclone.physics.balance.placement import at_ramps
from bclone.physics.balance.states import States
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.vectors import Vectors

_SPAN_STEPS = round(0.2 * RATE)


@dataclass(frozen=True)
class Rows:
    """A level's recordings end to end, step by step, and the steps of rows about 0.2 s apart."""

    level: Level
    positions: Vectors
    tilts: Vectors
    #: Shape (stretches, 4): four such rows in a row, with no ramp between them.
    stretches: NDArray[np.int64]

    def retimed(self, lead: float, lag: float) -> "Rows":
        return replace(self, tilts=retimed(self.tilts, lead, lag))

    def clear(self, clearance: float, until: int) -> "Rows":
        """The stretches that keep this many cells from the walls, up to their row `until`."""
        board = board_of(self.level)._replace(radius=clearance * self.level.cell)
        near = _near_walls(board, self.positions).cumsum()
        free = near[self.stretches[:, until]] == near[np.maximum(self.stretches[:, 0] - 1, 0)]
        return replace(self, stretches=self.stretches[free])


def retimed(tilts: Vectors, lead: float, lag: float) -> Vectors:
    """The tilt at each step, acting `lead` seconds sooner, on a board that follows it with the time constant `lag`."""
    steps, keep = np.arange(len(tilts)), math.exp(-DT / lag) if lag > 0 else 0.0
    return leaky_sums(np.interp(steps + lead * RATE, steps, tilts), 1 - keep, keep)[1:]


def rows_of(all_states: Sequence[States], level: Level) -> Rows:
    stretches, offset = [np.empty((0, 4), np.int64)], 0
    for states in all_states:
        seen = np.flatnonzero(states.seen)
        chain = [np.arange(len(seen))]
        for _ in range(3):
            chain.append(np.searchsorted(seen, seen[np.minimum(chain[-1], len(seen) - 1)] + _SPAN_STEPS))
        stretches.append(offset + seen[np.column_stack(chain)[chain[-1] < len(seen)]])
        offset += len(states.seen)
    positions, tilts = (np.concatenate([getattr(s, name) for s in all_states]) for name in ("positions", "tilts"))
    found, climbed = np.vstack(stretches), np.concatenate([[0], at_ramps(positions, level).cumsum()])
    return Rows(level, positions, tilts, found[climbed[found[:, -1] + 1] == climbed[found[:, 0]]])


def flight(rows: Rows, board: Board) -> tuple[Vectors, Vectors]:
    """With no walls: the velocity at each stretch's second row that its first two imply, and the miss at the third."""
    angles = rows.tilts * board.max_tilt_radians
    velocity = leaky_sums(board.pull * (np.sin(angles.real) + 1j * np.sin(angles.imag)), DT, board.keep)[:-1]
    unexplained = rows.positions - np.concatenate([[0], np.cumsum(velocity[:-1])]) * DT
    first, middle, last = rows.stretches[:, :3].T
    coasting = np.concatenate([[0], np.cumsum(board.keep ** np.arange((last - first).max(initial=0)))]) * DT
    extra = (unexplained[middle] - unexplained[first]) / coasting[middle - first] * board.keep ** (middle - first)
    return velocity[middle] + extra, unexplained[last] - unexplained[middle] - extra * coasting[last - middle]


@kernel
def _near_walls(board: Board, positions: Vectors) -> NDArray[np.bool_]:
    return np.array([twin.collide(board, position, 0j, 0j)[1] != 0 for position in positions])


@kernel
def replay_misses(
    board: Board, positions: Vectors, tilts: Vectors, stretches: NDArray[np.int64], velocities: Vectors
) -> NDArray[np.float64]:
    """How far the twin is from each stretch's last two rows, from its second."""
    misses = np.zeros(len(stretches))
    for index in range(len(stretches)):
        _, start, third, end = stretches[index]
        ball = Ball(positions[start], velocities[index], 0j, 0, 0)
        for step in range(start + 1, end + 1):
            ball = twin.step(board, ball, tilts[step - 1])
            if step in (third, end):
                misses[index] += abs(ball.position - positions[step]) / 2
    return misses
