"""Thesis: how close does the scripted agent come to a simulated stand-in for the person who played freely?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.thesis.table import THRESHOLD, rerun

_PUBLISHED = {"tilt gains": 0.711, "balance gains": 0.805, "both": 0.689, "walls allowed": 0.182}


def run(setup: Setup) -> Result:
    return rerun(
        setup,
        "free_player",
        _PUBLISHED,
        {
            "Walls halve the free player's error": lambda of: of("walls allowed") < of("both") / 2,
            "No fit of the free player reaches 0.04": lambda of: min(map(of, _PUBLISHED)) > THRESHOLD,
        },
    )
