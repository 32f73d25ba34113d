"""Thesis: can gains make up for a learner that may not use walls?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import rerun, visibly_higher


def run(setup: Setup) -> Result:
    return rerun(
        setup,
        "walls",
        {"walls allowed": 0.0223, "walls forbidden": 0.1116},
        {
            "Gains cannot make up for a wrong wall flag": lambda of: visibly_higher(
                of("walls forbidden"), of("walls allowed")
            )
        },
    )
