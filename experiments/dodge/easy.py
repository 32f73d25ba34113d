"""Fitted on three easy levels of Dodge, do the intervals hold for the fourth? Needs --data, but for --quick."""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.dodge import carry_out
from bclone.experiments.dodge.study import Design


def run(setup: Setup) -> Result:
    # The defaults were settled with level 4 in view, so no parameter may stay at its own.
    return carry_out("dodge-easy", Design(last_fitted=3, last_scored=4, free="all", plays=100), setup)
