"""Teacher-forced vectors: wherever the player finished a goal, which would the candidate take next?"""

from functools import lru_cache

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import LEAVES, Goal
from bclone.controllers.quest.scripted import Option, options
from bclone.controllers.quest.strategy import Odds
from bclone.games.event_domain import Forecast
from bclone.physics.quest.world import State
from bclone.traces.trace import Floats

_PLACES = {kind: place for place, kind in enumerate(LEAVES)}


def boundaries(episode: Episode) -> tuple[list[State], Odds]:
    """The state at each, and what the player did next."""
    states, taken = (
        [episode.states[leaf.first] for leaf in episode.leaves],
        [{leaf.goal: 1.0} for leaf in episode.leaves],
    )
    gave_up = episode.outcome == "gave up"
    return states + [episode.state] * gave_up, taken + [dict[Goal, float]()] * gave_up


def choices(episode: Episode) -> list[tuple[list[Option], Goal]]:
    """Wherever the player took one of several goals within reach: those, and the one taken."""
    made = (
        (options(episode.level, episode.states[leaf.first], 0), leaf.goal)
        for leaf in episode.leaves
        if leaf.goal.type != "EQUIP"
    )
    return [(found, goal) for found, goal in made if len(found) > 1 and any(each.first == goal for each in found)]


@lru_cache(128)
def next_goals(agent: Agent, episode: Episode) -> Forecast:
    """One-hot over each type of leaf for each entity, and last giving up."""
    level, (states, taken) = episode.level, boundaries(episode)

    def vectors(odds: Odds) -> Floats:
        rows = np.zeros((len(odds), len(LEAVES) * len(level.entities) + 1))
        for place, own in enumerate(odds):
            if not own:
                rows[place, -1] = 1
            for goal, probability in own.items():
                rows[place, len(LEAVES) * goal.entity + _PLACES[goal.type]] = probability
        return rows

    expect = agent.controller.forecaster(agent.memory, level, states)
    return Forecast(vectors(taken), lambda numbers: vectors(expect(_params(agent, numbers.astype(float).tobytes()))))


@lru_cache(8)
def _params(agent: Agent, numbers: bytes) -> Params:
    """A candidate forecasts one recording after another."""
    return agent.space.params(np.frombuffer(numbers))
