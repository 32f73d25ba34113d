"""How long do the playground's 150 runs, a crowd and a default fit take, and in how much memory?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import scratch_folder, time_commands, time_fit


def run(setup: Setup) -> Result:
    fit = time_fit("playground", "alike", 5, setup, "--agent", "case-4")
    with scratch_folder() as folder:
        commands = {
            "150 runs, with their tests": ("experiment", "playground-cases", *["--quick"] * setup.quick),
            "a crowd, with its file": (
                "simulate",
                "case-5" if setup.quick else "crowd",
                "--domain",
                "playground",
                "--out",
                folder,
            ),
        }
        rows = [*time_commands(commands), fit]
    return Result(rows, {"most megabytes": max(row["megabytes"] for row in rows)})
