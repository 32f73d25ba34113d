"""The difficulty that a visit's training runs show the player to master, by their wins and losses alone.

No clone is involved, so each visit's value stands by itself and visits can be compared. A run is won with the chance
exp(−hazard), and the hazard grows by a fixed share with each step of difficulty.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from bclone.board.coaching.ladder import HARDEST, SLOPE
from bclone.board.coaching.standing import USUAL_WIN_RATE
from bclone.controllers.agent import Estimate
from bclone.physics.balance.recordings import won
from bclone.traces.trace import Trace

_SKILLS = np.arange(-30.0, HARDEST + 31)
#: The mean and the standard deviation of the bench's development families and of `human` players.
_ANYONE = (50.0, 28.0)


def mastered_difficulty(climbed: Sequence[tuple[int, Trace]]) -> Estimate:
    """Where the player wins 70% of their runs, by Bayes' rule on a grid (Watson and Pelli 1983)."""
    logs = np.asarray(scipy.stats.norm.logpdf(_SKILLS, *_ANYONE))
    for difficulty, run in climbed:
        hazards = -np.log(USUAL_WIN_RATE) * np.exp(SLOPE * (difficulty - _SKILLS))
        logs += -hazards if won(run) else np.log(-np.expm1(-hazards))
    places = np.searchsorted(scipy.special.softmax(logs).cumsum(), (0.5, 0.05, 0.95))
    return Estimate(*_SKILLS[places].clip(0, HARDEST).tolist())
