"""The contract of a game."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.contract.concerns import Examined, Measured
from bclone.core.contract.parts.checking import Checking
from bclone.core.contract.parts.likelihoods import Likelihoods
from bclone.core.contract.parts.outcomes import Circumstances, Statistics, shared_conditions
from bclone.core.contract.parts.pictures import Pictures
from bclone.core.contract.parts.searching import Searching
from bclone.core.contract.parts.superseded import Superseded
from bclone.traces.trace import Trace, blind


class Domain(Searching, Likelihoods, Checking, Pictures, Statistics, Superseded):
    """Joins a world to its agents. A subclass must give `name`, `agents`, `signals` and `play`.

    The rest has plain defaults, and comes in optional parts: scoring, searching, likelihoods, checking,
    statistics and pictures.
    """

    def can_run(self, agent: Agent) -> bool:
        """Whether `play` takes this agent, which is none of the game's own."""
        return self.runs_policies and agent.policy is not None

    def circumstances(self, given: Sequence[Trace], fitted: Sequence[Trace]) -> Circumstances:
        """What a profile keeps about how the given recordings were made, and what the fitted ones called for."""
        return Circumstances(shared_conditions(given, self.conditions), self.experience(fitted))

    def examine(self, runs: Mapping[int, Trace]) -> Examined:
        """The game's own concerns about prepared recordings, which come under their numbers, and any that it mends."""
        return Examined({}, ())

    def is_measuring(self, recording: Trace) -> bool:
        """Whether this run is a test of the player, so unlike ordinary play that models should leave it out."""
        return False

    def measured(self, recordings: Sequence[Trace]) -> Measured:
        """The findings that come straight from prepared recordings, with no model."""
        return Measured()


class Player(NamedTuple):
    """All that it takes to play."""

    domain: Domain
    agent: Agent
    params: Params


def prepare(domain: Domain, traces: Sequence[Trace], level: Any) -> list[Trace]:
    """Recordings that the domain has checked, without anything about their teacher."""
    loaded = None if level is None else domain.load_level(level)
    return [domain.prepare(blind(trace), loaded) for trace in traces]
