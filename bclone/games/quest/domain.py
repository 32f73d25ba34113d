"""The quest behind the domain contract."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Stage
from bclone.controllers.parameters import Params
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.space import REPAIRS
from bclone.core.contract.statistic import Statistic
from bclone.games.event_domain import CHOICES, PLAY, EventDomain, Forecast
from bclone.games.quest import measures, run_statistics
from bclone.games.quest.forecasts import next_goals
from bclone.games.quest.levels import LEVELS, dealt, load_map
from bclone.games.quest.planner import PLANNER, games_on
from bclone.games.quest.playing import Party
from bclone.games.quest.probing import second_opinion
from bclone.games.quest.recordings import episode_of, trace_of
from bclone.games.quest.scripted import SCRIPTED, chances
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import RULES
from bclone.traces.trace import Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Quest(EventDomain[Episode]):
    name = "quest"
    rules = RULES
    agents = MappingProxyType({agent.name: agent for agent in (SCRIPTED, PLANNER)})
    signals = MappingProxyType(dict.fromkeys((PLAY, CHOICES), ()))
    levels = LEVELS
    performance_name = "the number of turns to a win"
    performance_direction = -1
    optimizer = "coordinates"
    clone_agent = PLANNER.name
    rival_agents = (SCRIPTED.name,)
    evaluations_a_parameter = 220
    unit = "turns"
    replicates = 12
    compiled = False
    scales_by_recordings = False

    def load_level(self, level: Map | str | Path | None) -> Map | str:
        return load_map(level)

    def play(self, agent: Agent, params: Params, level: Map | str, seed: int, engine: str) -> Trace:
        return self.remembered(Party(dealt(level, seed), agent, params, seed, explain=True).play_out())

    def read(self, trace: Trace) -> Episode:
        return episode_of(trace)

    def write(self, game: Episode) -> Trace:
        return trace_of(game)

    def perform(self, agent: Agent, numbers: Floats, like: Episode, seed: int) -> Episode:
        if agent.controller is PLANNER.controller and like.level.companion is None:
            return games_on(agent, like.level)(agent.space.params(numbers))
        return Party(like.level, agent, agent.space.params(numbers), seed).play_out()

    def summary(self, game: Episode) -> Floats:
        return measures.summary(game)

    def standardiser(self, training: Sequence[Floats], centred: bool) -> Callable[[Floats], Floats]:
        """Its blocks are scaled already, and an entity's place in the vector means nothing on another map."""
        return lambda vectors: vectors - centred * vectors.mean()

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        return run_statistics.STATISTICS

    def measure_run(self, trace: Trace) -> Floats:
        return run_statistics.measure(self.game_of(trace))

    def forecast(self, agent: Agent, game: Episode, signal: str, samples: int, seed: int) -> Forecast:
        return next_goals(agent, game)

    def chances(
        self, agent: Agent, games: Sequence[Episode], forecasts: Sequence[Forecast]
    ) -> Callable[[Floats], Floats]:
        if agent.controller is not SCRIPTED.controller:
            return super().chances(agent, games, forecasts)
        of_taken = chances(games)
        return lambda numbers: of_taken(agent.space.params(numbers))

    def forecasts_exactly(self, agent: Agent) -> bool:
        return agent.random

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """In a recording, every door gets opened for the planner. Only its own play shows what giving up costs."""
        (usual,) = super().stages(agent, recordings)
        if agent.controller is not PLANNER.controller:
            return [usual]
        rescue = partial(second_opinion, agent, list(map(self.game_of, recordings)))
        own_play = Stage(Fitness({CHOICES: 1.0, PLAY: 1.0}), 0.12, (*REPAIRS, "least_similarity", "health_margin"))
        return [usual._replace(share=0.88), usual._replace(share=0, supposing=rescue), own_play]

    def distance(self, a: Trace, b: Trace, fitness: Fitness) -> float:
        if self.task(a) != self.task(b):
            raise b.error("these runs are on different maps, and cannot be compared.")
        return super().distance(a, b, fitness)

    def task(self, recording: Trace) -> Hashable:
        return self.game_of(recording).level.text

    def won(self, trace: Trace) -> bool:
        return self.game_of(trace).outcome == "won"

    def finished(self, trace: Trace) -> bool:
        return self.game_of(trace).outcome != "stopped"

    def performance(self, trace: Trace) -> float | None:
        return float(len(self.game_of(trace).inputs)) if self.won(trace) else None

    def tally(self, trace: Trace) -> dict[str, list[str]]:
        return measures.tally(self.game_of(trace))

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        from bclone.games.quest.pictures import ways_figure

        return ways_figure(*self.paired(recordings, clones))

    def draw_plays(self, plays: Sequence[Trace]) -> "Figure":
        from bclone.games.quest.pictures import outlook_figure

        return outlook_figure([self.game_of(each) for each in plays])
