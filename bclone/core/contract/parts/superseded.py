"""Hooks of release 0.1 that now belong to a model or to one game. Subclasses that override them keep working.

| Hook                                 | In its place      |
| `study`, `recall`                    | `Agent.learning`  |
| `guesses`                            | `Agent.plan`      |
| `findings`                           | `Agent.findings`  |
| `conditions`, `experience`           | `circumstances`   |
| `runs_policies`                      | `can_run`         |
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


class Superseded:
    conditions: tuple[str, ...] = ()
    runs_policies: bool = False

    def study(self, agent: Agent, recordings: Sequence[Trace]) -> tuple[Agent, Sequence[Trace]]:
        if agent.learning is None or agent.memory:
            return agent, recordings
        learn, _ = agent.learning
        memory, left = learn(recordings)
        return replace(agent, memory=memory), left

    def recall(self, agent: Agent, memory: Any) -> Agent:
        if agent.learning is None:
            raise InputError(f"the '{agent.name}' agent has no memory, and this profile holds one.")
        _, restore = agent.learning
        return replace(agent, memory=restore(memory))

    def guesses(self, agent: Agent, recordings: Sequence[Trace]) -> list[Params]:
        return []

    def findings(self, agent: Agent, params: Params, recordings: Sequence[Trace]) -> list[str]:
        return []

    def experience(self, recordings: Sequence[Trace]) -> dict[str, float]:
        return {}
