"""What play itself measures, with no model: a weaker side, and the difficulty that the player masters."""

from collections.abc import Sequence
from typing import NamedTuple

from bclone.board.coaching.coach import on_the_ladder
from bclone.board.coaching.decline import losses_in_a_row
from bclone.board.coaching.ladder import HARDEST
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.mastery import mastered_difficulty
from bclone.controllers.agent import Estimate
from bclone.core.contract.parts.measuring import Measured
from bclone.games.balance.sides import measure_sides
from bclone.physics.balance.recordings import won
from bclone.traces.trace import Trace

#: Fewer training runs than this say too little to name a win rate.
LEAST_RUNS_FOR_A_CLAIM = 3
_LEAST_TRAINING_RUNS, _TOO_MANY_LOSSES = 6, 5


class Start(NamedTuple):
    """Where the next training session should begin, going by a visit's training."""

    difficulty: int
    reason: str
    #: A few words, if the runs show no level at which the player wins 70%.
    shortfall: str | None = None


class PlayMeasures(NamedTuple):
    sides: Measured
    difficulty: Estimate | None
    training_scale_mm: tuple[float, ...] | None
    start: Start | None


def measure_play(runs: Sequence[Trace]) -> PlayMeasures:
    """Nothing is expected of the player beforehand, so that each visit's value stands alone."""
    if not (climbed := on_the_ladder(runs)):
        return PlayMeasures(measure_sides(runs), None, None, None)
    skill = mastered_difficulty(climbed)
    start = _start(skill, climbed)
    measured = start and not start.shortfall and len(climbed) >= _LEAST_TRAINING_RUNS
    scale = Conditions.from_meta(climbed[-1][1].meta).tilt_scale_mm
    return PlayMeasures(measure_sides(runs), skill if measured else None, scale, start)


def _start(skill: Estimate, climbed: Sequence[tuple[int, Trace]]) -> Start | None:
    if len(climbed) < LEAST_RUNS_FOR_A_CLAIM:
        return None
    runs = [run for _, run in climbed]
    wins = sum(map(won, runs))
    easiest = min(difficulty for difficulty, _ in climbed)
    tally = f"The player won {wins} of {len(runs)} training runs."
    if not wins or skill.value == easiest == 0:
        shortfall = f"no level down to {easiest} was easy enough" if easiest else "no level was easy enough"
        return Start(min(round(skill.value), easiest), tally, shortfall)
    if losses_in_a_row(runs) >= _TOO_MANY_LOSSES or skill.value == 0:
        return Start(min(round(skill.value), climbed[-1][0]), tally, "too many of the last runs were lost")
    if skill.value == HARDEST:
        return Start(HARDEST, tally, "no level was hard enough")
    return Start(round(skill.value), f"{tally} Going by those, they should win about 7 in 10 there.")
