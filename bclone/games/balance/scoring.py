"""An objective over recordings on several levels, from the kernels that each score one level."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective
from bclone.core.contract.parts.outcomes import broken_off
from bclone.core.seeds import derive
from bclone.games.balance.features import score_features
from bclone.games.balance.gaps import measure_of
from bclone.games.balance.whole_runs import pack_runs, score_runs
from bclone.games.balance.windows import pack_windows, score_windows
from bclone.physics.balance.board import board_of
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import TILT, level_of, won
from bclone.traces.trace import Floats, Trace


def build_objective(agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
    by_level: dict[Level, list[int]] = defaultdict(list)
    for index, recording in enumerate(recordings):
        by_level[level_of(recording)].append(index)
        # On windows, a run without tilt can still be judged on the ball.
        if "tilt" in fitness.signals and not (fitness.window and "ball" in fitness.signals):
            recording.stack(TILT)
    calls: list[Callable[[Floats], Floats]] = []
    runs = []
    for level, indices in by_level.items():
        board, traces = board_of(level), [recordings[index] for index in indices]
        seeds = [derive(seed, "recording", index) for index in indices]
        measure = measure_of(fitness, agent.random or board.disturbance > 0)
        if fitness.window:
            windows = pack_windows(traces, board, seeds, fitness.window)
            calls.append(partial(score_windows, agent, level, windows, measure))
            runs.append(np.array(indices)[windows.runs])
        else:
            calls.append(partial(score_runs, agent, level, pack_runs(traces, board, seeds), measure))
            runs.append(np.array(indices))
        # A run that was broken off has neither an outcome nor a time of its own.
        if fitness.features and (whole := [place for place, trace in enumerate(traces) if not broken_off(trace)]):
            wins = np.array([won(traces[place]) for place in whole])
            packed = pack_runs([traces[place] for place in whole], board, [seeds[place] for place in whole])
            calls.append(partial(score_features, agent, level, packed, wins))
            runs.append(np.array(indices)[whole])
    order = np.concatenate(runs).argsort(kind="stable")

    def score(batch: Floats) -> Floats:
        return np.hstack([call(batch) for call in calls]).take(order, axis=1)

    return Objective(score, np.concatenate(runs)[order])
