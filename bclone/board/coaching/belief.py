"""A belief about a player's skill: the difficulty at which they win 70% of their runs.

A run is won with the chance exp(−hazard), and the hazard grows by a fixed share with each step of difficulty.
Bayes' rule is applied on a grid, as in the QUEST procedure of psychophysics (Watson and Pelli 1983).
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from bclone.board.coaching.ladder import HARDEST
from bclone.controllers.agent import Estimate
from bclone.traces.trace import Floats

USUAL_WIN_RATE = 0.7

_SKILLS = np.arange(-30.0, HARDEST + 31)[:, None]
#: How much nearer to holes a player rolls than their hazard would suggest. Only wins and losses can show it.
_DARING = np.linspace(-1.8, 1.8, 13)[None, :]
# These were measured on the bench's development families and on `human` players.
_SLOPE, _DARING_SPREAD = 0.075, 0.7
_EXPOSURE_AT_1, _EXPOSURE_SLOPE, _EXPOSURE_SPREAD, _DEGREES_OF_FREEDOM = -1.2, 1.3, 1.9, 6
_ANYONE, _EXPECTED_SPREAD = (50.0, 28.0), 8.0
# A clone may be out of date, or another player's.
_CHANCE_OF_A_WRONG_EXPECTATION = 0.2
_CHANCE_OF_A_SUDDEN_CHANGE = 0.4
_DRIFT_A_RUN, _LAPSES = 1.0, 0.005


@dataclass(frozen=True)
class Belief:
    #: Shape (skills, darings).
    probabilities: Floats

    @classmethod
    def before_play(cls, expected: float | None = None) -> "Belief":
        skills = scipy.stats.norm.pdf(_SKILLS, *_ANYONE)
        if expected is not None:
            wrong = _CHANCE_OF_A_WRONG_EXPECTATION
            skills = wrong * skills + (1 - wrong) * scipy.stats.norm.pdf(_SKILLS, expected, _EXPECTED_SPREAD)
        return cls(np.ones(1))._weighed(skills * scipy.stats.norm.pdf(_DARING, 0, _DARING_SPREAD))

    def after_outcomes(self, difficulty: float, wins: int, losses: int) -> "Belief":
        rates = _win_rates(difficulty)
        logs = wins * np.log(rates) + losses * np.log1p(-rates)
        return self._weighed(np.exp(logs - logs.max()))

    def after_exposure(self, difficulty: float, log_exposure: float) -> "Belief":
        usual = _EXPOSURE_AT_1 + _EXPOSURE_SLOPE * (_log_hazards(difficulty) + _DARING)
        return self._weighed(np.asarray(scipy.stats.t.pdf(log_exposure, _DEGREES_OF_FREEDOM, usual, _EXPOSURE_SPREAD)))

    def a_run_later(self) -> "Belief":
        """People learn and tire, so older runs count less."""
        return Belief(scipy.ndimage.gaussian_filter1d(self.probabilities, _DRIFT_A_RUN, axis=0))

    def doubted(self) -> "Belief":
        """Allow that the player can suddenly do much less than before, however much their earlier runs showed."""
        lower = self.probabilities[::-1].cumsum(axis=0)[::-1]
        chance = _CHANCE_OF_A_SUDDEN_CHANGE
        return Belief((1 - chance) * self.probabilities + chance * lower / lower.sum())

    def win_rate(self, difficulty: float) -> float:
        return float((self.probabilities * _win_rates(difficulty)).sum())

    def difficulty_for(self, win_rate: float) -> int:
        return min(range(HARDEST + 1), key=lambda difficulty: abs(self.win_rate(difficulty) - win_rate))

    @property
    def skill(self) -> Estimate:
        places = np.searchsorted(self.probabilities.sum(axis=1).cumsum(), (0.5, 0.05, 0.95))
        return Estimate(*_SKILLS[places, 0].clip(0, HARDEST).tolist())

    def _weighed(self, likelihood: Floats) -> "Belief":
        probabilities = self.probabilities * likelihood + 1e-300
        return Belief(probabilities / probabilities.sum())


def difficulty_like(win_rate: float, skill: float) -> float:
    """Where on the ladder a player of this skill wins as often."""
    return skill + math.log(math.log(win_rate) / math.log(USUAL_WIN_RATE)) / _SLOPE


def _log_hazards(difficulty: float) -> Floats:
    return math.log(-math.log(USUAL_WIN_RATE)) + _SLOPE * (difficulty - _SKILLS)


def _win_rates(difficulty: float) -> Floats:
    return _LAPSES + (1 - 2 * _LAPSES) * np.exp(-np.exp(_log_hazards(difficulty)))
