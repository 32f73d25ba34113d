"""The usual way to search for a player of a game. A model may bring its own plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import STATISTICS, Fitness, Stage
from bclone.core.contract.parts.scoring import Scoring
from bclone.traces.storage import digest
from bclone.traces.trace import Trace


class Searching(Scoring):
    """The usual course of a search.

    Attributes:
        optimizer: The one that a fit uses unless it is told otherwise.
        clone_agent: The default for fitting. Without it, that is the first random agent, if there is one.
        rival_agents: Further models that a default fit weighs against that one, by how they predict left-out runs.
        evaluations_a_parameter: Replaces the usual budget.
    """

    optimizer: str = "cma"
    clone_agent: str | None = None
    rival_agents: tuple[str, ...] = ()
    evaluations_a_parameter: int | None = None

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """The default course of a search. Noisy play is compared by summary statistics, unless the game scores it."""
        own_scoring = type(self).objective is not Scoring.objective or type(self).distance is not Scoring.distance
        if not own_scoring and (agent.random or _replays_differ(self, agent, recordings[0])):
            return [Stage(Fitness(dict.fromkeys(self.signals, 1.0), STATISTICS), 1.0)]
        return [Stage(replace(self.verdict(4), distance="energy") if agent.random else self.verdict(), 1.0)]

    def stages_on(self, signals: Mapping[str, float], agent: Agent, stages: list[Stage]) -> list[Stage]:
        """The course of a search, when the user has chosen what to compare."""
        return [stage._replace(fitness=replace(stage.fitness, signals=signals)) for stage in stages]

    def describe(self, fitness: Fitness) -> str:
        """What a stage searches on, in a few words."""
        return str(fitness)


def _replays_differ(game: Scoring, agent: Agent, recording: Trace) -> bool:
    """An agent may be noisy without saying so, or only away from its defaults, and so may its world."""
    middle = agent.space.params(np.array([(each.low + each.high) / 2 for each in agent.space.values()]))
    return any(
        len({digest(game.replay(agent, params, recording, seed, game.engines[-1])) for seed in range(3)}) > 1
        for params in (agent.space.defaults, middle)
    )
