"""Do clones hold for simulated players who are built unlike every model, and does the grade notice when not?"""

from bclone.experiments.bench.players import DEVELOPMENT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.trust import LIKE_THE_MODEL, measure_trust

_PLAYERS_A_FAMILY, _PLAYERS_LIKE_THE_MODEL = 3, 10


def run(setup: Setup) -> Result:
    unlike = [(family, index) for index in range(_PLAYERS_A_FAMILY) for family in DEVELOPMENT]
    return measure_trust(setup, unlike + [(LIKE_THE_MODEL, index) for index in range(_PLAYERS_LIKE_THE_MODEL)])
