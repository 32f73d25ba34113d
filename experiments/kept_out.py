"""The same as wrong-model, for the simulated families that were kept out of all development."""

from bclone.experiments.bench.players import KEPT_OUT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.trust import measure_trust

_PLAYERS_A_FAMILY = 5


def run(setup: Setup) -> Result:
    return measure_trust(setup, [(family, index) for index in range(_PLAYERS_A_FAMILY) for family in KEPT_OUT])
