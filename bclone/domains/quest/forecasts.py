"""Teacher-forced vectors: wherever the player finished a goal, which would the candidate take next?"""

from collections.abc import Callable
from functools import cache

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.controllers.quest import scripted
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import LEAVES, Goal
from bclone.controllers.quest.planner import Planner
from bclone.domains.event_domain import Forecast
from bclone.domains.quest.playing import library_of
from bclone.physics.quest.world import State
from bclone.traces.trace import Floats

#: For each boundary, the chance of each goal. No goal at all means giving up.
Odds = list[dict[Goal, float]]
_PLACES = {kind: place for place, kind in enumerate(LEAVES)}


def boundaries(episode: Episode) -> tuple[list[State], Odds]:
    """The state at each, and what the player did next."""
    states, taken = (
        [episode.states[leaf.first] for leaf in episode.leaves],
        [{leaf.goal: 1.0} for leaf in episode.leaves],
    )
    gave_up = episode.outcome == "gave up"
    return states + [episode.state] * gave_up, taken + [dict[Goal, float]()] * gave_up


def next_goals(agent: Agent, episode: Episode) -> Forecast:
    """One-hot over each type of leaf for each entity, and last giving up."""
    level, (states, taken) = episode.level, boundaries(episode)

    def vectors(odds: Odds) -> Floats:
        rows = np.zeros((len(odds), len(LEAVES) * len(level.entities) + 1))
        for place, own in enumerate(odds):
            if not own:
                rows[place, -1] = 1
            for goal, chance in own.items():
                rows[place, len(LEAVES) * goal.entity + _PLACES[goal.type]] = chance
        return rows

    @cache
    def options(margin: int) -> list[list[scripted.Option]]:
        return [scripted.options(level, state, margin) for state in states]

    def by_script(params: Params) -> Odds:
        known = options(int(params["health_margin"]))
        return [scripted.chances(level, state, params, own) for state, own in zip(states, known, strict=True)]

    def by_plan(params: Params) -> Odds:
        """The planner keeps its goals, and pops those that the player has reached."""
        planner, odds = Planner(level, params, library_of(agent)), []
        for state in states:
            planner.jump()
            odds.append({goal: 1.0} if (goal := planner.next_goal(state)) else {})
        return odds

    expect: Callable[[Params], Odds] = by_script if agent.name == scripted.SCRIPTED.name else by_plan
    return Forecast(vectors(taken), lambda numbers: vectors(expect(agent.space.params(numbers))))
