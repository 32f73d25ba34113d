"""What can be said about a run."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from bclone.core.contract.game import Game
from bclone.traces.trace import Trace


class Skill(NamedTuple):
    """How well some runs were played.

    Attributes:
        name: What is measured, as it reads in a sentence.
        values: One for each run, or None where a run has none.
        direction: 1 if more is better, −1 if less is, and 0 if neither.
    """

    name: str
    values: Sequence[float | None]
    direction: int


class Outcomes(Game):
    """What a run shows.

    Attributes:
        unit: Of a trace's time.
        performance_name: What `performance` measures, as it reads in a sentence.
        performance_direction: 1 if more of it is better, −1 if less is, and 0 if neither.
    """

    unit: str = "s"
    performance_name: str = "the length of a run"
    performance_direction: int = 0

    def task(self, recording: Trace) -> Hashable:
        """Equal for two recordings when one repeats the other."""
        return recording.meta.get("level")

    def situation(self, level: Any) -> tuple[float, ...]:
        """Numbers that describe a loaded level, or a recording's `task`. Without any, all levels are alike.

        A distance of 1 makes a different kind of level. The interval of a win rate widens with the distance from the
        levels that were recorded.
        """
        return ()

    def won(self, trace: Trace) -> bool:
        """By default, whether its metadata's `outcome` is `won`. An override decides every run."""
        return trace.meta.get("outcome") == "won"

    def has_outcome(self, trace: Trace) -> bool:
        """False for a run of which it is not known how it ended."""
        return "outcome" in trace.meta or decides_wins(self)

    def finished(self, trace: Trace) -> bool:
        """False for a run that was broken off, which is neither won nor lost."""
        return not broken_off(trace)

    def shows_steering(self, trace: Trace) -> bool:
        """False if a clone should learn only the run's outcome. An idle player's stillness is no sign of steadiness."""
        return True

    def performance(self, trace: Trace) -> float | None:
        """One number above 0 that shows a player drifting from run to run, or None if this run has none."""
        return trace.seconds

    def skill_in(self, recordings: Sequence[Trace]) -> Skill:
        """What `learning` follows. By default it is `performance`."""
        return Skill(self.performance_name, list(map(self.performance, recordings)), self.performance_direction)

    def tally(self, trace: Trace) -> dict[str, list[str]]:
        """For a preview: what happened in a run, such as `{"picks up": ["red key"]}`."""
        return {}


def decides_wins(game: Outcomes) -> bool:
    return getattr(game.won, "__func__", None) is not Outcomes.won


def broken_off(trace: Trace) -> bool:
    return trace.meta.get("outcome", "").lower() == "stopped"
