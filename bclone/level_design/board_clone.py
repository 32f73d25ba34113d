"""A clone on the board, where compiled trials play a level thousands of times."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from bclone.controllers.balance import pilots
from bclone.domains.balance.domain import Balance
from bclone.level_design.clone import Clone, find_clone
from bclone.level_design.trials import Records, Trials, run_trials
from bclone.physics.balance.level import Level
from bclone.physics.vectors import Vector
from bclone.players import AgentLike
from bclone.traces.errors import InputError

# Fewer runs of each parameter set could not tell the fit's doubt from luck.
_LEAST_RUNS_A_DRAW = 4


class BoardClone(Clone):
    def having(self, **params: float | bool) -> "BoardClone":
        return replace(self, draws=[draw | params for draw in self.draws])

    def draws_for(self, runs: int) -> int:
        return min(len(self.draws), max(runs // _LEAST_RUNS_A_DRAW, 1))

    def play(self, level: Level, runs: int, seed: int, barred: Vector = 0j) -> Trials:
        memory = pilots.new_memory(self.player.agent, 1)
        return run_trials(level, self._records[: self.draws_for(runs)], memory, runs, seed, barred)

    def doubt(self, trials: Trials) -> float:
        """The variance of the true win rate between the parameter sets, with that of the dice taken out."""
        draws = self.draws_for(len(trials.wins))
        if draws == 1:
            return 0.0
        wins = trials.wins[: len(trials.wins) // draws * draws].reshape(-1, draws)
        return max(float(wins.mean(axis=0).var(ddof=1) - wins.var(axis=0, ddof=1).mean() / len(wins)), 0.0)

    def win_interval(self, trials: Trials) -> tuple[float, float]:
        """The middle 90% of a beta distribution with the variance of the dice and of the fit together."""
        runs, rate = len(trials.wins), float(trials.wins.mean())
        mean = (rate * runs + 0.5) / (runs + 1)
        variance = mean * (1 - mean) / (runs + 2) + self.doubt(trials)
        weight = max(mean * (1 - mean) / variance - 1, 0.1)
        low, high = special.betaincinv(mean * weight, (1 - mean) * weight, (0.05, 0.95)).tolist()
        return min(low, rate), max(high, rate)

    @cached_property
    def _records(self) -> Records:
        space = self.player.agent.space
        return space.records(np.array([space.numbers(draw) for draw in self.draws]))


def find_board_clone(
    agent: AgentLike, params: Mapping[str, object] | None = None, name: str | None = None
) -> BoardClone:
    clone = find_clone(agent, params, name)
    if not isinstance(clone.player.domain, Balance):
        raise InputError(f"levels are for players of the board, and this one plays '{clone.player.domain.name}'.")
    if clone.player.agent.policy:
        raise InputError("hundreds of runs need a compiled agent, and this one is a Python policy.")
    return BoardClone(**vars(clone))
