"""Do clones hold for simulated players who are built unlike every model, and does the grade notice when not?"""

from bclone.experiments.bench.players import DEVELOPMENT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.trust import LIKE_THE_MODEL, measure_trust

_PLAYERS_A_FAMILY = 1


def run(setup: Setup) -> Result:
    families = (*DEVELOPMENT, LIKE_THE_MODEL)
    return measure_trust(setup, [(family, index) for index in range(_PLAYERS_A_FAMILY) for family in families])
