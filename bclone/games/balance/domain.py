"""The board behind the domain contract."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from bclone.controllers.agent import Agent
from bclone.controllers.controller import Controller
from bclone.controllers.fitness import Fitness, Objective, Stage
from bclone.controllers.parameters import Params
from bclone.core.contract.concerns import Examined
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.batches import Ending
from bclone.core.contract.parts.checking import Replicator
from bclone.core.contract.parts.measuring import Measured
from bclone.core.contract.parts.reading import Circumstances, shared_conditions
from bclone.core.contract.registry import installed_agents
from bclone.core.contract.statistic import Statistic
from bclone.games.balance.examining import examine_runs
from bclone.games.balance.experience import experience_of, situation_of
from bclone.games.balance.game_physics import TIME_LIMIT, game_in, game_of_runs
from bclone.games.balance.preview import BoardPreviewer
from bclone.games.balance.ramp_stays import ended_at_a_ramp
from bclone.games.balance.replication import build_replicator, measure_recording
from bclone.games.balance.rollouts import ENGINES, play_many, roll_out, starts_of
from bclone.games.balance.run_statistics import STATISTICS
from bclone.games.balance.scoring import build_objective
from bclone.games.balance.sides import is_measuring, measure_sides
from bclone.games.balance.stalls import stalled_seconds
from bclone.games.balance.style.watcher import BoardWatcher
from bclone.games.balance.whole_runs import opening, sample_after_idle
from bclone.physics.balance.board import OUTCOMES, RATE, RULES, Ball, ball_at_start, board_of
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, load_level
from bclone.physics.balance.recordings import BALL, TILT, attach_level, has_tilt, level_of, trace_of, won
from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.posturography.board_log import COP
from bclone.traces.trace import Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Within a window, a wrong tilt of 0.1 moves the ball about 0.02 m.
_TILT_WEIGHT = 0.2
_SETUP = ("device", "tilt_scale_mm", "centre_moved_mm")
_CONDITIONS = (*_SETUP, "centre_mm", "date", "support", "affected_side")


class Balance(Domain):
    name = "balance"
    rules = RULES
    signals = MappingProxyType({"ball": BALL, "tilt": TILT})
    levels = BUILT_IN
    engines = tuple(ENGINES)
    performance_name = "the time to win"
    performance_direction = -1
    rival_agents = ("flexible",)
    replicates = 80
    runs_at_once = 128
    setup = _SETUP
    previewer = BoardPreviewer()
    watcher = BoardWatcher()

    def __init__(self) -> None:
        self.agents = installed_agents(self.name, "cascade", "human", "flexible")

    def can_run(self, agent: Agent) -> bool:
        return bool(agent.policy) or isinstance(agent.controller, Controller)

    def load_level(self, level: Level | str | Path | None) -> Level:
        return load_level(BUILT_IN[0] if level is None else level)

    def level_for(self, level: Level, experience: Mapping[str, float]) -> Level:
        return level.in_game(game_in(experience)).timed(experience.get(TIME_LIMIT))

    def play(self, agent: Agent, params: Params, level: Level, seed: int, engine: str) -> Trace:
        return trace_of(ENGINES[engine](agent, params, level, ball_at_start(level, seed)), level)

    def play_many(self, agent: Agent, params: Params, level: Level, seeds: Sequence[int], engine: str) -> list[Trace]:
        if engine != "fast":
            return super().play_many(agent, params, level, seeds, engine)
        batch, starts = agent.space.numbers(params)[None], starts_of(0, seeds, level.centre(level.start))
        return [trace_of(run, level) for run in play_many(agent, batch, level, starts)]

    def endings(self, agent: Agent, params: Params, level: Level, seeds: Sequence[int], engine: str) -> list[Ending]:
        if engine != "fast":
            return super().endings(agent, params, level, seeds, engine)
        batch, starts = agent.space.numbers(params)[None], starts_of(0, seeds, level.centre(level.start))
        return [
            Ending(OUTCOMES[outcome], rows - 1, (rows - 1) / RATE)
            for _, rolled, _ in roll_out(agent, level, batch, starts)
            for outcome, rows in zip(rolled.outcomes.tolist(), rolled.rows.tolist(), strict=True)
        ]

    def prepare(self, trace: Trace, level: Level | None) -> Trace:
        _need_ball(trace)
        return attach_level(trace, level or level_of(trace))

    def examine(self, runs: Mapping[int, Trace]) -> Examined:
        return examine_runs(runs)

    def is_measuring(self, recording: Trace) -> bool:
        return is_measuring(recording)

    def measured(self, recordings: Sequence[Trace]) -> Measured:
        return measure_sides(recordings)

    def replay(self, agent: Agent, params: Params, recording: Trace, seed: int, engine: str) -> Trace:
        level = level_of(recording)
        position, velocity, tilt = opening(recording, board_of(level))
        return trace_of(ENGINES[engine](agent, params, level, Ball(position, velocity, 0j, 0, seed), tilt), level)

    def sample(self, trace: Trace, signal: str) -> Floats:
        _need_ball(trace)
        return sample_after_idle(trace, self.signals[signal])

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """Short windows have a smooth landscape with the truth at the bottom; whole runs add what they miss."""
        signals = _window_signals(recordings)
        if agent.random:
            return [Stage(Fitness(signals, "energy", window=0.2, samples=4), 1.0)]
        return [
            Stage(Fitness(signals, window=0.4), 0.5),
            Stage(Fitness(signals, window=2.0), 0.1),
            Stage(Fitness({"ball": 1.0}, strict=True), 0.4),
        ]

    def yardstick(self, recordings: Sequence[Trace]) -> Fitness:
        return Fitness(_window_signals(recordings), "energy", window=1.0, samples=16)

    def objective(self, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int) -> Objective:
        return build_objective(agent, recordings, fitness, seed)

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        return STATISTICS

    def measure_run(self, trace: Trace) -> Floats:
        return measure_recording(trace)

    def replicator(self, agent: Agent, recordings: Sequence[Trace]) -> Replicator:
        return build_replicator(agent, recordings)

    def task(self, recording: Trace) -> Level:
        return level_of(recording)

    def situation(self, level: Level) -> tuple[float, ...]:
        return situation_of(level)

    def circumstances(self, given: Sequence[Trace], fitted: Sequence[Trace]) -> Circumstances:
        return Circumstances(shared_conditions(given, _CONDITIONS), experience_of(fitted) | game_of_runs(fitted))

    def won(self, trace: Trace) -> bool:
        return won(trace)

    def finished(self, trace: Trace) -> bool:
        return super().finished(trace) and not ended_at_a_ramp(trace)

    def shows_steering(self, trace: Trace) -> bool:
        return stalled_seconds(trace) <= trace.seconds / 2 and not level_of(trace).has_ramps

    def performance(self, trace: Trace) -> float | None:
        return len(self.sample(trace, "ball")) * SAMPLE_SECONDS if won(trace) else None

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        from bclone.games.balance.pictures import paths_figure

        return paths_figure(recordings, clones)


def _need_ball(trace: Trace) -> None:
    if COP[0] in trace.columns and BALL[0] not in trace.columns:
        raise trace.error(
            "this is a board log: it holds lean but no ball, so it shows no play style. 'bclone sway' measures it. "
            "For a clone, record the ball's x and y over time, with the tilt, while the person plays a level."
        )
    trace.stack(BALL)


def _window_signals(recordings: Sequence[Trace]) -> dict[str, float]:
    return {"ball": 1.0, "tilt": _TILT_WEIGHT} if any(map(has_tilt, recordings)) else {"ball": 1.0}
