"""What does it cost to rank 30 maps for 20 clones?"""

from dataclasses import replace

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder, time_commands
from bclone.experiments.people import random_person, record_visit
from bclone.physics.balance.level_files import MAZES

_CLONES, _MAPS = 20, 30
# A rough fit plays as slowly as a good one.
_SETTINGS = bclone.Settings(budget=150)


def run(setup: Setup) -> Result:
    clones, maps = (1, 3) if setup.quick else (_CLONES, _MAPS)
    with scratch_folder() as folder:
        for index in setup.each(range(clones), "fitting simulated players"):
            visit = record_visit(random_person(setup.seed, index), setup.seed, index)
            bclone.fit(visit, settings=_SETTINGS).save(folder / "clones" / f"{index}.json")
        for index in range(maps):
            # Each maze as it is, mirrored and upside down, so that no two maps share their routes.
            turn, maze = divmod(index, len(MAZES))
            level = bclone.load_level(MAZES[maze])
            rows = (level.rows, tuple(row[::-1] for row in level.rows), level.rows[::-1])[turn]
            bclone.export_level(replace(level, rows=rows), folder / "maps" / f"{index}.toml")
        command = "audience", folder / "clones", folder / "maps"
        if not setup.quick:
            measure_command(*command, "--runs", 8)  # It fills the cache of compiled code.
        name = f"{clones} clones on {maps} maps, with the page and the table"
        timed = time_commands({name: (*command, "--out", folder / "page.html", "--csv", folder / "table.csv")})
    return Result(timed, {key: timed[0][key] for key in ("seconds", "megabytes")})
