"""Do clones of simulated people predict their landings, with one key, under more gravity than was recorded?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.tasks.people import Pilot
from bclone.experiments.tasks.study import Design, run_study
from bclone.traces.errors import optional_module


def run(setup: Setup) -> Result:
    return run_study(
        Design(
            optional_module("bclone.experiments.tasks._environments", "gym").Lander,
            Pilot,
            ["height", "descent"],
            "gravity",
            (2.0, 2.5, 3.0),
            3.75,
        ),
        setup,
    )
