"""The contract of a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.traces.errors import InputError, NotFiniteError
from bclone.traces.trace import Trace


class Game(ABC):
    """What every game has: agents, signals and a way to play a run, and perhaps levels.

    Attributes:
        name: Required. For traces and profiles.
        agents: Required. The first is the default for playing.
        signals: Required. Named groups of columns that runs are compared on. The first gives the whole-run error.
        rules: The version of the world's rules. Raise it when old recordings would replay differently.
        levels: Names of built-in levels; the first is the default.
        engines: The first is the game's own, which checks every fit; the last is the fastest.
    """

    name: str
    agents: Mapping[str, Agent]
    signals: Mapping[str, tuple[str, ...]]
    rules: int = 1
    levels: tuple[str, ...] = ()
    engines: tuple[str, ...] = ("fast",)

    @abstractmethod
    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        """One run on what `load_level` gave. Its metadata may hold an `outcome`, where `won` is a win."""

    def load_level(self, level: Any) -> Any:
        """A level from its name or file, or the default for None."""
        return level

    def level_for(self, level: Any, experience: Mapping[str, float]) -> Any:
        """A loaded level as a clone plays it, given what its profile keeps of the recordings' `circumstances`."""
        return level

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        """One run under the conditions of a prepared recording."""
        level = self.load_level(recording.meta.get("level"))
        try:
            return self.play(agent, params, level, seed, engine)
        except NotFiniteError as error:
            values = ", ".join(
                f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
                for name, value in params.items()
            )
            raise InputError(
                f"a play of '{self.name}' blew up with {values}: {error.problem} A fit tries all the values that the "
                "bounds allow, so end a run once it is out of control, or narrow the bounds."
            ) from error

    def can_run(self, agent: Agent) -> bool:
        """Whether `play` takes this agent, which is none of the game's own."""
        return False
