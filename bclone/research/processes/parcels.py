"""A call, packed for another process with the models and plugins that this one knows."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import cloudpickle

from bclone.controllers.agent import Agent
from bclone.core.contract.plugins import activate, active_plugins
from bclone.core.contract.registry import met_agents, registered_agents


class Parcel:
    """Calling it runs the work. Code from a script or a notebook travels by value, since a worker cannot import it."""

    def __init__(self, work: Callable[..., Any]) -> None:
        self._plugins, self._work = list(active_plugins), cloudpickle.dumps(work)
        self._registered = {domain: _packed(agents) for domain, agents in registered_agents.items()}
        self._met = _packed(met_agents)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        for plugin in self._plugins:
            activate(plugin)
        for domain, agents in self._registered.items():
            _unpack(agents, registered_agents[domain])
        _unpack(self._met, met_agents)
        return cloudpickle.loads(self._work)(*arguments, **keywords)


def _packed(agents: Mapping[str, Agent]) -> dict[str, bytes]:
    """One that cannot travel is left behind. The work may not need it, and otherwise says that it is missing."""
    packed = {}
    for name, agent in agents.items():
        with suppress(Exception):
            packed[name] = cloudpickle.dumps(agent)
    return packed


def _unpack(packed: Mapping[str, bytes], agents: dict[str, Agent]) -> None:
    for name, data in packed.items():
        with suppress(Exception):
            agents[name] = cloudpickle.loads(data)
