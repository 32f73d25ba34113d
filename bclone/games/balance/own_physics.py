"""Runs that plainly contradict their level's physics get their own, so that the player is not blamed for it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from bclone.core.contract.concerns import Concern, runs_named
from bclone.games.balance.calibration import OTHER_PHYSICS, calibrate_runs
from bclone.games.balance.tilt_timing import obeys_its_level
from bclone.physics.balance.level import Physics
from bclone.physics.balance.recordings import carrying, level_of
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


def with_own_physics(runs: Mapping[int, Trace]) -> tuple[dict[int, Trace], list[Concern]]:
    """Of prepared runs with a sound tilt, those that were given other physics, and a word on each such game."""
    games: dict[Physics, dict[int, bool | None]] = defaultdict(dict)
    for number, run in runs.items():
        # The studio, which alone notes a device, plays by its levels' physics.
        if "device" not in run.meta:
            games[replace(level_of(run).physics, cell=None)][number] = obeys_its_level(run)
    mended, concerns = {}, []
    for obeying in games.values():
        # One game made them, and also the runs that cannot tell.
        numbers = [number for number, obeys in obeying.items() if not obeys]
        if 3 * list(obeying.values()).count(False) <= len(numbers):
            continue
        problem = f"{OTHER_PHYSICS} in {runs_named(numbers)}"
        try:
            found = calibrate_runs([runs[number] for number in numbers])
        except InputError as error:
            concerns.append(Concern(f"{problem}, and its own cannot be found: {error.problem}", serious=True))
            continue
        for number in numbers:
            level = level_of(runs[number])
            physics = replace(found.level.physics, cell=level.physics.cell)
            mended[number] = carrying(runs[number], replace(level, physics=physics))
        used = f"{found.acceleration:.3g} m/s² at full tilt and a damping of {found.damping:.2f}/s"
        concerns.append(Concern(f"{problem}. Its own are used, with {used}.", serious=False))
    return mended, concerns
