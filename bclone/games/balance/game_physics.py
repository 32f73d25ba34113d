"""A game has one physics and one scale. Its clones keep them, and lend them to levels that state none."""

import re
from collections.abc import Mapping, Sequence

from bclone.core.contract.parts.reading import GAME_PREFIX
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Trace

#: What probes, training courses and climbs vary to set their difficulty, so that it says nothing about the game.
_VARIED = ("cell", "damping", "disturbance", "ramp_lean", "ramp_speed")
_SECONDS = re.compile(r"[1-9][0-9]{0,3}(\.[0-9]+)?")
#: In imported runs and in a profile: the seconds that the game allows on maps which state no limit.
TIME_LIMIT = GAME_PREFIX + "time_limit"


def game_of_runs(runs: Sequence[Trace]) -> dict[str, float]:
    """The unusual physics that all the runs share, as a profile keeps them."""
    # Only the studio notes a device, and its game has the usual physics whatever its levels state.
    levels = {level_of(run) for run in runs if "device" not in run.meta}
    game = {}
    for key in {key for level in levels for key in level.physics.unusual}:
        values = {getattr(level.physics, key) for level in levels if not (key in _VARIED and _is_generated(level))}
        if len(values) == 1 and any(level.physics.unusual.get(key) in values - {None} for level in levels):
            game[GAME_PREFIX + key] = values.pop()
    if len(limits := {run.meta.get(TIME_LIMIT, "") for run in runs}) == 1 and _SECONDS.fullmatch(limit := limits.pop()):
        game[TIME_LIMIT] = float(limit)
    return dict(sorted(game.items()))


def game_in(experience: Mapping[str, float]) -> dict[str, float]:
    """The physics that a profile keeps, for `Level.in_game`."""
    return {
        key.removeprefix(GAME_PREFIX): value
        for key, value in experience.items()
        if key.startswith(GAME_PREFIX) and key != TIME_LIMIT
    }


def _is_generated(level: Level) -> bool:
    return level.has_ramps or level.name.startswith(("probe-", "training-"))
