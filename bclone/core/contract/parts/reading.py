"""How a game's recordings are read and checked."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bclone.core.contract.concerns import Examined
from bclone.core.contract.game import Game
from bclone.traces.storage import load
from bclone.traces.trace import Trace

#: Anything else may be a name or a path, and stays out of a profile.
CONDITION = re.compile(r"[a-z0-9 .-]{1,48}")

#: Begins those keys of a profile's experience that describe the game itself.
GAME_PREFIX = "game_"


class Circumstances(NamedTuple):
    #: How the recordings were made, such as the device, as far as all of them agree.
    conditions: dict[str, str]
    #: Named numbers for what the runs called for. A clone can only be guessed at beyond them.
    experience: dict[str, float]


class Reading(Game):
    """What the door for recordings asks of a game.

    Attributes:
        setup: Keys of metadata, such as the device, in which the runs of one fit should not differ.
    """

    setup: tuple[str, ...] = ()

    def load_recordings(self, source: Any) -> list[Trace]:
        """The recordings in one file or folder. A game overrides it to read its own kinds of file."""
        return load(source)

    def prepare(self, trace: Trace, level: Any) -> Trace:
        """Check a recording, and return it with all that `replay` needs. `level` overrides the trace's own."""
        trace.stack(next(iter(self.signals.values())))
        return trace if level is None else trace.with_meta({**trace.meta, "level": level})

    def examine(self, runs: Mapping[int, Trace]) -> Examined:
        """The game's own concerns about prepared recordings, which come under their numbers, and any that it mends."""
        return Examined({}, ())

    def may_repeat(self) -> bool:
        """Whether two runs of a person may be exactly alike, so that the second is not taken for a copy."""
        return False

    def circumstances(self, given: Sequence[Trace], fitted: Sequence[Trace]) -> Circumstances:
        """What a profile keeps about how the given recordings were made, and what the fitted ones called for."""
        return Circumstances({}, {})


def joined_experience(earlier: Mapping[str, float], later: Mapping[str, float]) -> dict[str, float]:
    """What two sets of runs called for together. Seconds add up, and a least value or a most keeps its extreme.

    The game stays the one that the earlier runs showed.
    """
    later = {key: value for key, value in later.items() if not (earlier and key.startswith(GAME_PREFIX))}
    joined = {**earlier, **later}
    for key in earlier.keys() & later.keys():
        join = sum if key.startswith("seconds_") else min if key.startswith(("least_", "narrowest_")) else max
        joined[key] = join((earlier[key], later[key]))
    return joined


def shared_conditions(traces: Sequence[Trace], keys: Sequence[str]) -> dict[str, str]:
    """The metadata under `keys` on which all agree."""
    shared = {}
    for key in keys:
        values = {trace.meta.get(key, "") for trace in traces}
        if len(values) == 1 and CONDITION.fullmatch(value := values.pop()):
            shared[key] = value
    return shared
