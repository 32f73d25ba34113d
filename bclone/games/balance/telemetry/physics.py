"""One size of cell and one physics for all of a game's maps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bclone.games.balance.calibration import LEAST_BOUNCES, Calibration, calibrate_runs, with_acceleration
from bclone.games.balance.telemetry.ground import path_of
from bclone.physics.balance.board import RATE
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.recordings import carrying, has_tilt
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace

# The models' speeds run from 0.1 to 0.9 m/s, and their other lengths suit cells of about this range.
_USUAL_SPEED, _CELLS = 0.33, (0.06, 0.2)
_POOR_MISS_CELLS = 0.03
_ROOM_CELLS = 0.12
_FLIGHT = frozenset(("max_tilt", "damping"))


class Game(NamedTuple):
    #: For `Level.in_game`.
    physics: dict[str, float]
    found: Calibration | None
    how: dict[str, str]
    warnings: list[str]

    def applied(self, level: Level) -> Level:
        """A map that states its gravity still gets the game's acceleration."""
        played = level.in_game(self.physics)
        if "max_tilt" in self.physics and level.own_physics.keys() & {"gravity", "rolling", "max_tilt"} - {"max_tilt"}:
            tilt = with_acceleration(played.physics, Physics(**self.physics).acceleration).max_tilt
            return level.in_game(self.physics | {"max_tilt": tilt})
        return played


def speeds(paths: Sequence[tuple[Floats, Vectors]]) -> Floats:
    return np.concatenate([np.abs(np.diff(path)) / np.diff(t) for t, path in paths])


def suitable_cell(cells_a_second: Floats) -> float:
    """A game's units seldom tell metres. This size puts its players' pace in the middle of the models' range."""
    moving = cells_a_second[cells_a_second > 0.05 * np.quantile(cells_a_second, 0.95)]
    pace = float(np.quantile(moving, 0.7)) if len(moving) else 1.0
    return round(float(np.clip(_USUAL_SPEED / pace, *_CELLS)), 2)


def find_game(runs: Sequence[tuple[Trace, Level]], radius: float | None) -> Game:
    """From runs in metres. `radius` is the ball's in cells, as far as the walls show it."""
    tilted = [(run, level) for run, level in runs if has_tilt(run)]
    unstated = [(run, level) for run, level in tilted if not level.own_physics.keys() >= _FLIGHT]
    # Without bounces to go by, the ball is as large as the walls let it be.
    sized = {"ball_radius": radius} if radius else {}
    try:
        if not tilted:
            raise InputError("the runs have no tilt.")
        # In narrow corridors, few stretches would be clear for a ball of any size.
        room = min((radius or 1) + _ROOM_CELLS, 0.49)
        found = calibrate_runs([carrying(run, level) for run, level in unstated or tilted], room)
    except InputError as error:
        problem = (
            f"The game's physics could not be found: {error.problem} Maps that state none get bclone's usual "
            "acceleration and damping, so predictions are less sure."
        )
        return Game(sized, None, {}, [problem] * any(not level.own_physics.keys() >= _FLIGHT for _, level in runs))
    bounces = {"ball_radius": found.ball_radius, "restitution": found.restitution}
    rolling = replace(with_acceleration(Physics(), found.acceleration), damping=found.damping).unusual
    physics = rolling | (bounces if found.bounces >= LEAST_BOUNCES else sized)
    if _is_usual(Physics(**physics)):
        physics = {}
    cell, used = found.level.cell, Physics(**physics)
    how = {
        "physics": f"{used.acceleration:.3g} m/s² at full tilt, damping {used.damping:.3g}/s, restitution "
        f"{used.restitution:g}, ball radius {used.ball_radius:g} cells"
        + ("; what a map states holds on it" if any(level.own_physics.keys() - {"cell"} for _, level in runs) else ""),
        "its fit": f"0.2 s ahead, a free ball is typically missed by {found.miss / cell:.2g} cells",
    }
    warnings = ["There are too few clear bounces to find the restitution."] * (found.bounces < LEAST_BOUNCES)
    if found.miss > _POOR_MISS_CELLS * cell:
        warnings.append("The physics fits poorly: the game has other forces, or its log is noisy. Trust clones less.")
    pace = speeds([(run.t, path_of(run) / level.cell) for run, level in tilted])
    if (share := float((pace > 0.8 * used.ball_radius * RATE).mean())) > 0.01:
        warnings.append(f"For {share:.0%} of the time the ball is faster than bclone's engine lets so small a ball be.")
    return Game(physics, found, how, warnings)


def _is_usual(physics: Physics) -> bool:
    """Within what calibration can tell."""
    usual = Physics()
    slack = {"acceleration": 0.06, "damping": 0.08, "ball_radius": 0.025, "restitution": 0.07}
    return all(abs(getattr(physics, key) - getattr(usual, key)) <= most for key, most in slack.items())
