"""Many runs at once, where that is cheaper than one by one."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.contract.parts.outcomes import Outcomes
from bclone.traces.trace import Trace


class Ending(NamedTuple):
    outcome: str
    steps: int
    seconds: float

    @classmethod
    def of(cls, run: Trace, game: Outcomes) -> "Ending":
        outcome = run.meta.get("outcome", "lost" if game.has_outcome(run) else "ended")
        return cls("won" if game.won(run) else "lost" if outcome == "won" else outcome, len(run) - 1, run.seconds)


class Batches(Outcomes):
    """Playing in bulk, or without traces.

    Attributes:
        runs_at_once: The most seeds that `play_many` and `endings` are given.
    """

    runs_at_once: int = 1

    def play_many(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Trace]:
        """As `play` for each seed. A game overrides it if runs are cheaper together."""
        return [self.play(agent, params, level, seed, engine) for seed in seeds]

    def endings(self, agent: Agent, params: Params, level: Any, seeds: Sequence[int], engine: str) -> list[Ending]:
        """How those runs end. A game overrides it if that is cheaper than their traces."""
        return [Ending.of(run, self) for run in self.play_many(agent, params, level, seeds, engine)]

    def replay_many(
        self, agent: Agent, params: Params, recordings: Sequence[Trace], seeds: Sequence[int], engine: str
    ) -> list[Trace]:
        """As `replay` for each recording with its seed. A game overrides it if runs are cheaper together."""
        return [self.replay(agent, params, *pair, engine) for pair in zip(recordings, seeds, strict=True)]

    def rehearse(self, agent: Agent, params: Params, recording: Trace, seed: int) -> Trace:
        """A fast replay that only this domain's own measures will read, so it may leave out all else."""
        return self.replay(agent, params, recording, seed, self.engines[-1])

    def rehearse_many(
        self, agent: Agent, params: Sequence[Params], recordings: Sequence[Trace], seeds: Sequence[int]
    ) -> list[Trace]:
        """As `rehearse` for each place in the three lists. These plays may share their chance, if that is cheaper."""
        turns = zip(params, recordings, seeds, strict=True)
        if type(self).rehearse is not Batches.rehearse:
            return [self.rehearse(agent, *turn) for turn in turns]
        alike = (list(zip(*own, strict=True)) for _, own in groupby(turns, lambda turn: id(turn[0])))
        return [
            run for same, runs, own in alike for run in self.replay_many(agent, same[0], runs, own, self.engines[-1])
        ]
