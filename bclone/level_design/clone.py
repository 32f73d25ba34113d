"""A player on the board, as sure or unsure as the fit left it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import special

from bclone.controllers.balance import pilots
from bclone.controllers.parameters import Params
from bclone.domains.balance.domain import Balance
from bclone.domains.domain import Domain
from bclone.level_design.trials import Records, Trials, run_trials
from bclone.physics.balance.level import Level
from bclone.physics.vectors import Vector
from bclone.players import AgentLike, Player, find_player, find_profile
from bclone.profile import Profile
from bclone.traces.errors import InputError

# Fewer runs of each parameter set could not tell the fit's doubt from luck.
_LEAST_RUNS_A_DRAW = 4
_MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Clone:
    name: str
    player: Player
    profile: Profile | None
    #: Parameter sets that fit the recordings about equally well; just one if there is no such doubt.
    draws: list[Params]

    @property
    def simulated(self) -> bool:
        return self.profile is None or self.profile.simulated

    @property
    def plays_the_board(self) -> bool:
        return isinstance(self.player.domain, Balance)

    def on_the_board(self) -> "Clone":
        if not self.plays_the_board:
            raise InputError(f"levels are for players of the board, and this one plays '{self.player.domain.name}'.")
        if self.player.agent.policy:
            raise InputError("hundreds of runs need a compiled agent, and this one is a Python policy.")
        return self

    def having(self, **params: float | bool) -> "Clone":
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


def check_runs(runs: int) -> None:
    if not 1 <= runs <= _MOST_RUNS:
        raise InputError(f"runs must be from 1 to {_MOST_RUNS:,}, not {runs}.")


def find_clone(agent: AgentLike, params: Mapping[str, object] | None = None, name: str | None = None) -> Clone:
    """A player of the board."""
    return any_clone(agent, params, name).on_the_board()


def any_clone(
    agent: AgentLike,
    params: Mapping[str, object] | None = None,
    name: str | None = None,
    domain: str | Domain | None = None,
) -> Clone:
    """`params` fix some values, whatever the fit says of them."""
    player, profile = find_player(agent, domain, params), find_profile(agent, domain)
    drawn = {key: values for key, values in (profile.draws if profile else {}).items() if key not in (params or {})}
    draws = [
        player.params | player.agent.space.check(dict(zip(drawn, row, strict=True)))
        for row in zip(*drawn.values(), strict=False)
    ]
    if name is None:
        code = profile.player if profile and not profile.simulated else None
        name = code or (Path(agent).stem if isinstance(agent, str | Path) else "the clone")
    return Clone(name, player, profile, draws or [player.params])
