"""What the quest asks of a model: it is the `controller` of the quest's agents."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from bclone.controllers.parameters import Params
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import Input, State

#: For each of some states, the chance of each goal being taken next. No goal at all means giving up.
Odds = list[dict[Goal, float]]


class Decider(Protocol):
    def decide(self, state: State) -> Input | None:
        """None if it gives up."""


class Strategy(NamedTuple):
    #: Takes the agent's memory, the episode, the parameters, a seed, and whether to log its thoughts.
    decider: Callable[[Any, Episode, Params, int, bool], Decider]
    #: Takes the agent's memory, a level and the states of a recording, and gives a forecast for any parameters.
    forecaster: Callable[[Any, Map, Sequence[State]], Callable[[Params], Odds]]
