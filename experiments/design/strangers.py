"""The simulated players who are built unlike every model, as in wrong-model and kept-out, with their clones."""

from functools import partial
from typing import NamedTuple

import bclone
from bclone.core.seeds import derive
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, SimulatedPlayer, draw_player
from bclone.experiments.catalogue import Setup
from bclone.experiments.people import VISIT


class Stranger(NamedTuple):
    player: SimulatedPlayer
    number: int
    clone: bclone.Profile

    @property
    def group(self) -> str:
        return "development" if self.player.family in DEVELOPMENT else "kept out"


def cloned_strangers(setup: Setup) -> list[Stranger]:
    """The kept-out families play only at seed 0, so that other seeds are free for development."""
    players = [(family, index) for index in range(3) for family in DEVELOPMENT]
    players += [(family, index) for index in range(4) for family in KEPT_OUT if setup.seed == 0]
    return setup.in_threads(partial(_clone, setup), players[:1] if setup.quick else players, "cloning")


def _clone(setup: Setup, who: tuple[str, int]) -> Stranger:
    family, index = who
    player, settings = draw_player(family, setup.seed, index), bclone.Settings(budget=100 if setup.quick else None)
    runs = player.visit(VISIT, derive(setup.seed, f"visit 0 of {family}", index))
    return Stranger(player, index, bclone.fit(runs, settings=settings, seed=setup.seed, workers=1))
