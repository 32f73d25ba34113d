"""The contract of a game."""

from collections.abc import Sequence
from typing import NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.domains.parts.pictures import Pictures
from bclone.domains.parts.searching import Searching
from bclone.domains.parts.statistics import Circumstances, Statistics, shared_conditions
from bclone.domains.parts.superseded import Superseded
from bclone.traces.trace import Trace


class Domain(Searching, Pictures, Statistics, Superseded):
    """Joins a world to its agents. A subclass must give `name`, `agents`, `signals` and `play`.

    The rest has plain defaults, and comes in optional parts: scoring, searching, statistics and pictures.
    """

    def can_run(self, agent: Agent) -> bool:
        """Whether `play` takes this agent, which is none of the game's own."""
        return self.runs_policies and agent.policy is not None

    def circumstances(self, recordings: Sequence[Trace]) -> Circumstances:
        """What a profile keeps about how the recordings were made, and what they called for."""
        return Circumstances(shared_conditions(recordings, self.conditions, self.setup), self.experience(recordings))


class Player(NamedTuple):
    """All that it takes to play."""

    domain: Domain
    agent: Agent
    params: Params
