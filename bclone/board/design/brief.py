"""What a level should do for a player, and how far some runs are from that."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from bclone.board.crowd import MOST_APART
from bclone.board.players import play_together, riding_walls
from bclone.core.clones.clone import Clone
from bclone.core.play.doubt import smoothed
from bclone.core.play.win_rates import variance_between_draws
from bclone.games.balance.directions import DIRECTIONS
from bclone.games.balance.domain import Balance
from bclone.games.balance.preview import Preview
from bclone.games.balance.trials import Trials, joined
from bclone.physics.balance.board import TIMED_OUT
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError, look_up

_OPPOSITE = {"left": "right", "right": "left", "forward": "back", "back": "forward"}
WIN_TOLERANCE, _TIME_TOLERANCE, _MOST_TIMEOUTS = 0.05, 0.2, 0.05
# The search aims well above the ratio that is promised, because the player is not quite the clone.
_LEAST_RATIO, _AIMED_RATIO, _AIMED_SHARE = 1.5, 2.2, 0.33
_FIRMNESS, _LITTLE_DAMPING = 10, 0.5
_AIMED_SHARE_LOST_TOGETHER, _ONE_PLACE_CELLS, _MOST_LOSSES_COMPARED = 0.55, 2, 200


def check_win_rate(rate: float) -> None:
    if not 0 < rate <= 1:
        raise InputError(f"the win rate is a share above 0 and up to 1, such as 0.7, not {rate:g}.")


@dataclass(frozen=True)
class Brief:
    win_rate: float
    seconds: float | None
    train: str | None

    def __post_init__(self) -> None:
        check_win_rate(self.win_rate)
        if self.seconds is not None and not 0 < self.seconds <= 3600:
            raise InputError(f"a run lasts from above 0 to 3600 seconds, not {self.seconds:g}.")
        if self.train is not None:
            look_up("direction", self.train, DIRECTIONS)

    def miss(self, clones: Sequence[Clone], level: Level, runs: int, seed: int, played: Sequence[Trials] = ()) -> float:
        """In squared win rate. The fit's doubt counts, so the search prefers levels that it predicts well."""
        played = played or play_together(clones, level, runs, seed)
        trials = joined(played)
        off = abs(float(trials.wins.mean()) - self.win_rate)
        # A sure prediction must not be bought by leaving the target, as a level that nobody loses would be.
        miss = off**2 + _FIRMNESS * max(off - 0.4 / runs**0.5, 0) ** 2
        asked = list(zip(clones, played, strict=True))[:: math.ceil(len(clones) / MOST_APART)]
        miss += np.mean([self._doubt(clone, level, own) for clone, own in asked])
        if any(clone.fitted for clone in clones):
            # Losses all over are rare slips, and how often those happen is what a clone knows least well.
            miss += 0.04 * max(_AIMED_SHARE_LOST_TOGETHER - share_lost_together(trials, level), 0)
        miss += 0.2 * np.mean(trials.outcomes == TIMED_OUT)
        if self.seconds and trials.wins.any():
            miss += 0.15 * math.log(np.median(trials.seconds[trials.wins]) / self.seconds) ** 2
        elif self.seconds:
            miss += 1
        if self.train:
            riding = joined(play_together([riding_walls(clone) for clone in clones], level, max(runs // 8, 1), seed))
            miss += 0.1 * sum(max(math.log(_AIMED_RATIO / self._ratio(each)), 0) ** 2 for each in (trials, riding))
            miss += 0.5 * max(_AIMED_SHARE - trials.demand[list(DIRECTIONS).index(self.train)], 0) ** 2
        return float(miss)

    def shortfalls(self, clones: Sequence[Clone], found: Preview, seed: int) -> Iterator[str]:
        if abs(found.win_rate - self.win_rate) > WIN_TOLERANCE:
            yield f"the win rate is {found.win_rate:.0%}, not {self.win_rate:.0%}"
        if self.seconds and abs(found.median_seconds / self.seconds - 1) > _TIME_TOLERANCE:
            yield f"a run takes {found.median_seconds:.0f} s, not {self.seconds:g} s"
        if found.timeout_rate > _MOST_TIMEOUTS:
            yield f"{found.timeout_rate:.0%} of the runs end at the time limit"
        if self.train:
            ratio = found.demand[self.train] / max(found.demand[_OPPOSITE[self.train]], 1e-9)
            riders, tries = [riding_walls(clone) for clone in clones], 100 * min(len(clones), MOST_APART)
            if ratio < _LEAST_RATIO:
                # With no drag, a lean one way must be undone by as much the other way.
                why = ", since the ball has little drag (--lean trains with ramps instead)"
                why *= found.level.physics.damping < _LITTLE_DAMPING
                yield f"the lean {self.train} is only {ratio:.1f} times that the other way{why}"
            elif self._ratio(joined(play_together(riders, found.level, 200, seed))) < _LEAST_RATIO or any(
                joined(play_together(each, found.level, tries, seed, DIRECTIONS[self.train])).wins.any()
                for each in (clones, riders)
            ):
                yield "riding the walls can skip the exercise"

    def _doubt(self, clone: Clone, level: Level, trials: Trials) -> float:
        unlike_the_recorded = Balance.previewer.doubt(clone, level, smoothed(self.win_rate * 100, 100)) ** 2
        # Where the draws disagree, the outcome hangs on a detail in which the player may differ from them all.
        return 2 * variance_between_draws(clone, trials.wins) + (unlike_the_recorded if clone.fitted else 0.0)

    def _ratio(self, trials: Trials) -> float:
        lean = dict(zip(DIRECTIONS, trials.demand + 1e-9, strict=True))
        return float(lean[str(self.train)] / lean[_OPPOSITE[str(self.train)]])


def share_lost_together(trials: Trials, level: Level) -> float:
    """The chance that two lost runs end in the same place."""
    ends = trials.ends[~trials.wins][:_MOST_LOSSES_COMPARED]
    apart = scipy.spatial.distance.pdist(np.column_stack([ends.real, ends.imag]))
    return float(np.mean(apart < _ONE_PLACE_CELLS * level.cell)) if len(apart) else _AIMED_SHARE_LOST_TOGETHER
