"""Does `calibrate` find a real game's physics from its recordings alone? Needs --data."""

from dataclasses import replace

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.physics.balance.level import Physics
from bclone.physics.balance.level_files import load_level

_NAMES = ("acceleration", "damping", "restitution", "ball_radius")


def run(setup: Setup) -> Result:
    folder = setup.folder("tilt-maze")
    true = load_level(folder / "level.toml")
    found = {
        day: bclone.calibrate(folder / day, replace(true, physics=Physics())) for day in setup.each("ab", "calibrating")
    }
    rows = [{"day": day, **{name: getattr(each, name) for name in _NAMES}} for day, each in found.items()]
    return Result(rows, {f"true {name}": getattr(true.physics, name) for name in _NAMES})
