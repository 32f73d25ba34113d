"""Tests of the player that are recorded as runs. Only a game that has such tests supplies this part."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from bclone.traces.trace import Trace


class Measured(NamedTuple):
    """What recordings show by themselves, whatever the model."""

    findings: Sequence[str] = ()
    weaker_sides: Sequence[str] = ()


@runtime_checkable
class Measuring(Protocol):
    def is_measuring(self, recording: Trace) -> bool:
        """Whether this run is a test of the player, so unlike ordinary play that models should leave it out."""

    def measured(self, recordings: Sequence[Trace]) -> Measured:
        """The findings that come straight from prepared recordings, with no model."""
