"""Thesis: are all twelve parameters recovered on level 6, and can gains make up for missing diagonals?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import rerun, visibly_higher


def run(setup: Setup) -> Result:
    return rerun(
        setup,
        "route",
        {"all twelve": 0.0377, "only 45° diagonals": 0.0627, "no diagonals": 0.1021},
        {
            "Gains cannot make up for missing knight's moves": lambda of: visibly_higher(
                of("only 45° diagonals"), of("all twelve")
            ),
            "Gains cannot make up for missing diagonals": lambda of: visibly_higher(
                of("no diagonals"), of("all twelve")
            ),
        },
    )
