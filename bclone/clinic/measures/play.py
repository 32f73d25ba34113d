"""What play itself measures, with no model: the lean held to each side, and the difficulty that the player masters."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bclone.board.coaching.belief import Belief
from bclone.board.coaching.coach import believe, on_the_ladder
from bclone.clinic.measures.conditions import Conditions
from bclone.controllers.agent import Estimate
from bclone.games.balance.sides import Sides, measure_sides
from bclone.traces.storage import load
from bclone.traces.trace import Trace

_LEAST_TRAINING_RUNS = 6


class PlayMeasures(NamedTuple):
    sides: Sides
    difficulty: Estimate | None
    training_scale_mm: tuple[float, float] | None


def measure_play(runs: Sequence[Trace]) -> PlayMeasures:
    """Nothing is expected of the player beforehand, so that each visit's value stands alone."""
    climbed = on_the_ladder(runs)
    enough = len(climbed) >= _LEAST_TRAINING_RUNS
    scale = Conditions.from_meta(climbed[-1][1].meta).tilt_scale_mm if climbed else None
    return PlayMeasures(measure_sides(runs), believe(Belief.before_play(), climbed).skill if enough else None, scale)


def measure_files(files: Sequence[Path]) -> PlayMeasures:
    return _measured(tuple((file, (status := file.stat()).st_mtime_ns, status.st_size) for file in files))


@lru_cache(maxsize=4096)
def _measured(versions: tuple[tuple[Path, int, int], ...]) -> PlayMeasures:
    return measure_play([run for file, *_ in versions for run in load(file)])
