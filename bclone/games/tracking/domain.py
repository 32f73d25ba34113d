"""The cursor task behind the domain contract."""

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.compiled_model import LIVE, compiled_model_of
from bclone.controllers.controller import Controller
from bclone.controllers.fitness import Fitness, Objective, Stage
from bclone.controllers.parameters import Params
from bclone.controllers.tracking.view import TRACKING
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.registry import installed_agents
from bclone.core.contract.statistic import Statistic
from bclone.core.seeds import derive
from bclone.games.tracking import run_statistics
from bclone.games.tracking.scoring import STRIDE, Measure, score_trial
from bclone.games.tracking.trials import Trial, blank_trial, play_trial, trace_of, trial_of
from bclone.physics.tracking.course import BUILT_IN, RULES, Course, built_in_course
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.storage import load
from bclone.traces.trace import Floats, Trace

_SIGNALS = MappingProxyType({"position": 1.0, "input": 0.3})


class Tracking(Domain):
    name = "tracking"
    rules = RULES
    signals = MappingProxyType({"position": ("position",), "input": ("input",)})
    levels = tuple(BUILT_IN)
    performance_name = "the mean distance from the line"
    performance_direction = -1
    replicates = 40

    def __init__(self) -> None:
        self.agents = installed_agents(self.name, "tracker")

    def can_run(self, agent: Agent) -> bool:
        return bool(agent.policy) or isinstance(agent.controller, Controller)

    def load_level(self, level: Course | Trace | str | Path | None) -> Course:
        """A recorded trial serves as a level too."""
        if isinstance(level, Course):
            return level
        if isinstance(level, Trace) or (isinstance(level, str | Path) and Path(level).is_file()):
            return trial_of(load(level)[0]).course
        return built_in_course(str(level or self.levels[0]))

    def play(self, agent: Agent, params: Params, level: Course, seed: int, engine: str) -> Trace:
        return trace_of(_played(agent, agent.space.numbers(params), blank_trial(level), seed))

    def prepare(self, trace: Trace, level: Course | None) -> Trace:
        if level is not None:
            raise trace.error("a tracking trial holds its own reference and disturbance, so it takes no level.")
        trial_of(trace)
        return trace

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        return trace_of(_played(agent, agent.space.numbers(params), trial_of(recording), seed))

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        return [Stage(Fitness(_SIGNALS, "energy", window=0.6, samples=4), 1.0)]

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        return Fitness(_SIGNALS, "energy", window=1.0, samples=48)

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        if fitness.distance == "cosine":
            raise recordings[0].error("a cursor on a line has no angle, so use the euclidean or the energy distance.")
        calls, runs = [], []
        for index, trial in enumerate(map(trial_of, recordings)):
            available = (len(trial.input) - 1) // STRIDE
            marks = min(max(round(fitness.window / SAMPLE_SECONDS), 1), available) if fitness.window else available
            position, slider = (float(fitness.signals.get(name, 0)) for name in self.signals)
            measure = Measure(position, slider, fitness.distance == "energy", fitness.samples, marks)
            calls.append((trial, measure, derive(seed, "recording", index)))
            runs += [index] * (available // marks)
        compiled_model = compiled_model_of(agent, TRACKING)

        def score(batch: Floats) -> Floats:
            shared = compiled_model.params(batch), compiled_model.memories()
            return np.hstack([compiled_model.call(score_trial, *shared, *arguments) for arguments in calls])

        return Objective(score, np.array(runs))

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        return run_statistics.STATISTICS

    def measure_run(self, trace: Trace) -> Floats:
        return run_statistics.measure(trial_of(trace))

    def replicator(self, agent: Agent, recordings: Sequence[Trace]) -> Replicator:
        """Calibration asks for thousands of plays, so they are measured without becoming traces."""
        trials = [trial_of(recording) for recording in recordings]

        def measure(numbers: Floats, seed: int) -> list[Floats]:
            plays = (_played(agent, numbers, trial, derive(seed, "run", n)) for n, trial in enumerate(trials))
            return [run_statistics.measure(play) for play in plays]

        return lambda batch, seeds: np.array([measure(*pair) for pair in zip(batch, seeds, strict=True)])

    def task(self, recording: Trace) -> bytes:
        # Adding 0 turns -0.0 into 0.0. Trials of one course may differ by a row or two at the end.
        return (np.array(trial_of(recording).course)[:, :1200:60].round(2) + 0).tobytes()

    def performance(self, trace: Trace) -> float:
        return float(np.abs(trace["reference"] - trace["position"]).mean())


def _played(agent: Agent, numbers: Floats, like: Trial, seed: int) -> Trial:
    """On the same course, from the same first row."""
    compiled_model = compiled_model_of(agent, TRACKING)
    trial = Trial(like.course, like.input.copy(), like.position.copy(), like.velocity.copy())
    compiled_model.call(play_trial, compiled_model.params(numbers)[0], compiled_model.memories()[LIVE], trial, seed)
    return trial
