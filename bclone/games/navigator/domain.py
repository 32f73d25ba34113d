"""The navigator behind the domain contract."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Plan, Stage
from bclone.controllers.navigator.space import ADAPTIVE, GOAL
from bclone.controllers.parameters import Params
from bclone.core.contract.parts.outcomes import Skill
from bclone.core.contract.statistic import Statistic
from bclone.games.event_domain import CHOICES, PLAY, EventDomain, Forecast
from bclone.games.navigator import forecasts, measures, run_statistics
from bclone.games.navigator.flight import Flight, Pilots
from bclone.games.navigator.recordings import flight_of, trace_of
from bclone.physics.navigator.rules import RULES
from bclone.physics.navigator.scenario import BUILT_IN, Scenario, load_scenario
from bclone.traces.trace import Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Navigator(EventDomain[Flight]):
    name = "navigator"
    rules = RULES
    signals = MappingProxyType(dict.fromkeys((PLAY, CHOICES, "paths", "dodges"), ()))
    levels = tuple(BUILT_IN)
    performance_name = "the score"
    performance_direction = 1
    replicates = 8
    free_samples = 2
    forced_samples = 8
    bears_on = MappingProxyType(
        {CHOICES: ("learning", "detection", "choosing"), "paths": ("lines",), "dodges": ("dodging",)}
    )

    def __init__(self) -> None:
        super().__init__()
        self.agents = {agent.name: replace(agent, plan=self._with_timing_guesses) for agent in (GOAL, ADAPTIVE)}

    def load_level(self, level: Scenario | str | Path | None) -> Scenario:
        return load_scenario(level)

    def play(self, agent: Agent, params: Params, level: Scenario, seed: int, engine: str) -> Trace:
        return trace_of(fly(agent.space.numbers(params), level, seed))

    def read(self, trace: Trace) -> Flight:
        return flight_of(trace)

    def write(self, game: Flight) -> Trace:
        return trace_of(game)

    def perform(self, agent: Agent, numbers: Floats, like: Flight, seed: int) -> Flight:
        flight = Flight(like.scenario, like.world_seed)
        Pilots(numbers, flight, seed).fly(like.tick)
        return flight

    def summary(self, game: Flight) -> Floats:
        return measures.summary(game)

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        return run_statistics.STATISTICS

    def measure_run(self, trace: Trace) -> Floats:
        return run_statistics.measure(self.game_of(trace))

    def forecast(self, agent: Agent, game: Flight, signal: str, samples: int, seed: int) -> Forecast:
        if signal == CHOICES:
            return forecasts.choices(game, samples, seed)
        return forecasts.paths(game) if signal == "paths" else forecasts.dodges(game)

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """Each of the three agents is fitted to its own decisions."""
        return self.stages_by_signal(agent, {CHOICES: 0.75, "paths": 0.15, "dodges": 0.1})

    def _with_timing_guesses(self, recordings: Sequence[Trace], usual: Plan) -> Plan:
        return usual._replace(starts=measures.timing_guesses([self.game_of(each) for each in recordings]))

    def task(self, recording: Trace) -> Hashable:
        flight = self.game_of(recording)
        return flight.scenario, flight.world_seed, flight.tick

    def performance(self, trace: Trace) -> float | None:
        score = self.game_of(trace).score
        return score if score > 0 else None

    def skill_in(self, recordings: Sequence[Trace]) -> Skill:
        """The score, also of the games that ended with no points or fewer."""
        return Skill(self.performance_name, [self.game_of(run).score for run in recordings], self.performance_direction)

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        from bclone.games.navigator.pictures import scores_figure

        return scores_figure(*self.paired(recordings, clones))


def fly(numbers: Floats, scenario: Scenario, seed: int, informed: bool = False) -> Flight:
    flight = Flight.dealt(scenario, seed)
    Pilots(numbers, flight, seed, informed).fly()
    return flight
