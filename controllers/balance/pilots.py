"""One set of calls for every agent of the board, from Python and from compiled code alike.

An agent is a module with `AGENT`, a `MEMORY` record type, and the functions named below. The type of the
parameter record picks the module, so compiled callers pay nothing for the choice.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numba.extending import overload

from bclone.controllers.agent import Agent
from bclone.controllers.balance import cascade, human
from bclone.physics.compiled import Record

_MODULES: dict[np.dtype[np.void], ModuleType] = {module.AGENT.space.dtype: module for module in (cascade, human)}

AGENTS: dict[str, Agent] = {module.AGENT.name: module.AGENT for module in _MODULES.values()}


def new_memory(agent: Agent, count: int) -> np.ndarray[Any, np.dtype[np.void]]:
    return np.zeros(count, _MODULES[agent.space.dtype].MEMORY)


def _by_agent(name: str) -> Callable[..., Any]:
    def call(params: Record, *arguments: Any) -> Any:
        return getattr(_MODULES[params.dtype], name)(params, *arguments)

    def compiled(params: Record, *arguments: Any) -> Any:
        chosen = getattr(_MODULES[params.dtype], name)
        return lambda params, *arguments: chosen(params, *arguments)

    overload(call, strict=False, jit_options={"forceinline": True, "_nrt": False, "no_cfunc_wrapper": True})(compiled)
    return call


#: (params) -> the share of runs that take the other route.
wander = _by_agent("wander")
#: (params, memory, board, ball, tilt): make the memory ready for a run.
begin = _by_agent("begin")
#: (params, memory, board, route, position) -> tilt: one step of play.
act = _by_agent("act")
#: (params, memory, board, route, position, tilt): one step of following a recording.
watch = _by_agent("watch")
#: (params, memory, seed): after watching, get ready to play on with this luck.
fork = _by_agent("fork")
