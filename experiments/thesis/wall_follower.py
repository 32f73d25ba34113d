"""Thesis: how close does the scripted agent come to a simulated stand-in for the person who followed walls?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import THRESHOLD, rerun

_PUBLISHED = {
    "tilt gains": 0.208,
    "balance gains": 0.474,
    "both": 0.139,
    "walls allowed": 0.0510,
    "walls forbidden": 0.1017,
    "all twelve": 0.0521,
    "no wall parameters": 0.0694,
    "gains only": 0.1142,
}


def run(setup: Setup) -> Result:
    return rerun(
        setup,
        "wall_follower",
        _PUBLISHED,
        {
            "Wall and route parameters halve the wall follower's error": lambda of: (
                of("all twelve") < of("gains only") / 2
            ),
            "No fit of the wall follower reaches 0.04": lambda of: min(map(of, _PUBLISHED)) > THRESHOLD,
        },
    )
