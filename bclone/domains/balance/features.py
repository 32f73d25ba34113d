"""Scoring candidates on what only a whole run shows: its time, pauses, slowing, route and outcome."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.detour import Routes
from bclone.controllers.balance.terrain import Terrain
from bclone.controllers.pilots import per_model
from bclone.domains.balance.choices import routes_for, same_routes, wandered
from bclone.domains.balance.rollouts import empty_run
from bclone.domains.balance.whole_runs import Runs, Samples, empty_samples, replay
from bclone.domains.energy import energy
from bclone.physics.balance.board import WON, Board
from bclone.physics.compiled import kernel, outlined
from bclone.physics.vectors import norm
from bclone.traces.trace import Floats

_PLAYS = 12
# In the order of `_describe`. A usual difference in each feature weighs about as much as one window.
_WEIGHTS = np.array([0.03, 0.1, 0.02, 0.03, 0.01])
_PAUSED_SHARE_OF_MEAN_SPEED = 0.3


@per_model(kernel)
def score_features(
    batch: Any, settings: Any, memories: Any, board: Board, terrain: Terrain, runs: Runs, wins: NDArray[np.bool_]
) -> Floats:
    """The energy score of the features, shape (candidates, runs)."""
    scores = np.empty((len(batch), len(runs.seeds)))
    out, plays = empty_run(board), empty_samples(board, _PLAYS)
    # One row a play, and the last for the recording.
    table = np.empty((_PLAYS + 1, len(_WEIGHTS)))
    routes = routes_for(settings[0], terrain)
    for candidate in range(len(batch)):
        if candidate > 0 and not same_routes(settings[candidate], settings[candidate - 1]):
            routes = routes_for(settings[candidate], terrain)
        for run in range(len(runs.seeds)):
            _describe(board, routes, runs.recorded, run, wins[run], table[_PLAYS])
            to_recording = between_plays = 0.0
            for play in range(_PLAYS):
                outcome = replay(
                    batch[candidate], settings[candidate], memories, board, routes, runs, run, play, out, plays
                )
                _describe(board, routes, plays, play, outcome == WON, table[play])
                to_recording += _apart(table[play], table[_PLAYS])
                for earlier in range(play):
                    between_plays += _apart(table[play], table[earlier])
            scores[candidate, run] = energy(to_recording, between_plays, _PLAYS)
    return scores


@outlined
def _describe(board: Board, routes: Routes, samples: Samples, index: int, won: bool, features: Floats) -> None:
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
    took_other = wandered(board, routes, samples.positions, first, last + 1)
    values = (math.log(count), paused / count, (early - late) / (early + late), 1.0 * took_other, 1.0 * won)
    for column in range(len(values)):
        features[column] = values[column]


@outlined
def _apart(a: Floats, b: Floats) -> float:
    total = 0.0
    for column in range(len(_WEIGHTS)):
        total += _WEIGHTS[column] * abs(a[column] - b[column])
    return total
