"""Scoring candidates on what only a whole run shows: its time, pauses, slowing, route and outcome."""

import math

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.core.contract.energy import energy
from bclone.games.balance.atlas import Atlas, wandered
from bclone.games.balance.rollouts import Rolled, roll_out, run_of
from bclone.games.balance.whole_runs import Runs, Samples, empty_samples, keep_samples, replays
from bclone.physics.balance.board import WON, Board, board_of
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import kernel, outlined
from bclone.physics.compiler.vectors import norm
from bclone.traces.trace import Floats

_PLAYS = 12
# In the order of `_describe`. A usual difference in each feature weighs about as much as one window.
_WEIGHTS = np.array([0.03, 0.1, 0.02, 0.03, 0.01])
_PAUSED_SHARE_OF_MEAN_SPEED = 0.3


def score_features(agent: Agent, level: Level, runs: Runs, wins: NDArray[np.bool_], batch: Floats) -> Floats:
    """The energy score of the features, shape (candidates, runs)."""
    scores = np.empty(len(batch) * len(wins))
    for done, rolled, atlas in roll_out(agent, level, batch, replays(runs, len(batch), _PLAYS), _PLAYS):
        _score(board_of(level), atlas, rolled, runs.recorded, wins, done.start // _PLAYS, scores)
    return scores.reshape(len(batch), -1)


@kernel
def _score(
    board: Board, atlas: Atlas, rolled: Rolled, recorded: Samples, wins: NDArray[np.bool_], first: int, scores: Floats
) -> None:
    # One row a play, and the last for the recording.
    plays, table = empty_samples(rolled, 1), np.empty((_PLAYS + 1, len(_WEIGHTS)))
    for group in range(len(rolled.rows) // _PLAYS):
        run, candidate = (first + group) % len(wins), rolled.candidates[group * _PLAYS]
        _describe(board, atlas, candidate, recorded, run, wins[run], table[_PLAYS])
        to_recording = between_plays = 0.0
        for play in range(_PLAYS):
            played = run_of(rolled, group * _PLAYS + play)
            keep_samples(played, plays, 0)
            _describe(board, atlas, candidate, plays, 0, played.outcome == WON, table[play])
            to_recording += _apart(table[play], table[_PLAYS])
            for earlier in range(play):
                between_plays += _apart(table[play], table[earlier])
        scores[first + group] = energy(to_recording, between_plays, _PLAYS)


@outlined
def _describe(
    board: Board, atlas: Atlas, candidate: int, samples: Samples, index: int, won: bool, features: Floats
) -> None:
    first, last = samples.firsts[index], samples.lasts[index]
    count = max(last - first, 1)
    early = late = 1e-9
    for row in range(first, last):
        moved = norm(samples.positions[row + 1] - samples.positions[row])
        early, late = (early + moved, late) if row - first < count / 2 else (early, late + moved)
    paused = 0
    for row in range(first, last):
        moved = norm(samples.positions[row + 1] - samples.positions[row])
        paused += int(moved < _PAUSED_SHARE_OF_MEAN_SPEED * (early + late) / count)
    took_other = wandered(board, atlas, candidate, samples.positions, first, last + 1)
    values = (math.log(count), paused / count, (early - late) / (early + late), 1.0 * took_other, 1.0 * won)
    for column in range(len(values)):
        features[column] = values[column]


@outlined
def _apart(a: Floats, b: Floats) -> float:
    total = 0.0
    for column in range(len(_WEIGHTS)):
        total += _WEIGHTS[column] * abs(a[column] - b[column])
    return total
