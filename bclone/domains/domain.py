"""The contract of a game."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.domains.energy import energy
from bclone.domains.fitness import Fitness, Objective, Stage
from bclone.seeds import derive
from bclone.traces.distances import mean_distance, sample
from bclone.traces.errors import InputError
from bclone.traces.trace import SIMULATED, Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Domain(ABC):
    """Joins a world to its agents. Only `play` must be written; the other methods have plain defaults.

    Attributes:
        rules: The version of the world's rules. Raise it when old recordings would replay differently.
        agents: The first is the default for playing. The default for fitting is the first random one, if any.
        signals: Named groups of columns that runs are compared on. The first gives the whole-run error.
        levels: Names of built-in levels; the first is the default.
        engines: The first is the game's own, which checks every fit; the last is the fastest.
        performance_name: What `performance` measures, as it reads in a sentence.
        conditions: Keys of a trace's metadata that a profile keeps. None may hold a name or a path.
        setup: Those of them that should be the same in all the runs of a fit.
        runs_policies: Whether it can play any agent that has a `policy`.
        optimizer: The one that a fit uses unless it is told otherwise.
        clone_agent: Replaces the default for fitting.
        evaluations_a_parameter: Replaces the usual budget.
        unit: Of a trace's time.
        compiled: Whether scoring lets go of Python's lock, so that threads help.
        scales_by_recordings: Whether a whole-run error depends on which other recordings are scored with it.
    """

    name: str
    rules: int = 1
    agents: Mapping[str, Agent]
    signals: Mapping[str, tuple[str, ...]]
    levels: tuple[str, ...] = ()
    engines: tuple[str, ...] = ("fast",)
    performance_name: str = "the length of a run"
    conditions: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    runs_policies: bool = False
    optimizer: str = "cma"
    clone_agent: str | None = None
    evaluations_a_parameter: int | None = None
    unit: str = "s"
    compiled: bool = True
    scales_by_recordings: bool = False

    @abstractmethod
    def play(self, agent: Agent, params: Params, level: Any, seed: int, engine: str) -> Trace:
        """One run on what `load_level` gave. Its metadata may hold an `outcome`, where `won` is a win."""

    def load_level(self, level: Any) -> Any:
        """A level from its name or file, or the default for None."""
        return level

    def prepare(self, trace: Trace, level: Any) -> Trace:
        """Check a recording, and return it with all that `replay` needs. `level` overrides the trace's own."""
        trace.stack(next(iter(self.signals.values())))
        return trace if level is None else trace.with_meta({**trace.meta, "level": level})

    def study(self, agent: Agent, recordings: Sequence[Trace]) -> tuple[Agent, Sequence[Trace]]:
        """Before a fit: the agent with a `memory` from some of the recordings, and those that are left to fit."""
        return agent, recordings

    def recall(self, agent: Agent, memory: Any) -> Agent:
        """The agent with a profile's `memory`, from its JSON values."""
        raise InputError(f"the '{agent.name}' agent has no memory, and this profile holds one.")

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        """One run under the conditions of a prepared recording."""
        return self.play(agent, params, self.load_level(recording.meta.get("level")), seed, engine)

    def sample(self, trace: Trace, signal: str) -> Floats:
        """The vectors that a distance compares, shape (samples, columns)."""
        return sample(trace, self.signals[signal])

    def distance(self, a: Trace, b: Trace, fitness: Fitness) -> float:
        """Between two whole runs, of which `a` is the recording."""
        if callable(fitness.distance):
            return float(fitness.distance(a, b))
        total, kind = 0.0, "euclidean" if fitness.distance == "energy" else fitness.distance
        for signal, weight in fitness.signals.items():
            recorded, other = self.sample(a, signal), self.sample(b, signal)
            overtime = max(len(other) / len(recorded), 1) if fitness.strict else 1
            total += weight * overtime * mean_distance(recorded, other, kind)
        return total

    def verdict(self, samples: int = 1) -> Fitness:
        """The whole-run Euclidean error that every fit reports."""
        return Fitness({next(iter(self.signals)): 1.0}, samples=samples)

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """The default course of a search."""
        return [Stage(replace(self.verdict(4), distance="energy") if agent.random else self.verdict(), 1.0)]

    def stages_on(self, signals: Mapping[str, float], agent: Agent, stages: list[Stage]) -> list[Stage]:
        """The course of a search, when the user has chosen what to compare."""
        return [stage._replace(fitness=replace(stage.fitness, signals=signals)) for stage in stages]

    def describe(self, fitness: Fitness) -> str:
        """What a stage searches on, in a few words."""
        return str(fitness)

    def guesses(self, agent: Agent, recordings: Sequence[Trace]) -> list[Params]:
        """Values read off the recordings, for parameters that a search would hardly find. The best is its start."""
        return []

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        """The fitness that `evaluate` reports. It is the same for every agent, so that scores compare."""
        return replace(self.verdict(8), distance="energy")

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        """Score batches of candidates, all with the same random numbers. The default replays whole runs."""
        if fitness.window:
            raise recordings[0].error(f"the {self.name} domain cannot start in mid-run, so it has no windows.")

        def score_run(params: Params, index: int) -> float:
            seeds = [derive(seed, f"sample {count}", index) for count in range(fitness.samples)]
            plays = [self.replay(agent, params, recordings[index], each, self.engines[-1]) for each in seeds]
            pairs = combinations(plays, 2) if fitness.distance == "energy" else ()
            to_recording = sum(self.distance(recordings[index], play, fitness) for play in plays)
            return energy(to_recording, sum(self.distance(a, b, fitness) for a, b in pairs), len(plays))

        def score(batch: Floats) -> Floats:
            runs = range(len(recordings))
            return np.array([[score_run(agent.space.params(row), index) for index in runs] for row in batch])

        return Objective(score, np.arange(len(recordings)))

    def task(self, recording: Trace) -> Hashable:
        """Equal for two recordings when one repeats the other."""
        return recording.meta.get("level")

    def experience(self, recordings: Sequence[Trace]) -> dict[str, float]:
        """Named numbers for what these runs called for. A clone can only be guessed at beyond them."""
        return {}

    def findings(self, agent: Agent, params: Params, recordings: Sequence[Trace]) -> list[str]:
        """Plain sentences on what a clone's parameters say together."""
        return []

    def won(self, trace: Trace) -> bool:
        return trace.meta.get("outcome") == "won"

    def performance(self, trace: Trace) -> float | None:
        """One number above 0 that shows a player drifting from run to run, or None if this run has none."""
        return trace.seconds

    def tally(self, trace: Trace) -> dict[str, list[str]]:
        """For a preview: what happened in a run, such as `{"picks up": ["red key"]}`."""
        return {}

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        """Each recording beside its clone. The default plots the first signal over time."""
        from bclone.figures import label_for, signal_figure

        signal = next(iter(self.signals))
        pairs = [(self.sample(a, signal), self.sample(b, signal)) for a, b in zip(recordings, clones, strict=True)]
        return signal_figure(signal, pairs, label_for(recordings))

    def draw_plays(self, plays: Sequence[Trace]) -> "Figure":
        """For a preview: several runs on one level. The default shows the first beside the last."""
        return self.draw([plays[0].with_meta({**plays[0].meta, "player": SIMULATED})], plays[-1:])
