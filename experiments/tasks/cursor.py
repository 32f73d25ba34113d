"""Do clones of simulated people predict their success with a more unstable cursor than was recorded?"""

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.tasks.people import Balancer
from bclone.experiments.tasks.study import Design, run_study
from bclone.traces.errors import optional_module


def run(setup: Setup) -> Result:
    return run_study(
        Design(
            optional_module("bclone.experiments.tasks._environments", "gym").Cursor,
            Balancer,
            ["position"],
            "instability",
            (2.0, 2.5, 3.0),
            3.5,
        ),
        setup,
    )
