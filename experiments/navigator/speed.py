"""How long do the navigator's Experiment 1 and a default fit take, and in how much memory?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import time_commands, time_fit


def run(setup: Setup) -> Result:
    experiment = ("experiment", "navigator-changes", *["--quick"] * setup.quick)
    rows = [
        *time_commands({"Experiment 1": experiment}),
        time_fit("navigator", "avoid" if setup.quick else "tour", 8, setup),
    ]
    return Result(rows, {"most megabytes": max(row["megabytes"] for row in rows)})
