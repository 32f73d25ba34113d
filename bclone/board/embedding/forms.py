"""The models that can be embedded. Each has a class in every language's templates, which a test holds to its Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.balance import cascade, flexible, human
from bclone.controllers.balance.route import Route, waypoint_cell
from bclone.physics.compiler.compiled import kernel
from bclone.traces.errors import InputError


class Form(NamedTuple):
    #: Of its class. In lower case, it is also that of its templates.
    name: str
    #: For each cell of a route, the cell that the model heads for.
    heads_for: Callable[[Route], NDArray[np.int64]]


def form_of(agent: Agent) -> Form:
    """It goes by the model's code, so a user's model of the same name is not mistaken for it."""
    if agent.controller not in _FORMS:
        raise InputError(
            f"the model '{agent.name}' is written in Python, which a game engine cannot run. Only the board's built-in "
            "models can be embedded. Record this one with 'bclone simulate --out DIR', fit DIR, and embed that profile."
        )
    return _FORMS[agent.controller]


@kernel
def _waypoints(route: Route) -> NDArray[np.int64]:
    found = np.empty(len(route.terrain.moves), np.int64)
    for cell in range(len(found)):
        found[cell] = waypoint_cell(route, cell)
    return found


def _next_cells(route: Route) -> NDArray[np.int64]:
    return route.onward[route.first : route.first + len(route.terrain.moves)]


_FORMS: dict[Any, Form] = {
    human.AGENT.controller: Form("Human", _waypoints),
    flexible.AGENT.controller: Form("Flexible", _next_cells),
    cascade.AGENT.controller: Form("Cascade", _waypoints),
}
