"""Do clones of real people, fitted on four levels of Dodge, predict a harder one? Needs --data, but for --quick."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.dodge.study import Design, study
from bclone.experiments.dodge.synthetic import write_study


def run(setup: Setup) -> Result:
    return carry_out("dodge", Design(last_fitted=4, last_scored=math.inf, free="personal"), setup)


def carry_out(name: str, design: Design, setup: Setup) -> Result:
    if setup.quick:
        design = design._replace(free="misjudging", plays=20, most_people=2)
    with TemporaryDirectory() as scratch:
        if setup.quick and setup.data is None:
            write_study(folder := Path(scratch), seed=setup.seed)
        else:
            folder = setup.folder("dodge")
        workers = setup.workers or (1 if setup.quick else None)
        found = study(
            folder, design, setup.out, setup.on_progress, setup.seed, workers=workers, scheduler=setup.scheduler
        )
    setup.keep(name, found.figure)
    return Result(found.rows, found.summary)
