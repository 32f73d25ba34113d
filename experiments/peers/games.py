"""The board and the cursor task as a network meets them. On the board it is handed the route that our agents plan."""

from typing import Any

import numpy as np

from bclone.controllers.balance.route import USUAL_STYLE, Route, plan, waypoint_cell
from bclone.controllers.balance.steering import cell_centre
from bclone.controllers.balance.terrain import terrain_of
from bclone.experiments.peers.network import Policy
from bclone.games.tracking import trials
from bclone.physics.balance import recordings, twin
from bclone.physics.balance.board import PLAYING, RATE, Ball, Board, Run, board_of, cell_at, is_wall, locate, outcome
from bclone.physics.compiler.compiled import kernel
from bclone.physics.compiler.vectors import Vectors, shorten
from bclone.physics.tracking.course import DT
from bclone.traces.trace import Floats, Trace


class BoardGame:
    remembered = 4

    def examples(self, run: Trace) -> tuple[Floats, Floats]:
        board, route = _ground(run)
        positions, tilts = (run.stack(names)[None] @ [1, 1j] for names in (recordings.BALL, recordings.TILT))
        rows = [_board_features(board, route, positions, tilts, step) for step in range(len(run) - 1)]
        return np.vstack(rows).view(float), run.stack(recordings.TILT)[:-1]

    def play(self, policy: Policy, like: Trace, runs: int) -> list[Trace]:
        (board, route), level = _ground(like), recordings.level_of(like)
        positions, tilts = np.zeros((2, runs, board.last_step + 1), complex)
        positions[:, 0] = level.centre(level.start)
        motion, ends = np.zeros((runs, 2), complex), np.zeros((runs, 2), np.int64)
        for step in range(board.last_step):
            tilts[:, step] = policy(_board_features(board, route, positions, tilts, step).view(float)).clip(-1, 1) @ [
                1,
                1j,
            ]
            if not _step_all(board, positions, tilts, motion, ends, step):
                break
        return [
            recordings.trace_of(Run(positions[n, : last + 1], tilts[n, : last + 1], how), level)
            for n, (last, how) in enumerate(ends)
        ]


def _ground(run: Trace) -> tuple[Board, Route]:
    level = recordings.level_of(run)
    return board_of(level), plan(terrain_of(level), USUAL_STYLE)


@kernel
def _board_features(board: Board, route: Route, positions: Any, tilts: Any, step: int) -> Vectors:
    """The way ahead and the speed, now and 0.2 s ago; the walls beside the ball; and two earlier tilts."""
    features = np.zeros((len(positions), 10), np.complex128)
    for run in range(len(positions)):
        for index, row in enumerate((step, max(step - 10, 0))):
            here = positions[run, row]
            target = waypoint_cell(route, cell_at(board, here))
            features[run, 3 * index] = shorten(cell_centre(board, target) - here, 0.25)
            features[run, 3 * index + 1] = shorten(cell_centre(board, waypoint_cell(route, target)) - here, 0.5)
            features[run, 3 * index + 2] = (here - positions[run, max(row - 1, 0)]) * RATE
        line, column = locate(board, positions[run, step])
        for index, side in enumerate((-1, 1)):
            features[run, 6 + index] = complex(
                1.0 * is_wall(board, line, column + side), 1.0 * is_wall(board, line + side, column)
            )
        for index, age in enumerate((1, 2)):
            features[run, 8 + index] = tilts[run, step - age] if step >= age else 0j
    return features


@kernel
def _step_all(board: Board, positions: Any, tilts: Any, motion: Any, ends: Any, step: int) -> bool:
    """`motion` holds each run's velocity and push, and `ends` its last row and outcome. True while any plays on."""
    playing = False
    for run in range(len(positions)):
        if ends[run, 1] == PLAYING:
            ball = twin.step(
                board, Ball(positions[run, step], motion[run, 0], motion[run, 1], step, 0), tilts[run, step]
            )
            positions[run, step + 1], motion[run, 0], motion[run, 1] = ball.position, ball.velocity, ball.push
            ends[run, 0], ends[run, 1] = step + 1, outcome(board, ball)
            playing |= ends[run, 1] == PLAYING
    return playing


class CursorGame:
    remembered = 2
    _AHEAD, _AGO = np.array([-12, 0, 12, 24, 42]), np.array([0, 8, 16, 26])

    def examples(self, run: Trace) -> tuple[Floats, Floats]:
        trial = trials.trial_of(run)
        return self._features(trial.course.reference, np.array(trial[1:])[None], np.arange(len(trial.input) - 1))[
            0
        ], trial.input[1:, None]

    def play(self, policy: Policy, like: Trace, runs: int) -> list[Trace]:
        trial = trials.trial_of(like)
        states = np.tile(np.array(trial[1:]), (runs, 1, 1))
        slider, position, velocity = states.transpose(1, 0, 2)
        for now in range(len(trial.input) - 1):
            slider[:, now + 1] = policy(self._features(trial.course.reference, states, np.array([now]))[:, 0])[
                :, 0
            ].clip(-3.1, 3.1)
            # The world's own step, for all the runs at once.
            push = slider[:, now + 1] + trial.course.disturbance[now + 1]
            velocity[:, now + 1] = (velocity[:, now] * (1 - DT / 2) + push * DT) / (1 + DT / 2)
            position[:, now + 1] = position[:, now] + (velocity[:, now] + velocity[:, now + 1]) * DT / 2
        return [trials.trace_of(trials.Trial(trial.course, *each)) for each in states]

    def _features(self, reference: Floats, states: Floats, rows: Any) -> Floats:
        """Shape (runs, rows, features): the line ahead, the cursor's past, and two earlier inputs."""
        line = reference.take(rows[:, None] + self._AHEAD, mode="clip")
        past, recent = (rows[:, None] - self._AGO).clip(0), (rows[:, None] - np.arange(2)).clip(0)
        return np.concatenate(
            [
                np.broadcast_to(line, (len(states), *line.shape)),
                states[:, 1, past],
                states[:, 2, past],
                states[:, 0, recent],
            ],
            axis=2,
        )
