"""A simulated player whom bclone knows only by their runs, and the visit of probes that records them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import bclone
from bclone.controllers.parameters import Params
from bclone.core.clones.resolving import find_clone
from bclone.core.seeds import derive
from bclone.experiments.bench.players import draw_any_ability
from bclone.experiments.people import random_person
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level_files import load_level

LIKE_THE_MODEL = "human"
#: Only levels that a player sometimes wins and sometimes loses are predicted.
LEAST_WINS, MOST_WINS = 0.1, 0.9
_QUICK_PROBES = 4


class Player(Protocol):
    def visit(self, levels: Sequence[str | bclone.Level], seed: int) -> list[bclone.Trace]: ...

    def win_rate(self, level: str | bclone.Level, runs: int, seed: int) -> float: ...


@dataclass(frozen=True)
class _LikeTheModel:
    params: Params

    def visit(self, levels: Sequence[str | bclone.Level], seed: int) -> list[bclone.Trace]:
        seeds = (derive(seed, "run", number) for number in range(len(levels)))
        return [
            bclone.simulate(level, LIKE_THE_MODEL, self.params, seed=own, workers=1)[0]
            for level, own in zip(levels, seeds, strict=True)
        ]

    def win_rate(self, level: str | bclone.Level, runs: int, seed: int) -> float:
        agent = find_clone(LIKE_THE_MODEL, params=self.params)
        return float(run_trials(agent, load_level(level), runs, seed).wins.mean())


def hidden_player(family: str, seed: int, index: int) -> Player:
    if family == LIKE_THE_MODEL:
        return _LikeTheModel(random_person(seed, index))
    return draw_any_ability(family, seed, index)


def probed(player: Player, seed: int, quick: bool) -> list[bclone.Trace]:
    """The runs on one probe after another, until `probe` has enough."""
    runs: list[bclone.Trace] = []
    while not (step := bclone.probe(runs, seed=seed)).enough and not (quick and len(runs) == _QUICK_PROBES):
        runs += player.visit([step.level], derive(seed, "probe", len(runs)))
    return runs
