"""Simulated people for the studies, and the visit that records them."""

from collections.abc import Sequence

import numpy as np

import bclone
from bclone.board.teachers import winning_teacher
from bclone.controllers.balance.human import AGENT
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream

#: One run on each. Lost runs count like any other.
VISIT = ("maze-2", "maze-3", "maze-4", "maze-5", "maze-6", "maze-8")
WIN_RATE_RUNS = 1000


def random_person(seed: int, index: int) -> Params:
    """Every parameter drawn evenly from its whole range; the first such player who wins two easy levels."""
    return winning_teacher(AGENT, AGENT.space.main, ("maze-1", "maze-3"), stream(seed, "person", index))


def record_visit(person: Params, seed: int, index: int, levels: Sequence[str] = VISIT) -> list[bclone.Trace]:
    seeds = [derive(seed, f"visit {index}", run) for run in range(len(levels))]
    return [bclone.simulate(level, "human", person, seed=each)[0] for level, each in zip(levels, seeds, strict=True)]


def win_rate(runs: Sequence[bclone.Trace]) -> float:
    return float(np.mean([run.meta["outcome"] == "won" for run in runs]))
