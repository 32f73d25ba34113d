"""What every game has: agents, levels, and a way to play a run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.traces.storage import load
from bclone.traces.trace import Trace


class Ending(NamedTuple):
    outcome: str
    steps: int
    seconds: float

    @classmethod
    def of(cls, run: Trace) -> "Ending":
        return cls(run.meta.get("outcome", "ended"), len(run) - 1, run.seconds)


class Core(ABC):
    """
    Attributes:
        name: Required. For traces and profiles.
        agents: Required. The first is the default for playing.
        signals: Required. Named groups of columns that runs are compared on. The first gives the whole-run error.
        rules: The version of the world's rules. Raise it when old recordings would replay differently.
        levels: Names of built-in levels; the first is the default.
        engines: The first is the game's own, which checks every fit; the last is the fastest.
        runs_at_once: The most seeds that `play_many` and `endings` are given.
    """

    name: str
    agents: Mapping[str, Agent]
    signals: Mapping[str, tuple[str, ...]]
    rules: int = 1
    levels: tuple[str, ...] = ()
    engines: tuple[str, ...] = ("fast",)
    runs_at_once: int = 1

    @abstractmethod
    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        """One run on what `load_level` gave. Its metadata may hold an `outcome`, where `won` is a win."""

    def play_many(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Trace]:
        """As `play` for each seed. A game overrides it if runs are cheaper together."""
        return [self.play(agent, params, level, seed, engine) for seed in seeds]

    def endings(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Ending]:
        """How those runs end. A game overrides it if that is cheaper than their traces."""
        return [Ending.of(run) for run in self.play_many(agent, params, level, seeds, engine)]

    def load_level(self, level: Any) -> Any:
        """A level from its name or file, or the default for None."""
        return level

    def load_recordings(self, source: Any) -> list[Trace]:
        """The recordings in one file or folder. A game overrides it to read its own kinds of file."""
        return load(source)

    def prepare(self, trace: Trace, level: Any) -> Trace:
        """Check a recording, and return it with all that `replay` needs. `level` overrides the trace's own."""
        trace.stack(next(iter(self.signals.values())))
        return trace if level is None else trace.with_meta({**trace.meta, "level": level})

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        """One run under the conditions of a prepared recording."""
        return self.play(agent, params, self.load_level(recording.meta.get("level")), seed, engine)

    def replay_many(
        self, agent: Agent, params: Params, recordings: Sequence[Trace], seeds: Sequence[int], engine: str
    ) -> list[Trace]:
        """As `replay` for each recording with its seed. A game overrides it if runs are cheaper together."""
        return [self.replay(agent, params, *pair, engine) for pair in zip(recordings, seeds, strict=True)]

    def rehearse(self, agent: Agent, params: Params, recording: Trace, seed: int) -> Trace:
        """A fast replay that only this domain's own measures will read, so it may leave out all else."""
        return self.replay(agent, params, recording, seed, self.engines[-1])
