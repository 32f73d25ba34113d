"""Do clones from probes predict simulated players who are built unlike every model, and do the intervals hold?"""

from bclone.experiments.bench.players import DEVELOPMENT
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.probing import LIKE_THE_MODEL
from bclone.experiments.trust import measure_trust

_PLAYERS_A_FAMILY, _PLAYERS_LIKE_THE_MODEL = 1, 10


def run(setup: Setup) -> Result:
    unlike = [(family, index) for index in range(_PLAYERS_A_FAMILY) for family in DEVELOPMENT]
    return measure_trust(setup, unlike + [(LIKE_THE_MODEL, index) for index in range(_PLAYERS_LIKE_THE_MODEL)])
