"""What can be said about a run."""

import re
import warnings
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from bclone.traces.errors import InputWarning
from bclone.traces.trace import Trace

# Anything else may be a name or a path, and stays out of a profile.
_CONDITION = re.compile(r"[a-z0-9 .-]{1,48}")


class Circumstances(NamedTuple):
    #: How the recordings were made, such as the device, as far as all of them agree.
    conditions: dict[str, str]
    #: Named numbers for what the runs called for. A clone can only be guessed at beyond them.
    experience: dict[str, float]


class Statistics:
    """
    Attributes:
        unit: Of a trace's time.
        performance_name: What `performance` measures, as it reads in a sentence.
    """

    unit: str = "s"
    performance_name: str = "the length of a run"

    def task(self, recording: Trace) -> Hashable:
        """Equal for two recordings when one repeats the other."""
        return recording.meta.get("level")

    def won(self, trace: Trace) -> bool:
        return trace.meta.get("outcome") == "won"

    def performance(self, trace: Trace) -> float | None:
        """One number above 0 that shows a player drifting from run to run, or None if this run has none."""
        return trace.seconds

    def tally(self, trace: Trace) -> dict[str, list[str]]:
        """For a preview: what happened in a run, such as `{"picks up": ["red key"]}`."""
        return {}


def shared_conditions(traces: Sequence[Trace], keys: Sequence[str], setup: Sequence[str]) -> dict[str, str]:
    """The metadata under `keys` on which all agree. A difference in one of `setup` gives a warning."""
    shared = {}
    for key in keys:
        values = dict.fromkeys(trace.meta.get(key, "") for trace in traces)
        if len(values) == 1 and _CONDITION.fullmatch(value := next(iter(values))):
            shared[key] = value
        elif key in setup and len(values) > 1:
            problem = f"The runs differ in {key} ({', '.join(v or 'not noted' for v in values)}). Fit each kind apart."
            warnings.warn(problem, InputWarning, stacklevel=3)
    return shared
